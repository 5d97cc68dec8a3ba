import { Cursor, tokenise } from "../../../lib/text/tokens.ts";
import type { Comparison } from "../../calendar/comparison.ts";
import { sameRange } from "../../calendar/days.ts";
import type { Period } from "../../calendar/period.ts";
import { readEarlier, readPeriodPhrase } from "../../calendar/phrases.ts";
import { writePeriod } from "../../calendar/write-period.ts";
import type { ClientContext } from "../../plan/client-context.ts";
import { daysOf } from "../check/claims.ts";
import { is } from "../rules/elements.ts";
import { comparisonFor, datesOf } from "../rules/meaning/compare-dates.ts";
import { elementsIn } from "../rules/words.ts";

/** A model states dates in words or as ISO days. Code resolves them. */

export const unreadable = (phrase: string): string =>
  `I cannot read the dates "${phrase}". State them like "last 14 days", "October 2025" or "2026-10-01 to 2026-10-15".`;

const bare = (phrase: string): string => phrase.trim().replace(/^(?:in|for|on|during|over|vs) /i, "");

/** Where the quoted words name the same days they are used instead, since a month compares as a month and 31 days do not. */
export function periodFrom(phrase: string, quoted: string[], context: ClientContext): Period | undefined {
  const { calendar } = context;
  const stated = [phrase, bare(phrase), bare(phrase).replace(/^(?:the|from) /i, "")]
    .map((words) => readPeriodPhrase(words, calendar))
    .find(Boolean);
  const days = stated && daysOf(stated, context);
  if (!days || !/\d{4}-\d\d/.test(phrase)) return stated;
  const said = quoted.flatMap((words) => elementsIn(words, context)).filter((one) => is(one, "period"));
  const same = said.find(({ period }) => {
    const theirs = daysOf(period, context);
    return theirs && sameRange(theirs, days);
  });
  return same?.period ?? stated;
}

export function comparisonFrom(
  phrase: string,
  quoted: string[],
  subject: Period | null,
  context: ClientContext,
): Comparison | undefined {
  const cursor = new Cursor(tokenise(bare(phrase).replace(/^the /i, "")), 0);
  const earlier = readEarlier(cursor);
  if (earlier && !cursor.token) {
    const { count, unit, isShift } = earlier;
    const isUnitEarlier = isShift && count === 1 && unit !== undefined && unit !== "day" && unit !== "half";
    return isUnitEarlier ? { kind: "earlier", unit } : comparisonFor(earlier, datesOf(subject, context));
  }
  const period = periodFrom(phrase, quoted, context);
  return period && { kind: "period", period };
}

/** In words that `periodFrom` or `comparisonFrom` reads back. */
export function writeDates(dates: Period | Comparison, { calendar }: ClientContext): string {
  if (dates.kind === "previous") return "previous period";
  if (dates.kind === "earlier") return `a ${dates.unit} earlier`;
  return writePeriod(dates.kind === "period" ? dates.period : dates, calendar);
}
