import { STEP_KINDS } from "../../plan/request.ts";
import { resolve } from "../../plan/resolve.ts";
import { compose } from "../compose.ts";
import { nextQuestions } from "../next-questions.ts";
import type { AnalysisDefinition } from "./analysis.ts";

/** A plain question, in one round trip to the warehouse. */
export const figuresAnalysis: AnalysisDefinition = {
  does: "give figures",
  takes: STEP_KINDS,
  takesGaps: true,
  async run(analysis, runner) {
    const query = resolve(analysis, runner.context);
    const content = compose(query, await runner.run(query), runner.context);
    return analysis.forClient ? content : { ...content, offers: nextQuestions(analysis, query, runner) };
  },
};
