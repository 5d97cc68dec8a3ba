import { z } from "zod";

/** A rolling average over so many days, or a running total. */
export const windowSchema = z.strictObject({
  kind: z.literal("window"),
  over: z.union([z.int().min(1).max(366), z.literal("running")]),
});
