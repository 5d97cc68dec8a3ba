import type { Cursor } from "../../lib/text/tokens.ts";
import { MONTHS, type Unit, WEEKDAYS } from "./days.ts";

/** The small pieces that date phrases are made of. Each steps over its piece, or finds nothing and stays put. */

export const UNIT_WORDS = new Map<string, Unit>(
  (["day", "week", "month", "quarter", "year"] as const).flatMap((unit) => [
    [unit, unit],
    [`${unit}s`, unit],
  ]),
);

/** What stands between the ends of a range. */
export const TO = [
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

const abbreviates = (word: string, name: string, lengths: number[]): boolean =>
  word === name || (lengths.includes(word.length) && name.startsWith(word));

export function readMonth(cursor: Cursor): number | undefined {
  return cursor.read(({ text }) => {
    const index = MONTHS.findIndex((name) => abbreviates(text, name, name.startsWith("sept") ? [3, 4] : [3]));
    return index + 1 || undefined;
  });
}

export function readWeekday(cursor: Cursor): number | undefined {
  return cursor.read(({ text }) => {
    const index = WEEKDAYS.findIndex((name) => abbreviates(text, name, name.startsWith("t") ? [3, 4, 5] : [3]));
    return index + 1 || undefined;
  });
}

export function readCount(cursor: Cursor): number | undefined {
  if (cursor.take("couple of", "couple")) return 2;
  return cursor.read(({ quantity }) =>
    quantity && !quantity.unit && Number.isInteger(quantity.value) && quantity.value > 0 && quantity.value < 2000
      ? quantity.value
      : undefined,
  );
}

export function readDayOfMonth(cursor: Cursor): number | undefined {
  return cursor.attempt(() => {
    cursor.take("the");
    const day = readOrdinal(cursor) ?? cursor.read(({ text }) => (/^\d\d?$/.test(text) ? Number(text) : undefined));
    return day && day <= 31 ? day : undefined;
  });
}

/** "3rd" or "third". */
export function readOrdinal(cursor: Cursor): number | undefined {
  return cursor.read(({ quantity }) =>
    quantity?.unit === "ordinal" && Number.isInteger(quantity.value) && quantity.value < 1000
      ? quantity.value
      : undefined,
  );
}

export const fullYear = (digits: string): number => (digits.length === 2 ? 2000 + Number(digits) : Number(digits));

export function readYearNumber(cursor: Cursor): number | undefined {
  const short = cursor.attempt(
    () => cursor.take("'", "’") && cursor.read(({ text }) => (/^\d\d$/.test(text) ? fullYear(text) : undefined)),
  );
  return short ?? cursor.read(({ text }) => (/^(20\d\d|199\d)$/.test(text) ? Number(text) : undefined));
}

export function readUnit(cursor: Cursor): { unit: Unit; fiscal: boolean } | undefined {
  return cursor.attempt(() => {
    cursor.take("full", "whole", "complete");
    const fiscal = cursor.take("fiscal", "financial", "fin", "fy");
    // Without one of these words, "the last half year" would mean six months.
    if ((fiscal || cursor.take("calendar")) && cursor.take("half", "halves")) return { unit: "half", fiscal };
    const unit = cursor.read(({ text }) => UNIT_WORDS.get(text)) ?? (fiscal ? "year" : undefined);
    return unit && { unit, fiscal };
  });
}

/** "FY26", "FY 2026", "financial year 2025/26": the year in which it ends. */
export function readFiscalYear(cursor: Cursor): number | undefined {
  return cursor.attempt(() => {
    const digits = (): string | undefined =>
      cursor.read(({ text }) => (/^((20)?\d\d|\d\d\/\d\d)$/.test(text) ? text.split("/").at(-1) : undefined));
    const first =
      cursor.read(({ text }) => /^fy((?:20)?\d\d)$/.exec(text)?.[1]) ??
      (cursor.take("fiscal year", "financial year", "fiscal", "fy") ? digits() : undefined);
    if (first === undefined) return undefined;
    const second = cursor.attempt(() => {
      const next = cursor.take("/", "-") ? digits() : undefined;
      return next !== undefined && fullYear(next) === fullYear(first) + 1 && next;
    });
    return fullYear(second ?? first);
  });
}
