import { type Day, endsMonth, monthOf, monthsBetween, type Range, startsMonth, yearOf } from "../calendar/days.ts";
import type { Grain } from "../plan/plan.ts";

export type NumberFormat = "currency" | "number" | "percent" | "multiple" | "change";

export interface Locale {
  locale: string;
  currency: string;
}

/** ISO 4217's code for none, which a draft has when nothing says what its amounts are in. */
export const NO_CURRENCY = "XXX";

const NO_VALUE = "no value";

// Building an Intl formatter takes far longer than using one.
const numberFormats = new Map<string, Intl.NumberFormat>();
const dateFormats = new Map<string, Intl.DateTimeFormat>();

function cached<T>(cache: Map<string, T>, key: string, build: () => T): T {
  const found = cache.get(key) ?? build();
  cache.set(key, found);
  return found;
}

export function formatNumber(value: number | null, format: NumberFormat, { locale, currency }: Locale): string {
  if (value === null) return NO_VALUE;
  const isTiny = value !== 0 && Math.abs(value) < (format === "percent" ? 0.001 : 0.1);
  const digits = isTiny ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 2 };
  const options: Record<NumberFormat, Intl.NumberFormatOptions> = {
    currency: {
      ...(currency === NO_CURRENCY
        ? { minimumFractionDigits: 2, maximumFractionDigits: 2 }
        : { style: "currency", currency }),
      ...(isTiny && { minimumFractionDigits: 2, maximumFractionDigits: 4 }),
    },
    number: digits,
    percent: { style: "percent", ...digits, ...(!isTiny && { minimumFractionDigits: 2 }) },
    multiple: { ...digits, ...(!isTiny && { minimumFractionDigits: 2 }) },
    change: { style: "percent", minimumFractionDigits: 1, maximumFractionDigits: 1, signDisplay: "exceptZero" },
  };
  const key = `${locale} ${currency} ${format} ${isTiny}`;
  const text = cached(numberFormats, key, () => new Intl.NumberFormat(locale, options[format])).format(value);
  return format === "multiple" ? `${text}×` : text;
}

function dateFormat(locale: string, options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat {
  return cached(
    dateFormats,
    locale + JSON.stringify(options),
    () => new Intl.DateTimeFormat(locale, { ...options, timeZone: "UTC", calendar: "gregory" }),
  );
}

const DAY = { day: "numeric", month: "short", year: "numeric" } as const;

export function formatDay(day: Day, locale: string): string {
  return dateFormat(locale, DAY).format(new Date(day));
}

export function formatRange({ from, to }: Range, locale: string): string {
  return dateFormat(locale, DAY).formatRange(new Date(from), new Date(to)).replace(/\s/g, " ");
}

/** A period as it reads after a verb: "in October 2026", "on 17 Nov 2026", "during 9 – 15 Nov 2026". */
export function formatWhen(range: Range, locale: string): string {
  if (range.from === range.to) return `on ${formatDay(range.from, locale)}`;
  const months = startsMonth(range.from) && endsMonth(range.to) ? monthsBetween(range.from, range.to) + 1 : 0;
  const grain = ({ 1: "month", 12: "year" } as const)[months];
  const isAligned = grain && (monthOf(range.from) - 1) % months === 0;
  return isAligned ? `in ${formatBucket(range.from, grain, locale)}` : `during ${formatRange(range, locale)}`;
}

export function formatBucket(first: Day, grain: Grain, locale: string): string {
  if (grain === "year") return String(yearOf(first));
  if (grain === "quarter") return `Q${Math.ceil(monthOf(first) / 3)} ${yearOf(first)}`;
  if (grain === "month") return dateFormat(locale, { month: "long", year: "numeric" }).format(new Date(first));
  return grain === "week" ? `week of ${formatDay(first, locale)}` : formatDay(first, locale);
}

/** What running the bot costs is always in US dollars, whatever the client's currency. */
export function formatCost(usd: number): string {
  const cents = usd * 100;
  return usd >= 1 ? `${usd.toFixed(2)} USD` : `${Number(cents.toPrecision(2))} US ${cents === 1 ? "cent" : "cents"}`;
}
