import type { Analysis, StepKind } from "../../plan/request.ts";
import type { Content } from "../answer.ts";
import type { QueryRunner } from "../query-runner.ts";

/** One kind of analysis. Each is in a file of its own, and is listed in `run-analysis.ts`. */
export interface AnalysisDefinition {
  /** What it does, to follow "I can". */
  does: string;
  /** The steps that it honours. Any other is a question back, because ignoring it would give a wrong answer. */
  takes: StepKind[];
  /** Whether it can leave dates out of its period. */
  takesGaps: boolean;
  run(analysis: Analysis, runner: QueryRunner): Promise<Content>;
}
