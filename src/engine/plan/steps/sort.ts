import { z } from "zod";
import { AskBack } from "../../../lib/outcomes.ts";
import { midSentence } from "../../../lib/text/english.ts";
import { isPlain, type Metric } from "../../contract/contract.ts";
import { Clarification } from "../choices.ts";
import type { StepOf } from "../request.ts";
import { keysOf } from "../selection.ts";
import type { RowOrder, StepDefinition, StepScope } from "../stage.ts";
import { checkIsCompared } from "./compare.ts";
import { stepOf, withStep } from "./lookup.ts";

export const sortSchema = z.strictObject({
  kind: z.literal("sort"),
  /** Null means the first metric. */
  metric: z.string().nullable(),
  /** Kept as it was said, because what "best" means depends on the metric, which a follow-up can change. */
  direction: z.enum(["highest", "lowest", "best", "worst", "top", "bottom"]),
  /** By the change from the earlier period, in the metric's units. */
  byChange: z.boolean(),
  /** Dimensions, or `date`, inside each of which the order starts again. */
  within: z.array(z.string()),
});

/** Puts the rows in order. Unlike a ranking, it keeps residual buckets and rows with no value. */
export const sortStep: StepDefinition<typeof sortSchema> = {
  schema: sortSchema,
  stage(step, scope) {
    if (stepOf(scope.analysis, "rank"))
      throw new AskBack("ambiguous", "I can put the rows in one order at a time. Which metric should I go by?");
    const order = orderOf(step, scope);
    return order ? { order, metrics: [order.metric] } : {};
  },
};

/** Undefined where there is only one row to order. */
export function orderOf(step: StepOf<"sort" | "rank">, { analysis, metricOf }: StepScope): RowOrder | undefined {
  const { direction, byChange, within } = step;
  const metric = metricOf(step.metric);
  const keys = keysOf(analysis);
  if (keys.length > 0 && (direction === "best" || direction === "worst") && !metric.better) {
    const text = `The contract does not say whether more or less ${midSentence(metric.label)} is ${direction === "best" ? "better" : "worse"}. Do you want the highest or the lowest?`;
    const choices = (["highest", "lowest"] as const).map((label) => ({
      label,
      edit: { steps: withStep(analysis, { ...step, direction: label }) },
    }));
    throw new Clarification("ambiguous", text, choices);
  }
  if (byChange) checkIsCompared(analysis);
  if (keys.length === 0) return undefined;
  if (within.some((key) => !keys.includes(key)))
    throw new AskBack(
      "ambiguous",
      "That order starts again for something that the rows are not split by. What should I split them by?",
    );
  return { metric: metric.name, descending: isDescending(direction, metric) ?? false, byChange, within };
}

/** Undefined for "best" and "worst" where the contract does not say which way is better. */
export function isDescending(direction: StepOf<"sort">["direction"], metric: Metric): boolean | undefined {
  const topIsLowest = metric.better === "lower" && !isPlain(metric);
  return {
    highest: true,
    lowest: false,
    best: metric.better && metric.better === "higher",
    worst: metric.better && metric.better === "lower",
    top: !topIsLowest,
    bottom: topIsLowest,
  }[direction];
}
