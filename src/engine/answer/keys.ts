import { fingerprint } from "../../lib/fingerprint.ts";
import type { Plan } from "../plan/plan.ts";
import type { Answer } from "./answer.ts";

/** What was asked of the data, however it was worded: the Plan, with its dates as they came out. Null without figures. */
export function askedKey(answer: Answer, plan: Plan | null | undefined): string | null {
  if (!answer.basis || !plan) return null;
  const { client, period, compare_period, route, sql } = answer;
  return fingerprint([client, { ...plan, period, comparison: compare_period }, route === "sql" ? sql : null]);
}

/** The same Plan in the same place, whatever its dates. */
export function planKey(
  answer: Answer,
  plan: Plan | null | undefined,
  place: { platform: string; channel: string },
): string | null {
  if (!answer.basis || !plan || answer.route === "sql") return null;
  return fingerprint([answer.client, place.platform, place.channel, { ...plan, period: null, comparison: null }]);
}

/** The same Plan, dates and rows. */
export function resultKey(answer: Answer, plan: Plan | null | undefined): string | null {
  const asked = askedKey(answer, plan);
  return asked && fingerprint([asked, answer.rows]);
}
