import { call } from "../stand-ins/openai.ts";

/** Tool calls for scripted models, and the elements of a reading. An element with no words is kept from the thread. */

export const metric = (name: string, ...words: string[]) => ({ kind: "metric", name, words });
export const group = (dimension: string, ...words: string[]) => ({ kind: "group", dimension, words });
export const grain = (unit: string, ...words: string[]) => ({ kind: "grain", unit, words });
export const period = (dates: string, ...words: string[]) => ({ kind: "period", dates, words });
export const versus = (against: string, ...words: string[]) => ({ kind: "compare", against, words });
export const only = (dimension: string, values: string | string[], ...words: string[]) => ({
  kind: "filter",
  dimension,
  values: [values].flat(),
  exclude: false,
  pattern: null,
  words,
});
export const without = (...filter: Parameters<typeof only>) => ({ ...only(...filter), exclude: true });

export const reading = (elements: object[], fields: object = {}) =>
  call("submit_reading", { intent: "request", parts: [{ elements }], remarks: [], schedule: null, ...fields });

/** A reading of "the damage in October" as spend, with any further elements. */
export const damage = (...elements: object[]) =>
  reading([metric("spend", "damage"), period("October", "October"), ...elements]);

export const runSql = (sql: string, period: string | null = "October") => call("run_sql", { sql, period });
export const finish = (title: string, formats: Record<string, string> = {}) =>
  call("finish", { title, formats: Object.entries(formats).map(([column, format]) => ({ column, format })) });
export const askBack = (question: string, choices: string[] = [], reason = "ambiguous") =>
  call("ask_back", { reason, question, choices });
