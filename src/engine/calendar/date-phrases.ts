import type { Cursor, Token } from "../../lib/text/tokens.ts";
import { add, type Calendar, monthOf, yearOf } from "./days.ts";
import { type Point, withWeekday } from "./period.ts";
import { fullYear, readDayOfMonth, readMonth, readWeekday, TO } from "./phrase-parts.ts";
import { readCalendarYear } from "./relative-phrases.ts";

/** One date, in figures or words, with any weekday that is given beside it. */
export function readDate(cursor: Cursor, calendar: Calendar): Point | undefined {
  const before = readWeekday(cursor);
  if (before) cursor.take(",", "(");
  const isBracketed = before && cursor.previous?.text === "(";
  const point = readNumericDate(cursor, calendar) ?? readSpeltDate(cursor, calendar) ?? readLoneDay(cursor, calendar);
  if (point && isBracketed) cursor.take(")");
  if (point?.kind !== "date") return before ? undefined : point;
  return withWeekday(point, before ?? readWeekdayAfter(cursor, calendar), calendar);
}

/** The end of "3 October (Saturday)", unless that weekday starts a date or a range of its own. */
function readWeekdayAfter(cursor: Cursor, calendar: Calendar): number | undefined {
  return cursor.attempt(() => {
    const isBracketed = cursor.take("(");
    if (!isBracketed) cursor.take(",");
    cursor.take("a");
    const weekday = readWeekday(cursor);
    if (!weekday) return undefined;
    if (isBracketed) return cursor.take(")") && weekday;
    const startsAnother =
      cursor.sees(() => cursor.take("last week", "this week")) ||
      cursor.sees(() => cursor.take(...TO) && readWeekday(cursor)) ||
      cursor.sees(() => readNumericDate(cursor, calendar) ?? readSpeltDate(cursor, calendar));
    return !startsAnother && weekday;
  });
}

function readNumericDate(cursor: Cursor, calendar: Calendar): Point | undefined {
  return cursor.read((token): Point | undefined => {
    if (token.kind !== "date") return undefined;
    const [a = "", b = "", c] = token.text.split(/[-/.]/);
    if (a.length === 4 && c === undefined) {
      return Number(b) >= 1 && Number(b) <= 12
        ? { kind: "named", unit: "month", index: Number(b), year: Number(a), fiscal: false }
        : undefined;
    }
    const [day, month] = isDayFirst(token, cursor, calendar) ? [a, b] : [b, a];
    const [year, ...monthAndDay] = a.length === 4 ? [a, b, c] : [c, month, day];
    if (year !== undefined && !/^(\d\d|20\d\d|199\d)$/.test(year)) return undefined;
    return {
      kind: "date",
      year: year === undefined ? null : fullYear(year),
      month: Number(monthAndDay[0]),
      day: Number(monthAndDay[1]),
    };
  });
}

/** A date that can be read only one way is read that way, and so are those near it: "1/10 to 25/10" is all October. */
function isDayFirst(token: Token, cursor: Cursor, calendar: Calendar): boolean {
  const own = onlyOrderOf(token, calendar);
  if (own !== undefined) return own;
  const near = cursor.tokens.slice(Math.max(0, cursor.at - NEAR), cursor.at + NEAR);
  const orders = new Set(near.flatMap((other) => onlyOrderOf(other, calendar) ?? []));
  return orders.size === 1 ? orders.has(true) : calendar.dayFirst;
}

const NEAR = 50;

/** True if it can only be day first, and false if only month first. */
function onlyOrderOf({ kind, text }: Token, { dayFirst, today }: Calendar): boolean | undefined {
  if (kind !== "date" || text === "24/7") return undefined;
  const [a = 0, b = 0, year] = text.split(/[-/.]/).map(Number);
  if (Math.min(a, b) > 12 || Math.max(a, b) <= 12 || Math.max(a, b) > 31) return undefined;
  // Where the day comes first, 10/25 may be October 2025.
  const yearsAgo = yearOf(today) - 2000 - b;
  if (dayFirst && year === undefined && yearsAgo >= 0 && yearsAgo <= 5) return undefined;
  return a > 12;
}

function readSpeltDate(cursor: Cursor, calendar: Calendar): Point | undefined {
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
      // In "October third best" the ordinal belongs to what follows.
      const isOther = cursor.previous?.kind === "word" && !endsHere(cursor);
      return day && month && !isOther && !numbersAnItem(cursor) ? { day, month } : undefined;
    });
  return found && { kind: "date", ...found, year: readCalendarYear(cursor, calendar) };
}

/** Whether the number just read is the "2" of "1. Spend in October 2. Leads". */
function numbersAnItem({ tokens, at, previous }: Cursor): boolean {
  const mark = tokens[at]?.text ?? "";
  if (!/^[.)]$/.test(mark) || tokens[at + 1]?.kind !== "word" || !/^[2-9]$/.test(previous?.text ?? "")) return false;
  const earlier = String(Number(previous?.text) - 1);
  return tokens.slice(0, at).some(({ text }, i) => text === earlier && tokens[i + 1]?.text === mark);
}

/** Whether what comes next leaves an ordinal free to be a day. */
function endsHere({ token }: Cursor): boolean {
  const mayFollow = /^(to|until|through|and|vs|versus|compared|for|by|on|in|last|this|please|pls)$/;
  return token?.kind !== "word" || mayFollow.test(token.text);
}

/** "The 3rd", which is the latest one. After a weekday, "the" may be left out. */
function readLoneDay(cursor: Cursor, { today }: Calendar): Point | undefined {
  const hasWeekday = cursor.previous?.kind === "word" && cursor.sees(() => readWeekday(cursor), -1);
  const isOrdinal = (cursor.take("the") || hasWeekday) && cursor.token?.quantity?.unit === "ordinal";
  // "The second" alone is more often a row than a day.
  const isPlain = cursor.token?.kind === "number" || hasWeekday || cursor.sees(() => cursor.take(...BEFORE_DAY), -2);
  const day = isOrdinal && isPlain ? readDayOfMonth(cursor) : undefined;
  if (!day || !endsHere(cursor) || cursor.sees(() => cursor.take("last", "this"))) return undefined;
  const month = day <= Number(today.slice(8)) ? today : add(today, -1, "month");
  return { kind: "date", year: yearOf(month), month: monthOf(month), day };
}

const BEFORE_DAY = ["on", "since", "before", "after", "until", "till"];
