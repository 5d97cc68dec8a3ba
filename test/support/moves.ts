import { EMPTY_PLAN } from "../../src/engine/plan/plan.ts";
import { call } from "../stand-ins/openai.ts";

/** Tool calls for scripted models. */
export const submit = (fields: object) =>
  call("submit_plan", { ...EMPTY_PLAN, metrics: ["spend"], period: "October", ...fields });
export const runSql = (sql: string, period: string | null = "October") => call("run_sql", { sql, period });
export const finish = (title: string, formats: Record<string, string> = {}) =>
  call("finish", { title, formats: Object.entries(formats).map(([column, format]) => ({ column, format })) });
export const askBack = (question: string, choices: string[] = [], reason = "ambiguous") =>
  call("ask_back", { reason, question, choices });
export const only = (dimension: string, ...values: string[]) => ({ dimension, values, exclude: false });
