import { Cursor, tokenise } from "../../lib/text/tokens.ts";
import { add, type Calendar, monthOf, type Unit, unitAround, weekdayOf, yearOf } from "./days.ts";
import { datePoint, fixedPeriod, type Period, type Point, rangeOf } from "./period.ts";
import { readCount, readDayOfMonth, readMonth, readUnit } from "./phrase-parts.ts";
import { ago, readCalendarYear, readPoint } from "./point-phrases.ts";

/** A period given relative to another: "the week before", "same period last year". No unit means its own length. */
export interface Earlier {
  count: number;
  unit?: Unit;
  /** "A year earlier" moves the period. "The previous 7 days" must also be its length. */
  isShift: boolean;
}

/** A whole phrase, such as a contract's default period. Undefined unless every word is part of it. */
export function readPeriodPhrase(phrase: string, calendar: Calendar): Period | undefined {
  const cursor = new Cursor(tokenise(phrase), 0);
  const period = readPeriod(cursor, calendar);
  return cursor.token ? undefined : period;
}

export function readPeriod(cursor: Cursor, calendar: Calendar): Period | undefined {
  for (const reader of [
    readAllTime,
    readEndOfPeriod,
    readLastSeveral,
    readWeekend,
    readWeekOf,
    readDaysOfMonth,
    readSince,
    readFromThenOn,
    readRange,
  ]) {
    const period = cursor.attempt(() => reader(cursor, calendar));
    if (period) return period;
  }
  return undefined;
}

export function readEarlier(cursor: Cursor): Earlier | undefined {
  const shift = (): Earlier | undefined => {
    const same =
      cursor.take("same", "this") && (cursor.take("time", "period", "point", "dates", "stretch") || readUnit(cursor));
    const spanOfDays =
      !same && cursor.attempt(() => readCount(cursor) && cursor.take("days") && cursor.take("last year"));
    if (spanOfDays) return { count: 1, unit: "year", isShift: true };
    if (same) cursor.take("in the", "of the", "in", "of", "the");
    const named = same && cursor.take("last", "previous", "prior");
    if (!named && !cursor.take("a", "one", "1") && !same) return undefined;
    const unit = readUnit(cursor)?.unit;
    return unit && (named || cursor.take("earlier", "ago", "before", "prior"))
      ? { count: 1, unit, isShift: true }
      : undefined;
  };
  const previous = (): Earlier | undefined => {
    const leading = cursor.take("previous", "prior", "preceding");
    if (!leading && cursor.take("last period")) return { count: 1, isShift: false };
    const count = readCount(cursor) ?? 1;
    const unit = readUnit(cursor)?.unit;
    if (!unit && (count > 1 || (!cursor.take("period", "one") && !leading))) return undefined;
    const trailing = leading || cursor.take("before that", "before it", "before", "prior to that", "prior", "earlier");
    return trailing ? { count, unit, isShift: false } : undefined;
  };
  return cursor.attempt(shift) ?? cursor.attempt(previous);
}

function readAllTime(cursor: Cursor): Period | undefined {
  const said = cursor.take(
    "all time",
    "alltime",
    "ever",
    "lifetime",
    "all dates",
    "since inception",
    "since records began",
    "since day one",
  );
  return said ? { kind: "all_time" } : undefined;
}

/** "The first week of November", "the last 10 days of Q3". */
function readEndOfPeriod(cursor: Cursor, calendar: Calendar): Period | undefined {
  const isFirst = cursor.take("first");
  if (!isFirst && !cursor.take("last", "final")) return undefined;
  const count = readCount(cursor) ?? 1;
  const unit = readUnit(cursor)?.unit;
  const point = unit && cursor.take("of") ? readPoint(cursor, calendar) : undefined;
  if (!unit || !point) return undefined;
  const whole = rangeOf(point, calendar, calendar.today);
  const part = isFirst
    ? { from: whole.from, to: add(add(whole.from, count, unit), -1, "day") }
    : { from: add(add(whole.to, 1, "day"), -count, unit), to: whole.to };
  return part.from >= whole.from && part.to <= whole.to && part.to < calendar.today ? fixedPeriod(part) : undefined;
}

function readLastSeveral(cursor: Cursor): Period | undefined {
  const last = (count: number, unit: Unit, fiscal = false): Period => ({ kind: "last", count, unit, fiscal });
  const led = cursor.take("last", "past", "trailing", "most recent");
  const days = cursor.read(({ text }) => /^(?:l([1-9]\d{0,2})d?|([1-9]\d{0,2})d(?:ays)?)$/.exec(text) ?? undefined);
  if (days) return last(Number(days[1] ?? days[2]), "day");
  if (!led) return undefined;
  if (cursor.take("fortnight")) return last(14, "day");
  const count = readCount(cursor);
  const found = count ? readUnit(cursor) : undefined;
  return count && found ? last(count, found.unit, found.fiscal) : undefined;
}

function readWeekend(cursor: Cursor, { today }: Calendar): Period | undefined {
  if (!cursor.take("last weekend", "this past weekend", "past weekend", "over the weekend", "weekend just gone"))
    return undefined;
  const sunday = add(today, -weekdayOf(today), "day");
  return fixedPeriod({ from: add(sunday, -1, "day"), to: sunday });
}

