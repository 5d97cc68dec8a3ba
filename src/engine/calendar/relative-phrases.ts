import type { Cursor } from "../../lib/text/tokens.ts";
import { type Calendar, type Unit, yearOf } from "./days.ts";
import { type Point, rangeOf } from "./period.ts";
import { readCount, readFiscalYear, readUnit, readYearNumber } from "./phrase-parts.ts";

export const ago = (count: number, unit: Unit, fiscal = false): Point => ({ kind: "ago", unit, count, fiscal });

const TO_DATE = new Map<string, Point>([
  ["wtd", ago(0, "week")],
  ["mtd", ago(0, "month")],
  ["qtd", ago(0, "quarter")],
  ["ytd", ago(0, "year")],
  ["fytd", ago(0, "year", true)],
]);

/** The year that may follow a month, day or quarter. */
export function readYearSuffix(cursor: Cursor, calendar: Calendar): { year: number; fiscal: boolean } | undefined {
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

/** "Yesterday", "last month", "3 weeks ago", "MTD". */
export function readRelative(cursor: Cursor): Point | undefined {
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
