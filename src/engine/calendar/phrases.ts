import { Cursor, tokenise } from "../../lib/text/tokens.ts";
import { add, type Calendar, type Unit, unitAround, weekdayOf } from "./days.ts";
import { readHalfOfPeriod, readPartOfPeriod, readStretchBeside, readWhole } from "./part-phrases.ts";
import { datePoint, fixedPeriod, isInDoubt, type Period, rangeOf } from "./period.ts";
import { readCount, readUnit } from "./phrase-parts.ts";
import { readPoint } from "./point-phrases.ts";
import { readDaysOfMonth, readFromThenOn, readRange, readSince, readUntil, readUntilEnd } from "./range-phrases.ts";
import { ago } from "./relative-phrases.ts";
import { readIsoWeeks, readWeekdays, readWeekNumbers } from "./week-phrases.ts";

/** A period given relative to another: "the week before", "same period last year". No unit means its own length. */
export interface Earlier {
  count: number;
  unit?: Unit;
  /** "A year earlier" moves the period. "The previous 7 days" must also be its length. */
  isShift: boolean;
}

/** A whole phrase, such as a contract's default period or a model's. Undefined unless every word is part of it. */
export function readPeriodPhrase(phrase: string, calendar: Calendar): Period | undefined {
  // ISO 8601 writes a range with a slash, and programmers with dots.
  const tokens = tokenise(phrase.replace(/(?<=\d{4}-\d\d-\d\d) ?(?:\/|\.{2,3}) ?(?=\d{4}-)/, " to "));
  if (tokens.at(-1)?.text === ".") tokens.pop();
  const lead = new Cursor(tokens, 0);
  do {
    for (const reader of [readPeriod, readAlone]) {
      const cursor = new Cursor(tokens, lead.at);
      const period = reader(cursor, calendar);
      if (!period || cursor.token) continue;
      const isStart = tokens[0]?.text === "from" && period.kind === "date" && tokens.some((one) => /\d/.test(one.text));
      return isStart ? { kind: "between", from: period, to: null } : period;
    }
  } while (lead.take("in", "for", "from", "on", "during", "over", "across", "throughout", "all of", "whole of", "the"));
  return undefined;
}

/** What is a period when it stands alone, though in a question it may be a comparison or a deadline. */
function readAlone(cursor: Cursor, calendar: Calendar): Period | undefined {
  if (cursor.take("all available data", "all data", "all history", "everything")) return { kind: "all_time" };
  if (cursor.take("through", "thru", "up to")) return readUntilEnd(cursor, calendar, true);
  const isStart = cursor.take("start of", "beginning of");
  if (isStart || cursor.take("end of")) {
    const point = readWhole(cursor, calendar);
    const whole = point && !isInDoubt(point) ? rangeOf(point, calendar, calendar.today) : undefined;
    return whole && datePoint(isStart ? whole.from : whole.to);
  }
  const isPrevious = cursor.take("previous", "prior", "preceding");
  if (!isPrevious) cursor.take("rolling", "latest");
  const count = readCount(cursor);
  const found = readUnit(cursor);
  if (found && count) return { kind: "last", count, unit: found.unit, fiscal: found.fiscal };
  return found && isPrevious ? ago(1, found.unit, found.fiscal) : undefined;
}

export function readPeriod(cursor: Cursor, calendar: Calendar): Period | undefined {
  for (const reader of [
    readAllTime,
    readHalfOfPeriod,
    readPartOfPeriod,
    readStretchBeside,
    readLastSeveral,
    readWeekend,
    readWeekOf,
    readIsoWeeks,
    readWeekNumbers,
    readWeekdays,
    readDaysOfMonth,
    readSince,
    readUntil,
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
  if (point?.kind !== "date" && point?.kind !== "occasion") return undefined;
  if (isInDoubt(point)) return point;
  const day = rangeOf(point, calendar, calendar.today).from;
  const from = starts ? day : ends ? add(day, -6, "day") : unitAround(day, "week", calendar).from;
  const to = add(from, 6, "day");
  return { kind: "between", from: datePoint(from), to: to < calendar.today ? datePoint(to) : null };
}
