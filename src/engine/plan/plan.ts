import { z } from "zod";
import { comparisonSchema } from "../calendar/comparison.ts";
import { GRAINS } from "../calendar/days.ts";
import { periodSchema } from "../calendar/period.ts";

export { DATE, type Filter, isPinned, keysOf, passes } from "./selection.ts";

const filterSchema = z.strictObject({
  dimension: z.string(),
  values: z.array(z.string()).min(1).describe("Any of these, spelt as in the data."),
  exclude: z.boolean(),
});

const thresholdSchema = z.strictObject({
  metric: z.string().nullable(),
  operator: z.enum([">", ">=", "<", "<=", "="]),
  value: z.number(),
  ofChange: z
    .boolean()
    .describe("The limit is on the change from the earlier period, in the metric's units and never in percent."),
});

const orderSchema = z.strictObject({
  metric: z.string().nullable(),
  /** Kept as it was said, because what "best" means depends on the metric, which a follow-up can change. */
  direction: z.enum(["highest", "lowest", "best", "worst", "top", "bottom"]),
  byChange: z.boolean().describe("Order by the change from the earlier period, in the metric's units."),
  /** A ranking leaves out residual buckets and rows with no value. A plain sort keeps them. */
  ranked: z.boolean(),
  limit: z.int().min(1).nullable(),
  /** Dimensions, or `date`, inside each of which the ranking starts again. */
  within: z.array(z.string()),
});

/**
 * What the readers in `read/` write. `fromReleasedPlan` makes an Analysis of it, and nothing else uses it.
 * A null metric in a threshold or order means the first of `metrics`.
 */
export const planSchema = z.strictObject({
  metrics: z.array(z.string()),
  dimensions: z.array(z.string()),
  grain: z.enum(GRAINS).nullable(),
  filters: z.array(filterSchema),
  /** Null means the contract's default. */
  period: periodSchema.nullable(),
  comparison: comparisonSchema.nullable(),
  /** The share that `part` has of the whole or, with no part, that each row has. */
  share: z.strictObject({ part: z.array(filterSchema) }).nullable(),
  averagePer: z
    .enum(["day", "week", "month"])
    .nullable()
    .describe("Divide sums by the period's calendar days, weeks or months."),
  thresholds: z.array(thresholdSchema),
  order: orderSchema.nullable(),
  job: z
    .enum(["summary", "pacing", "unusual", "why", "why_up", "why_down", "why_better", "why_worse"])
    .nullable()
    .describe(
      "summary: how things are going. pacing: against budget. unusual: whether a day is odd. These three need no metrics. why: splits one metric's change, and its suffix is what the asker assumes.",
    ),
  pasteReady: z.boolean().describe("Write it as text to paste to the client."),
});

export type Plan = z.infer<typeof planSchema>;
export type Threshold = z.infer<typeof thresholdSchema>;
export type Order = z.infer<typeof orderSchema>;

export const EMPTY_PLAN: Plan = {
  metrics: [],
  dimensions: [],
  grain: null,
  filters: [],
  period: null,
  comparison: null,
  share: null,
  averagePer: null,
  thresholds: [],
  order: null,
  job: null,
  pasteReady: false,
};
