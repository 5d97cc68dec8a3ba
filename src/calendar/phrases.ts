import { Cursor, tokenise } from "../text/tokens.ts";
import { add, type Calendar, type Unit, unitAround, weekdayOf } from "./days.ts";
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
  for (const reader of [readAllTime, readLastSeveral, readWeekend, readWeekOf, readDaysOfMonth, readSince, readRange]) {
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
    if (!unit && !cursor.take("period", "one") && !leading) return undefined;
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
  return {
    kind: "between",
    from: { kind: "date", month, day: first, year },
    to: { kind: "date", month, day: last, year },
  };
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
  const from = cursor.take("since") ? readEnd(cursor, calendar, "start") : undefined;
  return from && { kind: "between", from, to: null };
}

/** A point, or a range from one point to another. */
function readRange(cursor: Cursor, calendar: Calendar): Period | undefined {
  const between = cursor.take("between");
  const whole = readPoint(cursor, calendar);
  const from = whole ?? readEnd(cursor, calendar, "start");
  if (!from) return undefined;
  if (cursor.take("to date", "to now", "until now", "till now", "and now", "onwards", "onward")) {
    return from.kind === "ago" && from.count === 0 ? from : { kind: "between", from, to: null };
  }
  const to = cursor.attempt(
    () => cursor.take(...(between ? ["and", "&", ...TO] : TO)) && readEnd(cursor, calendar, "end"),
  );
  if (!to) return between ? undefined : whole;
  cursor.take("inclusive");
  return { kind: "between", from, to };
}
