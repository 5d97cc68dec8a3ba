import { z } from "zod";
import { GRAINS } from "../calendar/days.ts";
import type { Answer } from "./answer.ts";
import { concernSchema, concernText } from "./concerns.ts";
import { partsOf } from "./parts.ts";

const range = z.object({ from: z.string(), to: z.string() });
const row = z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()]));
const column = z.object({
  name: z.string(),
  label: z.string(),
  format: z.enum(["currency", "number", "percent", "multiple", "change", "text", "date"]),
  grain: z.enum(GRAINS).optional(),
});
const texts = z.array(z.string());

/** The JSON that scripts get. A field here is a promise, and a field of the inner Answer is private until it is here. */
export const publicAnswerSchema = z.object({
  status: z.enum(["answered", "clarify", "refused", "error"]),
  client: z.string().nullable(),
  contract_version: z.string().optional(),
  route: z.enum(["rules", "model", "sql"]),
  text: z.string(),
  notes: texts,
  reason: z.string().optional(),
  choices: texts.optional(),
  period: range.optional(),
  compare_period: range.optional(),
  columns: z.array(column),
  rows: z.array(row),
  total: row.optional(),
  partial_dates: texts.optional(),
  basis: texts.optional(),
  locale: z.string().optional(),
  currency: z.string().optional(),
  sql: z.string().optional(),
  csv: z.string().optional(),
  checks: texts.optional(),
  stale_sources: texts.optional(),
  concerns: texts.optional(),
  chart: z.object({ columns: z.array(column), rows: z.array(row) }).optional(),
  clients: texts.optional(),
  get parts() {
    return z.array(publicAnswerSchema).optional();
  },
  verdict: z.enum(["right", "wrong", "data_problem", "out_of_scope"]).optional(),
  link: z.object({ label: z.string(), url: z.string() }).optional(),
  cost_usd: z.number(),
  ms: z.number(),
});

export type PublicAnswer = z.infer<typeof publicAnswerSchema>;

export function toPublic(answer: Answer): PublicAnswer {
  const parts = answer.further ? partsOf(answer) : answer.parts;
  const worded = { ...answer, concerns: answer.concerns?.map(concernText), parts: parts?.map(toPublic) };
  // JSON has no infinity, and writes null for it.
  return publicAnswerSchema.parse(JSON.parse(JSON.stringify(worded)));
}

const storedConcern = z.union([concernSchema, z.string().transform((text) => ({ code: "worded", data: { text } }))]);

/** An Answer as any version stored it. Fields that are not public are kept as they are. */
export const storedAnswerSchema: z.ZodType<Answer> = publicAnswerSchema
  .extend({
    concerns: z.array(storedConcern).optional(),
    parts: z.array(z.lazy(() => storedAnswerSchema)).optional(),
    further: z.array(z.lazy(() => storedAnswerSchema)).optional(),
  })
  .loose()
  // Reasons and checks are open lists, so that an answer outlives the version that knew its code.
  .transform((answer) => answer as Answer);
