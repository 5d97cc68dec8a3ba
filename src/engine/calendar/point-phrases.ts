import type { Cursor } from "../../lib/text/tokens.ts";
import { add, type Calendar, type Unit, unitAround, weekdayOf, yearOf } from "./days.ts";
import { datePoint, type Point, rangeOf } from "./period.ts";
import {
  fullYear,
  readCount,
  readDayOfMonth,
  readFiscalYear,
  readMonth,
  readUnit,
  readWeekday,
  readYearNumber,
} from "./phrase-parts.ts";

export const ago = (count: number, unit: Unit, fiscal = false): Point => ({ kind: "ago", unit, count, fiscal });

const TO_DATE = new Map<string, Point>([
  ["wtd", ago(0, "week")],
  ["mtd", ago(0, "month")],
  ["qtd", ago(0, "quarter")],
  ["ytd", ago(0, "year")],
  ["fytd", ago(0, "year", true)],
]);

/** One day or one calendar unit: "3 October", "last month", "fiscal Q2", "FY26". */
export function readPoint(cursor: Cursor, calendar: Calendar): Point | undefined {
  for (const reader of [readDate, readPartOfYear, readYear, readNamedMonth, readNamedWeekday, readRelative]) {
    const point = cursor.attempt(() => reader(cursor, calendar));
    if (point) return point;
  }
  return undefined;
}

/** The year that may follow a month, day or quarter. */
function readYearSuffix(cursor: Cursor, calendar: Calendar): { year: number; fiscal: boolean } | undefined {
  return cursor.attempt(() => {
    const comma = cursor.take(",");
    cursor.take("of the", "of", "in");
    const fiscalYear = readFiscalYear(cursor);
    const year = fiscalYear ?? readYearNumber(cursor);
    if (year) return { year, fiscal: fiscalYear !== undefined };
    const relative = comma || /td$|^year$/.test(cursor.token?.text ?? "") ? undefined : readRelative(cursor);
    if (relative?.kind !== "ago" || relative.unit !== "year") return undefined;
    return { year: yearOf(rangeOf(relative, calendar, calendar.today).to), fiscal: relative.fiscal };
  });
}

export function readCalendarYear(cursor: Cursor, calendar: Calendar): number | null {
  return (
    cursor.attempt(() => {
      const suffix = readYearSuffix(cursor, calendar);
      return suffix && !suffix.fiscal && suffix.year;
    }) ?? null
  );
}

function readRelative(cursor: Cursor): Point | undefined {
  if (cursor.take("day before yesterday")) return ago(2, "day");
  if (cursor.take("yesterday", "yesterdays")) return ago(1, "day");
  if (cursor.take("today", "todays")) return ago(0, "day");
  if (cursor.take("fiscal ytd", "financial ytd", "fy ytd")) return ago(0, "year", true);
  const short = cursor.read(({ text }) => TO_DATE.get(text));
  if (short) return short;
  const leading = cursor.take("this", "current") ? 0 : cursor.take("last") ? 1 : undefined;
  const count = leading === undefined ? readCount(cursor) : undefined;
  const found = readUnit(cursor);
  if (!found) return undefined;
  const trailing = (): number | undefined => {
    if (count !== undefined) return cursor.take("ago") ? count : undefined;
    return cursor.take("to date", "so far") ? 0 : cursor.take("before last") ? 2 : undefined;
  };
  const back = leading ?? trailing();
  return back === undefined ? undefined : ago(back, found.unit, found.fiscal);
}

function readDate(cursor: Cursor, calendar: Calendar): Point | undefined {
  const weekday = readWeekday(cursor);
  if (weekday) cursor.take(",");
  const point = readNumericDate(cursor, calendar) ?? readSpelledDate(cursor, calendar);
  // A weekday that contradicts its date is left as a second period, which gets a question back.
  if (point && weekday && weekdayOf(rangeOf(point, calendar, calendar.today).from) !== weekday) return undefined;
  return point;
}

function readNumericDate(cursor: Cursor, calendar: Calendar): Point | undefined {
  return cursor.read(({ kind, text }): Point | undefined => {
    if (kind !== "date") return undefined;
    const [a = "", b = "", c] = text.split(/[-/.]/);
    if (a.length === 4 && c === undefined) {
      return Number(b) >= 1 && Number(b) <= 12
        ? { kind: "named", unit: "month", index: Number(b), year: Number(a), fiscal: false }
        : undefined;
    }
    const [year, month, day] = a.length === 4 ? [a, b, c] : calendar.dayFirst ? [c, b, a] : [c, a, b];
    if (year !== undefined && !/^(\d\d|20\d\d|199\d)$/.test(year)) return undefined;
    return { kind: "date", year: year === undefined ? null : fullYear(year), month: Number(month), day: Number(day) };
  });
}

