import { z } from "zod";
import { AskBack } from "../../../lib/outcomes.ts";
import type { Stage, StepDefinition, StepScope } from "../stage.ts";
import { averageStep } from "./average.ts";
import { compareStep } from "./compare.ts";
import { havingStep } from "./having.ts";
import { rankStep } from "./rank.ts";
import { reduceStep } from "./reduce.ts";
import { shareStep } from "./share.ts";
import { sortStep } from "./sort.ts";
import { windowStep } from "./window.ts";

/** Every kind of step, in the order in which they apply. */
const STEPS = [windowStep, averageStep, compareStep, shareStep, havingStep, rankStep, sortStep, reduceStep] as const;

type AnySchema = (typeof STEPS)[number]["schema"];

export const stepSchema = z.discriminatedUnion(
  "kind",
  STEPS.map(({ schema }) => schema) as [AnySchema, ...AnySchema[]],
);

export const STEP_KINDS = STEPS.map(({ schema }) => schema.shape.kind.value);

/** What an Analysis's steps do to it. Throws a question back for the first that makes no sense there. */
export function stagesOf(scope: StepScope): Stage[] {
  return STEPS.flatMap((definition: StepDefinition<AnySchema>) => {
    const steps = scope.analysis.steps.filter(({ kind }) => kind === definition.schema.shape.kind.value);
    if (steps.length > 1 && !definition.repeats)
      throw new AskBack("ambiguous", "That is two questions in one. Please ask them separately.");
    return steps.map((step) => definition.stage(step, scope));
  });
}
