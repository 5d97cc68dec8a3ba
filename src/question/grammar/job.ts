import { summaryOf } from "../../contract/labels.ts";
import { keysOf, type Plan } from "../../plan/plan.ts";
import type { Cue } from "../cues.ts";
import { Doubt, type Draft } from "./sentence.ts";

const isPlainFigure = (plan: Plan): boolean =>
  !plan.grain && !plan.order && !plan.share && !plan.averagePer && plan.thresholds.length === 0;

/** What a job keeps of the question before it: what was measured, of what, and when. */
export function startingPoint(previous: Plan, { job }: Cue): Plan {
  if (job === null) return previous;
  const bare = {
    ...previous,
    grain: null,
    order: null,
    share: null,
    averagePer: null,
    thresholds: [],
    forClient: false,
  };
  return job.startsWith("why") ? { ...bare, dimensions: previous.dimensions.slice(0, 1) } : { ...bare, dimensions: [] };
}

/** Sets the Plan's job. With no cue, the thread's job goes on for as long as the follow-ups suit it. */
export function readJob({ plan, previous, sentence, contract, sideBySide }: Draft, cue: Cue | undefined): void {
  const namesMetric = sentence.has("metric");
  const kept =
    previous?.job?.startsWith("why") && (namesMetric || sentence.has("period", "name"))
      ? "why"
      : (previous?.job ?? null);
  plan.job = cue?.job ?? kept;
  plan.forClient = cue?.forClient || (Boolean(previous?.forClient) && !cue && !namesMetric);
  if (plan.forClient && plan.metrics.length === 0) plan.job ??= "summary";
  if (!plan.job) return;

  const splits = plan.job.startsWith("why") || plan.job === "pacing" ? 1 : 0;
  const suits = isPlainFigure(plan) && keysOf(plan).length <= splits;
  if (!cue?.job && (!suits || (namesMetric && !plan.job.startsWith("why")))) plan.job = null;
  else if (!suits && plan.job === "summary") plan.job = null;
  else if (!suits || (sideBySide.length > 0 && splits === 0)) {
    throw new Doubt(
      "not_understood",
      "I can do that for one figure and one period at a time, with no ranking, share or trend.",
    );
  }
  if (plan.metrics.length === 0 && (plan.job === "summary" || cue?.job === "summary"))
    plan.metrics = summaryOf(contract);
}
