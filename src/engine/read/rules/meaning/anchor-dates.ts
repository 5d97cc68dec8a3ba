import { add, type Calendar, lengthOf, monthOf, weekdayOf, yearOf } from "../../../calendar/days.ts";
import { datePoint, type Period, rangeOf, resolvePeriod } from "../../../calendar/period.ts";
import type { ElementOf } from "../elements.ts";
import type { ParsedQuestion } from "./question.ts";

/** A date phrase that leaves out its year, month or week takes it from the phrase beside it, or from the thread. */

export type PartOfYear = Extract<Period, { year: number | null }>;
type Phrase = ElementOf<"period">;

export const isPartOfYear = (period: Period | null | undefined): period is PartOfYear =>
  Boolean(period && "year" in period && !(period.kind === "named" && period.unit === "year"));

function yearNamedBy(period: Period, calendar: Calendar): number | undefined {
  const isYear = (period.kind === "named" || period.kind === "ago") && period.unit === "year" && !period.fiscal;
  return isYear ? yearOf(rangeOf(period, calendar, calendar.today).from) : undefined;
}

/** "October 2025 vs 2026" is two Octobers, and "September and October 2025" are both in 2025. */
export function anchorTogether(phrases: Phrase[], question: ParsedQuestion): Phrase[] {
  const { calendar } = question.context;
  const parts = phrases.flatMap(({ period }) => (isPartOfYear(period) ? [period] : []));
  const years = phrases.filter(({ period }) => yearNamedBy(period, calendar) !== undefined);
  const [part] = parts;
  if (part && parts.length === 1 && years.length > 0 && years.length === phrases.length - 1) {
    const inYear = (phrase: Phrase): Phrase =>
      years.includes(phrase)
        ? { ...phrase, period: { ...part, year: yearNamedBy(phrase.period, calendar) ?? null } }
        : phrase;
    if (part.year === null && (years.length > 1 || !question.has("versus", "compare", "change")))
      return years.map(inYear);
    if (part.year !== null || years[0]?.period.kind === "named") return phrases.map(inYear);
  }

  const dated = parts.find((one) => one.kind === "named" && (one.year !== null || one.fiscal));
  return phrases.map((phrase) => {
    const { period } = phrase;
    if (dated?.kind !== "named" || period.kind !== "named" || period.year !== null || period.unit !== dated.unit)
      return phrase;
    // In "October vs September and October 2025" the year is there to set one month apart.
    if (parts.length > 2 && question.has("versus", "compare")) return phrase;
    // "January vs December 2025" crosses New Year, and "October vs October 2025" names this October.
    const isLater = parts.indexOf(period) > parts.indexOf(dated);
    const sharesYear = isLater
      ? period.index !== dated.index
      : period.index < dated.index && dated.index - period.index < 9;
    return sharesYear ? { ...phrase, period: { ...period, year: dated.year, fiscal: dated.fiscal } } : phrase;
  });
}

/** After "March 2025", "and April?" stays in 2025. After "last week", "and Tuesday?" stays in that week. */
export function anchorToThread({ period, words }: Phrase, question: ParsedQuestion): Period {
  const { calendar } = question.context;
  const before = question.previous?.period;
  if (!before || before.kind === "all_time") return period;
  const year = yearNamedBy(period, calendar);
  if (year !== undefined && isPartOfYear(before) && !question.has("versus", "compare")) {
    if (question.all("again").some((again) => /same/i.test(question.textOf(again)))) return { ...before, year };
    // After October, "and last year?" may be last October.
    if (period.kind === "ago") question.doubts.raise();
  }
  if (!isPartOfYear(period)) return period;

  const dates = resolvePeriod(before, calendar);
  if (period.kind === "date" && /^the \d+\w\w$/.test(words) && dates.from.slice(0, 7) === dates.to.slice(0, 7))
    return { ...period, year: yearOf(dates.from), month: monthOf(dates.from) };
  if (period.kind === "date" && /^[a-z]+$/.test(words) && lengthOf(dates) <= 7 && lengthOf(dates) > 1) {
    const weekday = weekdayOf(rangeOf(period, calendar, calendar.today).from);
    return datePoint(add(dates.from, (weekday - weekdayOf(dates.from) + 7) % 7, "day"));
  }
  if (!isPartOfYear(before) || period.year !== null) return period;
  if (period.kind === "named" && before.kind === "named" && period.unit === before.unit && !words.includes("calendar"))
    return {
      ...period,
      year: period.fiscal && !before.fiscal ? null : before.year,
      fiscal: period.fiscal || before.fiscal,
    };
  const isFiscal = (one: PartOfYear): boolean => one.kind === "named" && one.fiscal;
  return isFiscal(before) || isFiscal(period) ? period : { ...period, year: before.year };
}