function readWeekOf(cursor: Cursor, calendar: Calendar): Period | undefined {
  const starts = cursor.take("week commencing", "week starting", "week beginning", "w / c", "wc");
  const ends = !starts && cursor.take("week ending", "w / e");
  const point = starts || ends || cursor.take("week of") ? readPoint(cursor, calendar) : undefined;
  if (point?.kind !== "date") return undefined;
  const day = rangeOf(point, calendar, calendar.today).from;
  const from = starts ? day : ends ? add(day, -6, "day") : unitAround(day, "week", calendar).from;
  const to = add(from, 6, "day");
  return { kind: "between", from: datePoint(from), to: to < calendar.today ? datePoint(to) : null };
}

const UNTIL_NOW = ["to date", "to now", "until now", "till now", "and now", "onwards", "onward"];

const TO = [
  "up to and including",
  "through to",
  "up until",
  "up to",
  "to",
  "until",
  "till",
  "til",
  "through",
  "thru",
  "-",
];

/** "1-15 October", "between the 1st and 15th of October", "October 1 to 15". */
function readDaysOfMonth(cursor: Cursor, calendar: Calendar): Period | undefined {
  const between = cursor.take("between");
  const monthBefore = readMonth(cursor);
  const first = readDayOfMonth(cursor);
  const last = first && cursor.take(...(between ? ["and", "&", ...TO] : TO)) ? readDayOfMonth(cursor) : undefined;
  const monthAfter = cursor.attempt(() => {
    cursor.take("of");
    return readMonth(cursor);
  });
  const month = monthBefore ?? monthAfter;
  if (!first || !last || !month || (monthBefore && monthAfter)) return undefined;
  const year = readCalendarYear(cursor, calendar);
  cursor.take("inclusive");
  // "25th to 5th Nov" starts in October.
  const from: Point =
    first > last && monthAfter
      ? { kind: "date", month: month - 1 || 12, day: first, year: month > 1 ? year : year && year - 1 }
      : { kind: "date", month, day: first, year };
  return { kind: "between", from, to: { kind: "date", month, day: last, year } };
}

/** One end of a range, which may be "the start of October" or "the end of last month". */
function readEnd(cursor: Cursor, calendar: Calendar, edge: "start" | "end"): Point | undefined {
  return cursor.attempt(() => {
    const words = edge === "start" ? ["start of", "beginning of"] : ["end of", "end"];
    if (!cursor.take(...words.flatMap((word) => [`the ${word}`, word]))) return readPoint(cursor, calendar);
    const current = cursor.attempt(() => cursor.take("the") && readUnit(cursor));
    return current ? ago(0, current.unit, current.fiscal) : readPoint(cursor, calendar);
  });
}

function readSince(cursor: Cursor, calendar: Calendar): Period | undefined {
  const after = cursor.take("after") ? readPoint(cursor, calendar) : undefined;
  const from = after
    ? datePoint(add(rangeOf(after, calendar, calendar.today).to, 1, "day"))
    : cursor.take("since", "starting from", "starting") && readEnd(cursor, calendar, "start");
  return from ? { kind: "between", from, to: null } : undefined;
}

/** "From last week to date" runs up to now, where "last week to date" is a part of last week. */
function readFromThenOn(cursor: Cursor, calendar: Calendar): Period | undefined {
  const from = cursor.take("from") ? readEnd(cursor, calendar, "start") : undefined;
  const isOpen = cursor.take(...UNTIL_NOW) || (cursor.take("on") && cursor.token?.kind !== "word");
  return from && isOpen ? untilNow(from) : undefined;
}

function untilNow(from: Point): Period {
  return from.kind === "ago" && from.count === 0 && from.unit !== "day" ? from : { kind: "between", from, to: null };
}

/** A point, or a range from one point to another. */
function readRange(cursor: Cursor, calendar: Calendar): Period | undefined {
  const between = cursor.take("between");
  const whole = readPoint(cursor, calendar);
  const from = whole ?? readEnd(cursor, calendar, "start");
  if (!from) return undefined;
  if (cursor.take("to date")) {
    if (from.kind !== "ago" || from.unit === "day" || from.count === 0) return untilNow(from);
    // "Last year to date" stops at this point of last year.
    const to = add(add(calendar.today, -1, "day"), -from.count, from.unit);
    return fixedPeriod({ from: rangeOf(from, calendar, calendar.today).from, to });
  }
  if (cursor.take(...UNTIL_NOW)) return untilNow(from);
  const to = cursor.attempt(
    () =>
      cursor.take(...(between ? ["and", "&", ...TO] : [...TO, "as of", "as at"])) &&
      (readDayOfSameMonth(cursor, from, calendar) ?? readEnd(cursor, calendar, "end")),
  );
  if (!to) return between ? undefined : whole;
  cursor.take("inclusive");
  return { kind: "between", from, to };
}

/** The "15th" of "September up to the 15th". */
function readDayOfSameMonth(cursor: Cursor, from: Point, calendar: Calendar): Point | undefined {
  return cursor.attempt(() => {
    const day = cursor.take("the") && readDayOfMonth(cursor);
    if (!day || cursor.take("of") || readMonth(cursor)) return undefined;
    const start = rangeOf(from, calendar, calendar.today).from;
    return { kind: "date", year: yearOf(start), month: monthOf(start), day };
  });
}
