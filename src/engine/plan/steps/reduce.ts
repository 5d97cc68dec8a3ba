import { z } from "zod";

/** Makes one row of the rows that the earlier steps give. */
export const reduceSchema = z.strictObject({
  kind: z.literal("reduce"),
  to: z.enum(["count", "median", "mean", "streak", "together"]),
});
