import { z } from "zod";
import { filterSchema } from "../selection.ts";

/** The share that `part` has of the whole or, with no part, that each row has. */
export const shareSchema = z.strictObject({ kind: z.literal("share"), part: z.array(filterSchema) });
