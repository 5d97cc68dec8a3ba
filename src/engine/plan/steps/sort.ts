import { z } from "zod";

/** Puts the rows in order. Unlike a ranking, it keeps residual buckets and rows with no value. */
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
