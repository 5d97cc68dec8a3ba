import { z } from "zod";
import { comparisonSchema } from "../../calendar/comparison.ts";

/** Sets each figure beside the same figure for an earlier period. */
export const compareSchema = z.strictObject({ kind: z.literal("compare"), against: comparisonSchema });
