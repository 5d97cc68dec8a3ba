import { add, type Calendar, lengthOf, monthOf, weekdayOf, yearOf } from "../../../calendar/days.ts";
import { datePoint, type Period, type Point, rangeOf, resolvePeriod } from "../../../calendar/period.ts";
import type { SpanOf } from "../../lexicon/spans.ts";
import type { Draft } from "./sentence.ts";

/** A date phrase that leaves out its year, month or week takes it from the phrase beside it, or from the thread. */

type PartOfYear = Exclude<Point, { kind: "ago" }>;

const isPartOfYear = (period: Period | null | undefined): period is PartOfYear =>
  period?.kind === "date" || (period?.kind === "named" && period.unit !== "year");

function yearNamedBy(period: Period, calendar: Calendar): number | undefined {
  const isYear = (period.kind === "named" || period.kind === "ago") && period.unit === "year" && !period.fiscal;
  return isYear ? yearOf(rangeOf(period, calendar, calendar.today).from) : undefined;
}

/** "October 2025 vs 2026" is two Octobers, and "September and October 2025" are both in 2025. */
export function anchorTogether(spans: SpanOf<"period">[], { calendar, sentence }: Draft): SpanOf<"period">[] {
  const parts = spans.flatMap(({ period }) => (isPartOfYear(period) ? [period] : []));
  const [part] = parts;
  const years = spans.filter(({ period }) => yearNamedBy(period, calendar) !== undefined);
  if (part && parts.length === 1 && years.length > 0 && years.length === spans.length - 1) {
    const inYear = (span: SpanOf<"period">): SpanOf<"period"> =>
      Object.assign(span, {
        period: years.includes(span) ? { ...part, year: yearNamedBy(span.period, calendar) ?? null } : span.period,
      });
    const isContrast = sentence.has("versus", "compare", "change");
    if (part.year === null && (years.length > 1 || !isContrast)) return years.map(inYear);
    if (part.year !== null || years[0]?.period.kind === "named") return spans.map(inYear);
  }
  const dated = parts.find((one) => one.kind === "named" && (one.year !== null || one.fiscal));
  for (const span of spans) {
    const { period } = span;
    if (dated?.kind !== "named" || period.kind !== "named" || period.year !== null || period.unit !== dated.unit)
      continue;
    const isLater = parts.indexOf(period) > parts.indexOf(dated);
    // "January vs December 2025" crosses New Year, and "October vs October 2025" names this October.
    const sharesYear = isLater
      ? period.index !== dated.index
      : period.index < dated.index && dated.index - period.index < 9;
    if (sharesYear) span.period = { ...period, year: dated.year, fiscal: dated.fiscal };
  }
  return spans;
}

/** After "March 2025", "and April?" stays in 2025. After "last week", "and Tuesday?" stays in that week. */
export function anchorToThread(span: SpanOf<"period">, { previous, plan, calendar, sentence }: Draft): Period {
  const { period, words } = span;
  const before = previous?.period;
  if (!before || before.kind === "all_time") return period;
  const year = yearNamedBy(period, calendar);
  if (
    year !== undefined &&
    isPartOfYear(before) &&
    !sentence.has("versus", "compare") &&
    (sentence.says(/\bsame\b/) || (period.kind === "named" && previous.comparison?.kind === "period"))
  ) {
    const baseline = previous.comparison?.kind === "period" ? previous.comparison.period : undefined;
    if (isPartOfYear(baseline) && baseline.year === before.year)
      plan.comparison = { kind: "period", period: { ...baseline, year } };
    return { ...before, year };
  }
  if (!isPartOfYear(period)) return period;
  const dates = resolvePeriod(before, calendar);
  if (period.kind === "date" && /^the \d+\w\w$/.test(words) && dates.from.slice(0, 7) === dates.to.slice(0, 7)) {
    return { ...period, year: yearOf(dates.from), month: monthOf(dates.from) };
  }
  if (period.kind === "date" && /^[a-z]+$/.test(words) && lengthOf(dates) <= 7 && lengthOf(dates) > 1) {
    const weekday = weekdayOf(rangeOf(period, calendar, calendar.today).from);
    return datePoint(add(dates.from, (weekday - weekdayOf(dates.from) + 7) % 7, "day"));
  }
  if (!isPartOfYear(before) || period.year !== null) return period;
  const inherits =
    period.kind === "named" && before.kind === "named" && period.unit === before.unit && !words.includes("calendar");
  const isFiscal = (one: PartOfYear): boolean => one.kind === "named" && one.fiscal;
  if (inherits)
    return {
      ...period,
      year: period.fiscal && !before.fiscal ? null : before.year,
      fiscal: period.fiscal || before.fiscal,
    };
  return isFiscal(before) || isFiscal(period) ? period : { ...period, year: before.year };
}
