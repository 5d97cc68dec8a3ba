import type { Comparison } from "../../../calendar/comparison.ts";
import { add, type Calendar, lengthOf, UNITS, type Unit } from "../../../calendar/days.ts";
import { type Dates, type Period, resolvePeriod } from "../../../calendar/period.ts";
import type { Earlier } from "../../../calendar/phrases.ts";
import type { ClientContext } from "../../../plan/client-context.ts";
import { Unclear } from "./question.ts";

/** Two periods more unlike in length than this are not a comparison that anyone wants. */
const MOST_UNLIKE = 2.5;

export interface Compared {
  period: Period | null;
  against: Comparison;
  /** The earlier period was named first. */
  isReversed?: boolean;
}

const isLonger = (a: Unit, b: Unit): boolean => UNITS.indexOf(a) > UNITS.indexOf(b);

export function datesOf(period: Period | null, { contract, calendar }: ClientContext): Dates {
  const stated = period ?? contract.defaultPeriod;
  if (stated.kind === "all_time")
    throw new Unclear("ambiguous", "All time has nothing before it to compare with. Which period do you mean?");
  return resolvePeriod(stated, calendar);
}

/** The later period is the subject, whichever was said first. */
export function comparePeriods(subject: Period | null, other: Period, context: ClientContext): Compared {
  const [mine, theirs] = [datesOf(subject, context), datesOf(other, context)];
  const isCurrent = subject?.kind === "ago" && subject.count === 0;
  // "October vs last year" means last October, not the whole of last year.
  if (other.kind === "ago" && other.count === 1 && other.unit !== "day" && other.unit !== "half") {
    if (isLonger(other.unit, mine.unit) || (isCurrent && other.unit === mine.unit))
      return { period: subject, against: { kind: "earlier", unit: other.unit } };
  }
  if (mine.from === theirs.from && mine.to === theirs.to && !mine.steppedBack && !theirs.steppedBack)
    throw new Unclear("ambiguous", "Those are the same dates. What should I compare them with?");
  const isUnlike = (["to", "naturalEnd"] as const).every((end) => {
    const lengths = [mine, theirs].map((dates) => lengthOf({ from: dates.from, to: dates[end] }));
    return Math.max(...lengths) > MOST_UNLIKE * Math.min(...lengths);
  });
  if (isUnlike)
    throw new Unclear(
      "ambiguous",
      "Those two periods differ too much in length to compare. Which two like periods do you mean?",
    );
  if (theirs.from <= mine.from && !theirs.steppedBack)
    return { period: subject, against: { kind: "period", period: other } };
  return {
    period: other,
    against: { kind: "period", period: subject ?? context.contract.defaultPeriod },
    isReversed: theirs.from > mine.from,
  };
}

/** What "the week before" or "a year earlier" is, beside these dates. Undefined if it does not fit them. */
export function comparisonFor({ count, unit, isShift }: Earlier, dates: Dates): Comparison | undefined {
  const isOwnLength =
    !unit ||
    add(dates.from, count, unit) === add(dates.naturalEnd, 1, "day") ||
    (unit === "day" && dates.unit === "day" && add(dates.from, count - 1, unit) === dates.to);
  if (isOwnLength) return { kind: "previous" };
  const fits = count === 1 && unit !== "day" && unit !== "half" && (isShift || isLonger(unit, dates.unit));
  return fits ? { kind: "earlier", unit } : undefined;
}

export const isUnfinished = (period: Period | null, calendar: Calendar): boolean => {
  const dates = period && period.kind !== "all_time" ? resolvePeriod(period, calendar) : undefined;
  return dates !== undefined && dates.to < dates.naturalEnd;
};
