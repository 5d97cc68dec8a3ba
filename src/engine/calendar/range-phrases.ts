import type { Cursor } from "../../lib/text/tokens.ts";
import { add, type Calendar, monthOf, yearOf } from "./days.ts";
import { readWhole } from "./part-phrases.ts";
import { datePoint, fixedPeriod, isInDoubt, type Period, type Point, rangeOf, withWeekday } from "./period.ts";
import { readDayOfMonth, readMonth, readWeekday, TO } from "./phrase-parts.ts";
import { readOccasion, readPoint } from "./point-phrases.ts";
import { readCalendarYear } from "./relative-phrases.ts";

const UNTIL_NOW = ["to date", "to now", "until now", "till now", "and now", "onwards", "onward"];

/** "1-15 October", "between the 1st and 15th of October", "October 1 to 15". */
export function readDaysOfMonth(cursor: Cursor, calendar: Calendar): Period | undefined {
  const between = cursor.take("between");
  const firstWeekday = readWeekday(cursor);
  const monthBefore = readMonth(cursor);
  const first = readDayOfMonth(cursor);
  if (!first || !cursor.take(...(between ? ["and", "&", ...TO] : TO))) return undefined;
  const lastWeekday = readWeekday(cursor);
  const last = readDayOfMonth(cursor);
  const monthAfter = cursor.attempt(() => {
    cursor.take("of");
    return readMonth(cursor);
  });
  const month = monthBefore ?? monthAfter;
  if (!last || !month || (monthBefore && monthAfter)) return undefined;
  const year = readCalendarYear(cursor, calendar);
  cursor.take("inclusive");
  // "25th to 5th Nov" starts in October.
  const from: Point & { kind: "date" } =
    first > last && monthAfter
      ? { kind: "date", month: month - 1 || 12, day: first, year: month > 1 ? year : year && year - 1 }
      : { kind: "date", month, day: first, year };
  const to = withWeekday({ kind: "date", month, day: last, year }, lastWeekday, calendar);
  return { kind: "between", from: withWeekday(from, firstWeekday, calendar), to };
}

/** One end of a range, which may be "the start of October" or "the end of last month". */
function readEnd(cursor: Cursor, calendar: Calendar, edge: "start" | "end"): Point | undefined {
  return cursor.attempt(() => {
    const words = edge === "start" ? ["start of", "beginning of"] : ["end of", "end"];
    if (!cursor.take(...words.flatMap((word) => [`the ${word}`, word])))
      return readPoint(cursor, calendar) ?? (cursor.take("the") && readOccasion(cursor, calendar));
    return readWhole(cursor, calendar);
  });
}

/** "Since 1 October", "after Black Friday", and either with an end: "after 1 October and before 1 November". */
export function readSince(cursor: Cursor, calendar: Calendar): Period | undefined {
  const isAfter = cursor.take("after");
  if (!isAfter && !cursor.take("since", "starting from", "starting", "on or after")) return undefined;
  const point = readEnd(cursor, calendar, isAfter ? "end" : "start");
  if (!point || isInDoubt(point)) return point && { kind: "between", from: point, to: null };
  const from = isAfter ? datePoint(add(rangeOf(point, calendar, calendar.today).to, 1, "day")) : point;
  const end = cursor.attempt(() => {
    cursor.take("and", "but");
    return readUntil(cursor, calendar);
  });
  if (!end || end.inclusive || isInDoubt(end.to)) return { kind: "between", from, to: end?.to ?? null };
  return { kind: "between", from, to: datePoint(add(rangeOf(end.to, calendar, calendar.today).from, -1, "day")) };
}

type Until = Period & { kind: "until" };

/** "Before 1 November" leaves that day out, and "until 1 November" takes it in. */
export function readUntil(cursor: Cursor, calendar: Calendar): Until | undefined {
  if (cursor.take("before", "prior to", "earlier than")) return readUntilEnd(cursor, calendar, false);
  if (cursor.take("up to and including", "on or before", "up until", "until", "till", "til"))
    return readUntilEnd(cursor, calendar, true);
  const until = cursor.take("up to") ? readUntilEnd(cursor, calendar, true) : undefined;
  // "Up to 2000" is more often an amount.
  const isAmount = until?.to.kind === "named" && until.to.unit === "year" && !until.to.fiscal;
  return isAmount ? undefined : until;
}

export function readUntilEnd(cursor: Cursor, calendar: Calendar, inclusive: boolean): Until | undefined {
  const isStart = cursor.sees(() => cursor.take("the start of", "start of", "the beginning of", "beginning of"));
  const isEnd = cursor.sees(() => cursor.take("the end of", "end of"));
  const to = readEnd(cursor, calendar, isStart ? "start" : "end");
  return to && { kind: "until", to, inclusive: isEnd || (inclusive && !isStart) };
}

/** "From last week to date" runs up to now, where "last week to date" is a part of last week. */
export function readFromThenOn(cursor: Cursor, calendar: Calendar): Period | undefined {
  const from = cursor.take("from") ? readEnd(cursor, calendar, "start") : undefined;
  const isOpen = cursor.take(...UNTIL_NOW) || (cursor.take("on") && cursor.token?.kind !== "word");
  return from && isOpen ? untilNow(from) : undefined;
}

function untilNow(from: Point): Period {
  return from.kind === "ago" && from.count === 0 && from.unit !== "day" ? from : { kind: "between", from, to: null };
}

/** A point, or a range from one point to another. */
export function readRange(cursor: Cursor, calendar: Calendar): Period | undefined {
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
    if (!day || isInDoubt(from) || cursor.take("of") || readMonth(cursor)) return undefined;
    const start = rangeOf(from, calendar, calendar.today).from;
    return { kind: "date", year: yearOf(start), month: monthOf(start), day };
  });
}
