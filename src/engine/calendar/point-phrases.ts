import type { Cursor } from "../../lib/text/tokens.ts";
import { readDate } from "./date-phrases.ts";
import { add, type Calendar, type Unit, unitAround, yearOf } from "./days.ts";
import { readOccasionName } from "./occasions.ts";
import { type Point, rangeOf } from "./period.ts";
import { fullYear, readFiscalYear, readMonth, readOrdinal, readYearNumber } from "./phrase-parts.ts";
import { readCalendarYear, readRelative, readYearSuffix } from "./relative-phrases.ts";
import { readNamedWeekday, readWeekNumber } from "./week-phrases.ts";

export { ago } from "./relative-phrases.ts";

/** One day, calendar unit or occasion: "3 October", "last month", "fiscal Q2", "week 45", "Black Friday". */
export function readPoint(cursor: Cursor, calendar: Calendar): Point | undefined {
  for (const reader of [
    readOccasion,
    readDate,
    readWeekNumber,
    readPartOfYear,
    readYear,
    readNamedMonth,
    readNamedWeekday,
    readRelative,
  ]) {
    const point = cursor.attempt(() => reader(cursor, calendar));
    if (point) return point;
  }
  return undefined;
}

/** "Black Friday", "Easter Monday 2025", "last year's summer sale". */
export function readOccasion(cursor: Cursor, calendar: Calendar): Point | undefined {
  const isEnd = /^(since|before|after|until|till|to)$/.test(cursor.previous?.text ?? "");
  const named = (): string | undefined => readOccasionName(cursor, calendar);
  const plain = named();
  const yearBefore = plain ? undefined : readYearBefore(cursor, calendar);
  const name = plain ?? named() ?? (isEnd ? cursor.read(({ text }) => SEASONS.get(text)) : undefined);
  // "Memorial Day weekend" is more than the day.
  if (!name || cursor.sees(() => cursor.take("weekend", "long weekend", "week", "season"))) return undefined;
  return { kind: "occasion", name, year: yearBefore ?? readCalendarYear(cursor, calendar) };
}

/** Alone these are seasons with no set dates. At the end of a range they are days. */
const SEASONS = new Map([
  ["christmas", "christmas_day"],
  ["xmas", "christmas_day"],
  ["easter", "easter_sunday"],
]);

function readYearBefore(cursor: Cursor, { today }: Calendar): number | undefined {
  if (cursor.take("last year", "last years")) return yearOf(today) - 1;
  if (cursor.take("this year", "this years") || (!cursor.take("last", "this past") && cursor.take("this")))
    return yearOf(today);
  return readYearNumber(cursor);
}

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
    index = readOrdinal(cursor) ?? 0;
    fiscal = cursor.take("fiscal", "financial") || fiscal;
    if (index === 0 || index > 4) return undefined;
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
  if (!year) return undefined;
  const fiscal =
    fiscalYear !== undefined || (!cursor.take("calendar year") && cursor.take("financial year", "fiscal year"));
  return { kind: "named", unit: "year", index: 1, year, fiscal };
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
