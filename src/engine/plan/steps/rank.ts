import { z } from "zod";
import { sortSchema } from "./sort.ts";

/** Orders the rows that have a real name and a value, and keeps the first `limit`, or those at one `place`. */
export const rankSchema = sortSchema.extend({
  kind: z.literal("rank"),
  limit: z.int().min(1).nullable(),
  place: z.int().min(1).optional(),
});
