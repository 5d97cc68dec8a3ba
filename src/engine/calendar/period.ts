import { z } from "zod";
import { AskBack } from "../../lib/outcomes.ts";
import { capitalised } from "../../lib/text/english.ts";
import {
  add,
  type Calendar,
  type Day,
  dayOf,
  daysBetween,
  earliest,
  type Range,
  UNITS,
  type Unit,
  unitAround,
  WEEKDAYS,
  weekdayOf,
  yearOf,
} from "./days.ts";
import { occasionNamed, rangeOfOccasion } from "./occasions.ts";

const unit = z.enum(UNITS);
const year = z.int().min(1970).max(2200).nullable();
const weekday = z.int().min(1).max(7);

/** One day, calendar unit or occasion. A null year means the latest one that has begun. */
const pointSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("ago"), unit, count: z.int().min(0).max(9999), fiscal: z.boolean() }),
  z.strictObject({ kind: z.literal("named"), unit, index: z.int().min(1).max(12), year, fiscal: z.boolean() }),
  // It has a weekday only when one was given that it does not fall on.
  z.strictObject({ kind: z.literal("date"), month: z.int(), day: z.int(), year, weekday: weekday.optional() }),
  z.strictObject({ kind: z.literal("week"), index: z.int().min(1).max(53), year }),
  z.strictObject({ kind: z.literal("occasion"), name: z.string(), year }),
]);

/** Dates as they were asked for. They stay relative, so that a stored Request means the same thing tomorrow. */
export const periodSchema = z.discriminatedUnion("kind", [
  ...pointSchema.options,
  z.strictObject({ kind: z.literal("last"), unit, count: z.int().min(1).max(9999), fiscal: z.boolean() }),
  z.strictObject({ kind: z.literal("between"), from: pointSchema, to: pointSchema.nullable() }),
  z.strictObject({ kind: z.literal("until"), to: pointSchema, inclusive: z.boolean() }),
  z.strictObject({ kind: z.literal("weekdays"), from: weekday, to: weekday, weeksAgo: z.int().min(0).max(9999) }),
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
  /** Set for "before X" and "until X". `from` is then earlier than any data, and the first day of the data replaces it. */
  openStart?: boolean;
  /** The same stretch a year earlier, where that is not the same dates: Black Friday moves. */
  yearBefore?: Range;
}

const BEFORE_ANY_DATA = "1970-01-01";

type DatePoint = Point & { kind: "date" };

/** Whether it means the same days whenever it is asked, give or take the year. */
export function hasFixedDates(period: Period): boolean {
  if (period.kind === "between") return period.to !== null;
  if (period.kind === "until") return hasFixedDates(period.to);
  return "year" in period;
}

/** A weekday that its date does not fall on is kept, so that resolving the date asks which was meant. */
export function withWeekday(date: DatePoint, weekday: number | undefined, calendar: Calendar): DatePoint {
  const day = weekday && findStart(date, calendar, calendar.today);
  return day && weekdayOf(day) !== weekday ? { ...date, weekday } : date;
}

export function weekdayInWeek(weekday: number, weeksAgo: number, calendar: Calendar): Day {
  const week = unitAround(add(calendar.today, -weeksAgo, "week"), "week", calendar);
  return add(week.from, (weekday - calendar.weekStarts + 7) % 7, "day");
}

/** Whether it is a date with a weekday that it does not fall on. No other date can be worked out from it. */
export const isInDoubt = (point: Point): boolean => point.kind === "date" && point.weekday !== undefined;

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
  const endingOn = (to: Day, namesDay: boolean): { to: Day; naturalEnd: Day } => ({
    to: namesDay && to === calendar.today ? to : earliest([to, yesterday]),
    naturalEnd: to,
  });
  if (period.kind === "until") {
    const end = rangeOf(period.to, calendar, calendar.today);
    checkWeekday(period.to, end.from);
    const to = period.inclusive ? end.to : add(end.from, -1, "day");
    const namesDay = period.inclusive && end.from === end.to;
    return { from: BEFORE_ANY_DATA, ...endingOn(to, namesDay), unit: "day", openStart: true };
  }
  if (period.kind === "weekdays") {
    const from = weekdayInWeek(period.from, period.weeksAgo, calendar);
    return { from, ...endingOn(add(from, (period.to - period.from + 7) % 7 || 7, "day"), true), unit: "day" };
  }
  if (period.kind === "between") {
    const { from, to } = rangeBetween(period.from, period.to, calendar);
    checkWeekday(period.from, from);
    checkWeekday(period.to, to);
    const namesDay = period.to !== null && unitOf(period.to) === "day";
    const unit = period.to && unitOf(period.from) === unitOf(period.to) ? unitOf(period.from) : "day";
    return { from, ...endingOn(to, namesDay), unit, ...yearBefore(period.from, period.to, { from, to }, calendar) };
  }
  const unit = unitOf(period);
  const whole = rangeOf(period, calendar, calendar.today);
  checkWeekday(period, whole.from);
  const moved = yearBefore(period, period, whole, calendar);
  if (whole.from === whole.to) return { ...whole, naturalEnd: whole.to, unit, ...moved };
  if (period.kind === "ago" && whole.from === calendar.today) {
    return { ...resolvePeriod({ ...period, count: 1 }, calendar), steppedBack: true };
  }
  return { from: whole.from, to: earliest([whole.to, yesterday]), naturalEnd: whole.to, unit, ...moved };
}

