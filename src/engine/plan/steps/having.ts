import { z } from "zod";

/** Keeps the rows that meet a limit. */
export const havingSchema = z.strictObject({
  kind: z.literal("having"),
  /** Null means the first metric. */
  metric: z.string().nullable(),
  operator: z.enum([">", ">=", "<", "<=", "="]),
  value: z.union([z.number(), z.enum(["target", "average"])]),
  /**
   * `change` is from the earlier period in the metric's units, and `relative_change` is the same as a fraction.
   * `step` is the change from the day, week or month before.
   */
  of: z.enum(["value", "change", "relative_change", "step"]),
});