function readSpelledDate(cursor: Cursor, calendar: Calendar): Point | undefined {
  const found =
    cursor.attempt(() => {
      const day = readDayOfMonth(cursor);
      cursor.take("of");
      const month = day && readMonth(cursor);
      return day && month ? { day, month } : undefined;
    }) ??
    cursor.attempt(() => {
      const month = readMonth(cursor);
      const day = month && readDayOfMonth(cursor);
      return day && month ? { day, month } : undefined;
    });
  if (found) return { kind: "date", ...found, year: readCalendarYear(cursor, calendar) };

  const day = cursor.take("the") && cursor.token?.quantity?.unit === "ordinal" ? readDayOfMonth(cursor) : undefined;
  if (!day || (cursor.token?.kind === "word" && !/^(to|and|vs|for|by|on|in|please|pls)$/.test(cursor.token.text)))
    return undefined;
  const month = day <= Number(calendar.today.slice(8)) ? calendar.today : add(calendar.today, -1, "month");
  return { kind: "date", year: yearOf(month), month: Number(month.slice(5, 7)), day };
}

const ORDINALS = [
  ["first", "1st"],
  ["second", "2nd"],
  ["third", "3rd"],
  ["fourth", "4th"],
];

/** Quarters and halves, with the year before or after them. */
function readPartOfYear(cursor: Cursor, calendar: Calendar): Point | undefined {
  const fiscalYear = readFiscalYear(cursor);
  const yearBefore = fiscalYear ?? readYearNumber(cursor);
  let fiscal = fiscalYear !== undefined || cursor.take("fiscal year", "financial year", "fiscal", "financial", "fy");
  if (!fiscal) cursor.take("calendar");
  const short = cursor.read(({ text }) => /^(f?)(q[1-4]|h[12])(fy)?((?:20)?\d\d)?$/.exec(text) ?? undefined);
  let index = Number(short?.[2]?.[1]);
  let unit: Unit = short?.[2]?.startsWith("h") ? "half" : "quarter";
  if (!short) {
    index = ORDINALS.findIndex((words) => cursor.take(...words)) + 1;
    fiscal = cursor.take("fiscal", "financial") || fiscal;
    if (index === 0) return undefined;
    if (index <= 2 && cursor.take("half of the year", "half")) unit = "half";
    else if (!cursor.take("quarter")) return undefined;
  }
  const suffix = yearBefore ? undefined : readYearSuffix(cursor, calendar);
  fiscal ||= Boolean(
    short?.[1] ||
      short?.[3] ||
      suffix?.fiscal ||
      cursor.take("fiscal", "fy", "of the financial year", "of the fiscal year"),
  );
  const year = yearBefore ?? suffix?.year ?? (short?.[4] ? fullYear(short[4]) : null);
  return { kind: "named", unit, index, year, fiscal };
}

function readYear(cursor: Cursor): Point | undefined {
  const fiscalYear = readFiscalYear(cursor);
  if (!fiscalYear) cursor.take("calendar year", "calendar", "year", "cy");
  const year = fiscalYear ?? readYearNumber(cursor);
  return year ? { kind: "named", unit: "year", index: 1, year, fiscal: fiscalYear !== undefined } : undefined;
}

function readNamedMonth(cursor: Cursor, calendar: Calendar): Point | undefined {
  cursor.take("month of", "this");
  const last = cursor.take("last");
  const index = readMonth(cursor);
  if (!index) return undefined;
  const point: Point = { kind: "named", unit: "month", index, year: readCalendarYear(cursor, calendar), fiscal: false };
  if (!last || point.year !== null) return point;
  const endOfLastMonth = add(unitAround(calendar.today, "month", calendar).from, -1, "day");
  return { ...point, year: yearOf(rangeOf(point, calendar, endOfLastMonth).from) };
}

/** "Monday" is the most recent one before today, unless a week is named. */
function readNamedWeekday(cursor: Cursor, calendar: Calendar): Point | undefined {
  const isThisWeek = !cursor.take("last", "this past") && cursor.take("this");
  const weekday = readWeekday(cursor);
  if (!weekday) return undefined;
  const weeksBack = cursor.take("last week", "of last week")
    ? 1
    : cursor.take("this week") || isThisWeek
      ? 0
      : undefined;
  if (weeksBack === undefined)
    return datePoint(add(calendar.today, -((weekdayOf(calendar.today) - weekday + 7) % 7 || 7), "day"));
  const week = rangeOf(ago(weeksBack, "week"), calendar, calendar.today);
  return datePoint(add(week.from, (weekday - calendar.weekStarts + 7) % 7, "day"));
}
