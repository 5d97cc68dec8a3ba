import { dayOf, MONTHS } from "../../../calendar/days.ts";

const TIME = String.raw`(?:(?:T|,? +)(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d(?:\.\d+)?))? ?(?<half>[ap]m)? ?(?<zone>Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?)?`;
const WEEKDAY = String.raw`(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?`;
const SPELLINGS = [
  String.raw`(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)`,
  String.raw`(?<first>\d\d?)[-/.](?<next>\d\d?)[-/.](?<year>\d{4}|\d\d)`,
  String.raw`(?<day>\d\d?)(?:st|nd|rd|th|\.)?[- /]?(?<name>[a-z]{3,9})\.?,?[- /]?(?<year>\d{4}|\d\d)`,
  String.raw`(?<name>[a-z]{3,9})\.?[- ](?<day>\d\d?)(?:st|nd|rd|th)?,?[- ](?<year>\d{4})`,
].map((date) => new RegExp(`^${WEEKDAY}${date}${TIME}$`, "i"));

export interface ReadDate {
  /** ISO 8601. A time with no zone is UTC, as it is to BigQuery. */
  text: string;
  hasTime: boolean;
  hasZone?: boolean;
}

export function readDate(cell: string, dayFirst: boolean): ReadDate | undefined {
  const spaced = cell.replace(/\s/g, " ");
  const parts = SPELLINGS.reduce<Record<string, string | undefined> | undefined>(
    (found, spelling) => found ?? spelling.exec(spaced)?.groups,
    undefined,
  );
  if (!parts) return undefined;
  const { year = "", name, first, next, hour, minute, second = "00", half, zone } = parts;
  const month = name
    ? MONTHS.findIndex((full) => full.startsWith(name.toLowerCase())) + 1
    : Number(parts.month ?? (dayFirst ? next : first));
  const day = dayOf(
    Number(year) + (year.length === 2 ? 2000 : 0),
    month,
    Number(parts.day ?? (dayFirst ? first : next)),
  );
  if (!day || hour === undefined) return day ? { text: day, hasTime: false } : undefined;
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : Number(hour);
  if (hours > 23 || Number(minute) > 59) return undefined;
  if (!zone && hours + Number(minute) + Number(second) === 0) return { text: day, hasTime: false };
  return {
    text: `${day} ${hours}:${minute}:${second}${zone && /\d/.test(zone) ? zone : "Z"}`,
    hasTime: true,
    hasZone: zone !== undefined,
  };
}

/** The first day of a month written as "Jan 2026", "2026-01" or "01/2026". */
export function readMonth(cell: string): string | undefined {
  if (/^\d{4}-\d\d$/.test(cell)) return readDate(`${cell}-01`, true)?.text;
  if (/^\d\d?\/\d{4}$/.test(cell)) return readDate(`1/${cell}`, true)?.text;
  return /^[a-z]{3,9}\.?,?[- ]\d{4}$/i.test(cell) ? readDate(`1 ${cell}`, true)?.text : undefined;
}

/** A spreadsheet's count of days since 1900, which is what a date column shows once its format is lost. */
export function readSerial(cell: string): string | undefined {
  return /^[345]\d{4}$/.test(cell)
    ? new Date(Date.UTC(1899, 11, 30 + Number(cell))).toISOString().slice(0, 10)
    : undefined;
}