function yearBefore(start: Point, end: Point | null, range: Range, calendar: Calendar): Pick<Dates, "yearBefore"> {
  const previous = (point: Point | null, day: Day): Range | undefined => {
    if (point?.kind !== "occasion") return undefined;
    const year = yearOf(rangeOf(point, calendar, day).from);
    return occasionNamed(point.name, calendar)?.rangeIn(year - 1, calendar.country);
  };
  const [first, last] = [previous(start, range.from), previous(end, range.to)];
  if (!first && !last) return {};
  const from = first?.from ?? add(range.from, -1, "year");
  // "Since Black Friday" is compared with as many days after the last one.
  const to = end ? (last?.to ?? add(range.to, -1, "year")) : add(from, daysBetween(range.from, range.to), "day");
  return from <= to ? { yearBefore: { from, to } } : {};
}

function unitOf(point: Point): Unit {
  if (point.kind === "date" || point.kind === "occasion") return "day";
  return point.kind === "week" ? "week" : point.unit;
}

const lacksYear = (point: Point): boolean => point.kind !== "ago" && point.year === null;

/** An end without a year takes it from the other end: "1 December to 15 January" crosses New Year. */
function rangeBetween(start: Point, end: Point | null, calendar: Calendar): Range {
  if (end === null) return { from: rangeOf(start, calendar, calendar.today).from, to: add(calendar.today, -1, "day") };
  if (lacksYear(end)) {
    const { from } = rangeOf(start, calendar, calendar.today);
    const to = endAfter(from, end, calendar);
    const lastYear = add(from, -1, "day");
    const isAhead = lacksYear(start) && yearOf(to) > yearOf(from) && rangeOf(end, calendar, to).from > calendar.today;
    if (!isAhead && from <= to) return { from, to };
    // Asked in November, "November to February" is the one that has happened.
    if (isAhead && to < add(from, 10, "month"))
      return { from: rangeOf(start, calendar, lastYear).from, to: rangeOf(end, calendar, lastYear).to };
  } else {
    const { to } = rangeOf(end, calendar, calendar.today);
    const { from } = rangeOf(start, calendar, earliest([to, calendar.today]));
    if (from <= to) return { from, to };
  }
  throw new AskBack("ambiguous", "That period seems to end before it starts. Which dates do you mean?");
}

/** Where a point with no year first ends, on or after `from`. */
function endAfter(from: Day, end: Point, calendar: Calendar): Day {
  // One that moves can fall twice within twelve months, so the nearer is tried first.
  const moves = end.kind === "occasion" || end.kind === "week";
  const soon = moves ? rangeOf(end, calendar, add(from, 6, "month")).to : undefined;
  return soon && soon >= from ? soon : rangeOf(end, calendar, add(add(from, 1, "year"), -1, "day")).to;
}

/** The whole of a point. Without a year, the latest one that has begun by `notAfter`. */
export function rangeOf(point: Point, calendar: Calendar, notAfter: Day): Range {
  if (point.kind === "ago") {
    const current = unitAround(calendar.today, point.unit, calendar, point.fiscal);
    return unitAround(add(current.from, -point.count, point.unit), point.unit, calendar, point.fiscal);
  }
  if (point.kind === "occasion") return rangeOfOccasion(point.name, point.year, calendar, notAfter);
  const from = findStart(point, calendar, notAfter);
  if (!from) {
    const what =
      point.kind === "week" ? "That year has no such week. Which dates" : "That date does not exist. Which day";
    throw new AskBack("not_understood", `${what} do you mean?`);
  }
  return { from, to: add(add(from, 1, unitOf(point)), -1, "day") };
}

function findStart(
  point: Point & { kind: "date" | "week" | "named" },
  calendar: Calendar,
  notAfter: Day,
): Day | undefined {
  const startIn = (year: number): Day | undefined => {
    if (point.kind === "date") return dayOf(year, point.month, point.day);
    return point.kind === "week" ? startOfWeek(point.index, year, calendar) : startOfNamed(point, year, calendar);
  };
  if (point.year !== null) return startIn(point.year);
  // Looking back eight years reaches a 29 February.
  for (let year = yearOf(notAfter) + 1; year >= yearOf(notAfter) - 8; year--) {
    const from = startIn(year);
    if (from && from <= notAfter) return from;
  }
  return undefined;
}

/** ISO 8601 counts a year's Thursdays. The week is the client's own week around that Thursday. */
function startOfWeek(index: number, year: number, calendar: Calendar): Day | undefined {
  const newYear = `${year}-01-01`;
  const thursday = add(newYear, ((11 - weekdayOf(newYear)) % 7) + (index - 1) * 7, "day");
  return yearOf(thursday) === year ? unitAround(thursday, "week", calendar).from : undefined;
}

/** Asks back if a date was given with a weekday that it does not fall on. */
function checkWeekday(point: Point | null, day: Day): void {
  if (point?.kind !== "date" || !point.weekday || point.weekday === weekdayOf(day)) return;
  const [given, real] = [point.weekday, weekdayOf(day)].map((one) => capitalised(WEEKDAYS[one - 1] ?? ""));
  throw new AskBack("ambiguous", `${day} is a ${real}, not a ${given}. Which day do you mean?`);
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
