import { z } from "zod";
import { AskBack } from "../../lib/outcomes.ts";
import {
  add,
  type Calendar,
  type Day,
  daysBetween,
  earliest,
  endsMonth,
  lengthOf,
  MONTHS_IN,
  monthsBetween,
  overlaps,
  type Range,
  startsMonth,
  type Unit,
} from "./days.ts";
import { type Dates, periodSchema, resolvePeriod } from "./period.ts";

export const comparisonSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("previous") }),
  z.strictObject({ kind: z.literal("earlier"), unit: z.enum(["week", "month", "quarter", "year"]) }),
  z.strictObject({ kind: z.literal("period"), period: periodSchema }),
]);

export type Comparison = z.infer<typeof comparisonSchema>;

/** How far the earlier period lies behind the later one. */
export interface Offset {
  count: number;
  unit: "day" | "month";
}

export interface Baseline extends Range {
  offset: Offset;
}

/** The whole period that `dates` is compared with. `likeForLike` cuts it to match. */
export function resolveBaseline(dates: Dates, comparison: Comparison, calendar: Calendar): Baseline {
  if (dates.openStart) throw noStart();
  if (comparison.kind === "earlier" && comparison.unit === "year" && dates.yearBefore)
    return { ...dates.yearBefore, offset: { count: daysBetween(dates.yearBefore.from, dates.from), unit: "day" } };
  if (comparison.kind === "earlier") return shiftedBack(dates, offsetOf(1, comparison.unit));
  if (comparison.kind === "previous") return shiftedBack(dates, lengthAsOffset(dates));
  if (comparison.period.kind === "all_time") {
    throw new AskBack("ambiguous", "All time includes that period. Which other period should I compare it with?");
  }
  const other = resolvePeriod(comparison.period, calendar);
  if (other.openStart) throw noStart();
  // On a month's first day "this month" is last month, so what it is compared with moves back too.
  if (dates.steppedBack && other.from === dates.from) return shiftedBack(dates, lengthAsOffset(dates));
  if (overlaps(dates, other) && other.unit !== dates.unit) {
    throw new AskBack("ambiguous", "Those two periods overlap. Which period should I compare with?", [
      "vs previous period",
      "vs last year",
    ]);
  }
  const months = monthsBetween(other.from, dates.from);
  const offset: Offset =
    add(other.from, months, "month") === dates.from && months !== 0
      ? { count: months, unit: "month" }
      : { count: daysBetween(other.from, dates.from), unit: "day" };
  return { from: other.from, to: other.to, offset };
}

/** The part of the baseline that matches the later period when that stops at `to`, short of its natural end. */
export function likeForLike(baseline: Baseline, dates: Dates, to: Day): Range {
  if (to >= dates.naturalEnd) return { from: baseline.from, to: baseline.to };
  return { from: baseline.from, to: earliest([baseline.to, moveEnd(to, baseline.offset, startsMonth(dates.from))]) };
}

const noStart = (): AskBack =>
  new AskBack("ambiguous", "A period with no first day cannot be compared. From which date should it start?");

function offsetOf(count: number, unit: Unit): Offset {
  const months = MONTHS_IN[unit];
  return months
    ? { count: count * months, unit: "month" }
    : { count: unit === "week" ? count * 7 : count, unit: "day" };
}

function lengthAsOffset(dates: Dates): Offset {
  if (MONTHS_IN[dates.unit]) return offsetOf(monthsBetween(dates.from, dates.naturalEnd) + 1, "month");
  return offsetOf(lengthOf({ from: dates.from, to: dates.naturalEnd }), "day");
}

function shiftedBack(dates: Dates, offset: Offset): Baseline {
  const from = add(dates.from, -offset.count, offset.unit);
  return { from, to: moveEnd(dates.naturalEnd, offset, startsMonth(dates.from)), offset };
}

/** Whole months stay whole: September a month earlier ends on 31 August, not the 30th. */
function moveEnd(day: Day, offset: Offset, wholeMonths: boolean): Day {
  if (offset.unit === "month" && wholeMonths && endsMonth(day)) {
    return add(add(add(day, 1, "day"), -offset.count, "month"), -1, "day");
  }
  return add(day, -offset.count, offset.unit);
}
