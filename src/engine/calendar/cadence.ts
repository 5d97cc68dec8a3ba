import { Temporal } from "temporal-polyfill";
import { unique } from "../../lib/collections.ts";
import { capitalised, listOf } from "../../lib/text/english.ts";
import { WEEKDAYS } from "./days.ts";

/** When something repeats, by the client's clock. */
export interface Cadence {
  /** 1 for Monday. Empty for a monthly one. */
  weekdays: number[];
  dayOfMonth?: number;
  hour: number;
  minute: number;
}

export const EVERY_MORNING: Cadence = { weekdays: [1, 2, 3, 4, 5, 6, 7], hour: 9, minute: 0 };

// Each spelling matches in one way only, or a long list of days would take exponential time.
const DAY = "(?:(?:tue|thur)sday|(?:mon|tue|wed(?:nes)?|thur?|fri|sat(?:ur)?|sun)(?:day)?)s?";
const DAYS = `${DAY}(?:(?:,| and|, and| &) ${DAY})*`;
const TIME = String.raw`(?:at |@ ?)(?:noon|midday|\d\d?(?:[:.]\d\d)? ?(?:am|pm|o['’]?clock)?)|\d\d?(?:[:.]\d\d)? ?(?:am|pm)`;
const NTH = String.raw`(?:first|\d\d?(?:st|nd|rd|th))`;

/** Such as "every Monday at 9", "weekdays at 8:30am" or "on the 1st of every month". */
export const CADENCE = `(?:(?:${TIME}) )?(?:on the ${NTH} of (?:every|each|the) month|(?:every|each) (?:weekday|working day|day|morning|week|month|${DAYS})|daily|weekly|monthly|(?:on )?(?:weekdays|${DAY}(?<=s)(?:(?:,| and) ${DAY})*))(?: on (?:the ${NTH}|${DAYS}))?(?: (?:mornings?|afternoons?|evenings?))?(?:,? (?:${TIME}))?`;

const WHOLE_CADENCE = new RegExp(`^(?:${CADENCE})$`);
const ANY_TIME = new RegExp(TIME);
const EACH_DAY = new RegExp(`\\b${DAY}\\b`, "g");

/** Whether words are put like a schedule, whether or not their time and day exist. */
export const isWordedAsCadence = (words: string): boolean => WHOLE_CADENCE.test(words.toLowerCase().trim());

/** Undefined for words that are no schedule, or name a time or day that does not always exist. */
export function readCadence(words: string): Cadence | undefined {
  const text = words.toLowerCase().trim();
  if (!WHOLE_CADENCE.test(text)) return undefined;
  const time = ANY_TIME.exec(text)?.[0] ?? "";
  const isLate = /pm|afternoon|evening/.test(text);
  const [, hours = /noon|midday/.test(time) ? "12" : /evening/.test(text) ? "6" : isLate ? "2" : "9", minutes = "0"] =
    /(\d\d?)(?:[:.](\d\d))?/.exec(time) ?? [];
  const given = Number(hours);
  // Nobody wants a report at three in the morning unless they say so.
  const isAfternoon = isLate || (given >= 1 && given <= 6 && !/am|morning/.test(text) && !hours.startsWith("0"));
  const clock = {
    hour: given === 12 && /am/.test(time) ? 0 : isAfternoon && given < 12 ? given + 12 : given,
    minute: Number(minutes),
  };
  if (clock.hour > 23 || clock.minute > 59) return undefined;
  if (/month/.test(text)) {
    const dayOfMonth = Number(/(\d\d?)(?:st|nd|rd|th)/.exec(text)?.[1] ?? 1);
    return dayOfMonth >= 1 && dayOfMonth <= 28 && !text.match(EACH_DAY)
      ? { weekdays: [], dayOfMonth, ...clock }
      : undefined;
  }
  const named = [...text.matchAll(EACH_DAY)].map(
    ([day]) => WEEKDAYS.findIndex((name) => name.startsWith(day.slice(0, 3))) + 1,
  );
  const weekdays =
    named.length > 0
      ? unique(named).sort()
      : /weekday|working/.test(text)
        ? [1, 2, 3, 4, 5]
        : /week/.test(text)
          ? [1]
          : EVERY_MORNING.weekdays;
  return { weekdays, ...clock };
}

/** The first time after `after`. A time that a clock change skips falls an hour later, and one that it repeats happens once. */
export function nextAfter(after: Date, { weekdays, dayOfMonth, hour, minute }: Cadence, timeZone: string): Date {
  let day = Temporal.Instant.fromEpochMilliseconds(after.getTime()).toZonedDateTimeISO(timeZone).toPlainDate();
  for (; ; day = day.add({ days: 1 })) {
    if (day.day !== dayOfMonth && !weekdays.includes(day.dayOfWeek)) continue;
    const at = day.toPlainDateTime({ hour, minute }).toZonedDateTime(timeZone).epochMilliseconds;
    if (at > after.getTime()) return new Date(at);
  }
}

export function describeCadence({ weekdays, dayOfMonth, hour, minute }: Cadence, timeZone: string): string {
  const names =
    { "1234567": "day", "12345": "weekday" }[weekdays.join("")] ??
    listOf(weekdays.map((day) => capitalised(WEEKDAYS[day - 1] ?? "")));
  const time = [hour, minute].map((part) => String(part).padStart(2, "0")).join(":");
  return `${dayOfMonth ? `on day ${dayOfMonth} of every month` : `every ${names}`} at ${time} (${timeZone})`;
}

/** In words that `readCadence` reads back. */
export function writeCadence({ weekdays, dayOfMonth, hour, minute }: Cadence): string {
  const time = `${hour % 12 || 12}${minute ? `:${String(minute).padStart(2, "0")}` : ""}${hour < 12 ? "am" : "pm"}`;
  const suffix = { one: "st", two: "nd", few: "rd" }[
    new Intl.PluralRules("en", { type: "ordinal" }).select(dayOfMonth ?? 1) as string
  ];
  if (dayOfMonth) return `on the ${dayOfMonth}${suffix ?? "th"} of every month at ${time}`;
  const days =
    { "1234567": "day", "12345": "weekday" }[weekdays.join("")] ??
    listOf(weekdays.map((day) => capitalised(WEEKDAYS[day - 1] ?? "")));
  return `every ${days} at ${time}`;
}
