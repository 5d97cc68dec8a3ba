import { z } from "zod";
import { AskBack } from "../../lib/outcomes.ts";
import {
  add,
  type Calendar,
  type Day,
  dayOf,
  earliest,
  type Range,
  UNITS,
  type Unit,
  unitAround,
  yearOf,
} from "./days.ts";

const unit = z.enum(UNITS);
const year = z.int().min(1970).max(2200).nullable();

/** One day, or one calendar unit. A null year means the latest one that has begun. */
const pointSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("ago"), unit, count: z.int().min(0).max(9999), fiscal: z.boolean() }),
  z.strictObject({ kind: z.literal("named"), unit, index: z.int().min(1).max(12), year, fiscal: z.boolean() }),
  z.strictObject({ kind: z.literal("date"), month: z.int(), day: z.int(), year }),
]);

/** Dates as they were asked for. They stay relative, so that a stored Plan means the same thing tomorrow. */
export const periodSchema = z.discriminatedUnion("kind", [
  ...pointSchema.options,
  z.strictObject({ kind: z.literal("last"), unit, count: z.int().min(1).max(9999), fiscal: z.boolean() }),
  z.strictObject({ kind: z.literal("between"), from: pointSchema, to: pointSchema.nullable() }),
  z.strictObject({ kind: z.literal("all_time") }),
]);

export type Point = z.infer<typeof pointSchema>;
export type Period = z.infer<typeof periodSchema>;
export type BoundedPeriod = Exclude<Period, { kind: "all_time" }>;

export interface Dates extends Range {
  /** Where the period would end if it were finished. */
  naturalEnd: Day;
  /** The calendar unit that it is made of, which decides what "the previous period" is. */
  unit: Unit;
  /** Set when "this month" was asked on the month's first day, and the previous month was taken. */
  steppedBack?: boolean;
}

export function datePoint(day: Day): Point {
  return { kind: "date", year: yearOf(day), month: Number(day.slice(5, 7)), day: Number(day.slice(8)) };
}

export function fixedPeriod(range: Range): Period {
  return { kind: "between", from: datePoint(range.from), to: datePoint(range.to) };
}

/** Whole days only: a period is cut at yesterday unless today was asked for by name. */
export function resolvePeriod(period: BoundedPeriod, calendar: Calendar): Dates {
  const yesterday = add(calendar.today, -1, "day");
  if (period.kind === "last") {
    const current = unitAround(calendar.today, period.unit, calendar, period.fiscal);
    const to = add(current.from, -1, "day");
    return { from: add(current.from, -period.count, period.unit), to, naturalEnd: to, unit: period.unit };
  }
  if (period.kind === "between") {
    const { from, to } = rangeBetween(period.from, period.to, calendar);
    const namesToday = period.to !== null && to === calendar.today && unitOf(period.to) === "day";
    const unit = period.to && unitOf(period.from) === unitOf(period.to) ? unitOf(period.from) : "day";
    return { from, to: namesToday ? to : earliest([to, yesterday]), naturalEnd: to, unit };
  }
  const unit = unitOf(period);
  const whole = rangeOf(period, calendar, calendar.today);
  if (unit === "day") return { ...whole, naturalEnd: whole.to, unit };
  if (period.kind === "ago" && whole.from === calendar.today) {
    return { ...resolvePeriod({ ...period, count: 1 }, calendar), steppedBack: true };
  }
  return { from: whole.from, to: earliest([whole.to, yesterday]), naturalEnd: whole.to, unit };
}

function unitOf(point: Point): Unit {
  return point.kind === "date" ? "day" : point.unit;
}

const lacksYear = (point: Point): boolean => point.kind !== "ago" && point.year === null;

/** An end without a year takes it from the other end: "1 December to 15 January" crosses New Year. */
function rangeBetween(start: Point, end: Point | null, calendar: Calendar): Range {
  if (end === null) return { from: rangeOf(start, calendar, calendar.today).from, to: add(calendar.today, -1, "day") };
  if (lacksYear(end)) {
    const { from } = rangeOf(start, calendar, calendar.today);
    const to = rangeOf(end, calendar, add(add(from, 1, "year"), -1, "day")).to;
    const lastYear = add(from, -1, "day");
    const isAhead = lacksYear(start) && yearOf(to) > yearOf(from) && rangeOf(end, calendar, to).from > calendar.today;
    if (!isAhead) return { from, to };
    // Asked in November, "November to February" is the one that has happened.
    if (to < add(from, 10, "month"))
      return { from: rangeOf(start, calendar, lastYear).from, to: rangeOf(end, calendar, lastYear).to };
  } else {
    const { to } = rangeOf(end, calendar, calendar.today);
    const { from } = rangeOf(start, calendar, earliest([to, calendar.today]));
    if (from <= to) return { from, to };
  }
  throw new AskBack("ambiguous", "That period seems to end before it starts. Which dates do you mean?");
}

/** The whole of a point. Without a year, the latest one that has begun by `notAfter`. */
export function rangeOf(point: Point, calendar: Calendar, notAfter: Day): Range {
  if (point.kind === "ago") {
    const current = unitAround(calendar.today, point.unit, calendar, point.fiscal);
    return unitAround(add(current.from, -point.count, point.unit), point.unit, calendar, point.fiscal);
  }
  // Looking back eight years reaches a 29 February.
  const years = point.year === null ? Array.from({ length: 10 }, (_, i) => yearOf(notAfter) + 1 - i) : [point.year];
  for (const year of years) {
    const from = point.kind === "date" ? dayOf(year, point.month, point.day) : startOfNamed(point, year, calendar);
    if (from && (point.year !== null || from <= notAfter)) {
      return { from, to: add(add(from, 1, unitOf(point)), -1, "day") };
    }
  }
  throw new AskBack("not_understood", "That date does not exist. Which day do you mean?");
}

/** The day on which a month with no year next begins. */
export function nextStartOf(month: Point, calendar: Calendar): Day {
  return add(rangeOf(month, calendar, calendar.today).from, 1, "year");
}

/** A fiscal year is named after the calendar year in which it ends. */
function startOfNamed(point: Point & { kind: "named" }, year: number, calendar: Calendar): Day {
  const firstMonth = point.fiscal ? calendar.fiscalYearStarts : 1;
  const yearStart = add(`${firstMonth === 1 ? year : year - 1}-01-01`, firstMonth - 1, "month");
  return add(yearStart, point.index - 1, point.unit);
}
