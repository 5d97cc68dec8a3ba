import { z } from "zod";

/** Divides sums by the period's calendar days, weeks or months. */
export const averageSchema = z.strictObject({ kind: z.literal("average"), per: z.enum(["day", "week", "month"]) });
