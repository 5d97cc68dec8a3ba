import { fingerprint } from "../../lib/fingerprint.ts";
import { hashedForm } from "../plan/released.ts";
import type { Request } from "../plan/request.ts";
import type { Answer } from "./answer.ts";

// These hashes are stored, and tie verdicts to results. Changing what goes into one detaches every verdict.

/** What was asked of the data, however it was worded, with its dates as they came out. Null without figures. */
export function askedKey(answer: Answer, request: Request | null | undefined): string | null {
  if (!answer.basis || !request) return null;
  const { client, period, compare_period, route, sql } = answer;
  const [first, ...others] = request.parts.map(hashedForm);
  return fingerprint([
    client,
    { ...first, period, comparison: compare_period },
    route === "sql" ? sql : null,
    ...others,
  ]);
}

/** The same Request in the same place, whatever its dates. */
export function planKey(
  answer: Answer,
  request: Request | null | undefined,
  place: { platform: string; channel: string },
): string | null {
  if (!answer.basis || !request || answer.route === "sql") return null;
  const undated = request.parts.map((part) => ({ ...hashedForm(part), period: null, comparison: null }));
  return fingerprint([answer.client, place.platform, place.channel, ...undated]);
}

/** The same Request, dates and rows. */
export function resultKey(answer: Answer, request: Request | null | undefined): string | null {
  const asked = askedKey(answer, request);
  return asked && fingerprint([asked, answer.rows]);
}
