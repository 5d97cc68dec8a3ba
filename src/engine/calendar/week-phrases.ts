import type { Cursor } from "../../lib/text/tokens.ts";
import { add, type Calendar, type Day, weekdayOf } from "./days.ts";
import { datePoint, fixedPeriod, type Period, type Point, resolvePeriod, weekdayInWeek } from "./period.ts";
import { readCount, readDayOfMonth, readMonth, readWeekday, readYearNumber, TO } from "./phrase-parts.ts";
import { readCalendarYear, readRelative } from "./relative-phrases.ts";

const MONDAY = 1;

type Week = Point & { kind: "week" };

/** "Week 45", "W45 2025", "2026-W45". */
export function readWeekNumber(cursor: Cursor, calendar: Calendar): Week | undefined {
  // "By week 1 to 15 October" asks for a weekly trend.
  if (/^(by|per|each|every|a)$/.test(cursor.previous?.text ?? "")) return undefined;
  const yearBefore = readYearNumber(cursor);
  const isIso =
    cursor.take("iso") || (yearBefore !== undefined && /^w\d/.test(cursor.tokens[cursor.at + 1]?.text ?? ""));
  if (isIso && calendar.weekStarts !== MONDAY) return undefined;
  cursor.take("calendar");
  const index =
    cursor.read(({ text }) => Number(/^(?:c?w|wk|week)(\d\d?)$/.exec(text)?.[1]) || undefined) ??
    (cursor.take("week number", "week no .", "week no", "week #", "weeks", "week", "wk", "cw") && readIndex(cursor));
  if (!index || index > 53) return undefined;
  return { kind: "week", index, year: yearBefore ?? readCalendarYear(cursor, calendar) };
}

/** A number that starts no other date: not that of "week 2 Nov", "week 1 of October" or "week 1-7 June". */
function readIndex(cursor: Cursor): number | undefined {
  const index = readCount(cursor);
  const isOther = cursor.sees(() => {
    cursor.attempt(() => cursor.take("-") && readDayOfMonth(cursor));
    cursor.take("of", "in");
    return readMonth(cursor) ?? cursor.take("q1", "q2", "q3", "q4", "last month", "this month", "days", "weeks");
  });
  return isOther ? undefined : index;
}

/** "Weeks 40 to 45", where the second number stands alone. */
export function readWeekNumbers(cursor: Cursor, calendar: Calendar): Period | undefined {
  const between = cursor.take("between");
  const from = readWeekNumber(cursor, calendar);
  const index = from && cursor.take(...(between ? ["and", ...TO] : TO)) && readIndex(cursor);
  if (!from || !index || index > 53 || cursor.sees(() => readRelative(cursor), -1)) return undefined;
  return { kind: "between", from, to: { kind: "week", index, year: readCalendarYear(cursor, calendar) } };
}

/** An ISO week begins on Monday, whatever day the client's own weeks begin on. */
export function readIsoWeeks(cursor: Cursor, calendar: Calendar): Period | undefined {
  const isIso = cursor.sees(() => cursor.take("iso") || (readYearNumber(cursor) && cursor.token?.text === "-"));
  if (!isIso || calendar.weekStarts === MONDAY) return undefined;
  const iso = { ...calendar, weekStarts: MONDAY };
  const weeks = cursor.attempt(() => readWeekNumbers(cursor, iso)) ?? readWeekNumber(cursor, iso);
  if (!weeks || weeks.kind === "all_time") return undefined;
  const { from, naturalEnd } = resolvePeriod(weeks, iso);
  return fixedPeriod({ from, to: naturalEnd });
}

/** "Last week", "of this week", "two weeks ago". */
function readWeeksAgo(cursor: Cursor): number | undefined {
  return cursor.attempt(() => {
    cursor.take(",", "of the", "of", "in the", "in", "the");
    const week = readRelative(cursor);
    return week?.kind === "ago" && week.unit === "week" ? week.count : undefined;
  });
}

function latestBefore(today: Day, weekday: number): Day {
  return add(today, -((weekdayOf(today) - weekday + 7) % 7 || 7), "day");
}

/** "Monday" is the most recent one before today, unless a week is named. */
export function readNamedWeekday(cursor: Cursor, calendar: Calendar): Point | undefined {
  const isThisWeek = !cursor.take("last", "this past") && cursor.take("this");
  const weekday = readWeekday(cursor);
  if (!weekday) return undefined;
  const weeksAgo = readWeeksAgo(cursor) ?? (isThisWeek ? 0 : undefined);
  return datePoint(
    weeksAgo === undefined ? latestBefore(calendar.today, weekday) : weekdayInWeek(weekday, weeksAgo, calendar),
  );
}

/** "Monday to Friday last week", "last week, Mon-Fri". With no week named, the latest that has ended. */
export function readWeekdays(cursor: Cursor, calendar: Calendar): Period | undefined {
  const weekBefore = cursor.token?.kind === "mark" || cursor.sees(() => cursor.take("of", "in", "the"));
  const leading = weekBefore ? undefined : readWeeksAgo(cursor);
  if (leading !== undefined) cursor.take(", from", ",", "from");
  const between = cursor.take("between");
  const from = readWeekday(cursor);
  const to = from && cursor.take(...(between ? ["and", ...TO] : TO)) && readWeekday(cursor);
  if (!from || !to) return undefined;
  const weeksAgo = leading ?? readWeeksAgo(cursor);
  if (weeksAgo !== undefined) return { kind: "weekdays", from, to, weeksAgo };
  // The last weekday may have a date of its own.
  if (cursor.token?.kind === "date" || cursor.sees(() => readDayOfMonth(cursor) ?? readMonth(cursor))) return undefined;
  const last = latestBefore(calendar.today, to);
  return fixedPeriod({ from: latestBefore(last, from), to: last });
}
