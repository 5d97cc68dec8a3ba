import { unique } from "../../lib/collections.ts";
import { AskBack } from "../../lib/outcomes.ts";
import { counted, listOf, midSentence } from "../../lib/text/english.ts";
import { add, type Day, earliest, latest, overlaps, type Range, spanOf } from "../calendar/days.ts";
import { formatDay, formatRange } from "../calendar/format.ts";
import type { Metric, Source } from "../contract/contract.ts";
import { isAdditive } from "../contract/formula.ts";
import type { Catalogue, Coverage } from "../warehouse/catalogue/catalogue.ts";
import type { ClientContext } from "./client-context.ts";

export function extentOf(sources: Source[], catalogue: Catalogue): Range | undefined {
  return spanOf(sources.flatMap((source) => catalogue.coverageOf(source.name) ?? []));
}

/** Sources that stop before the period does, and have not been retired. */
export function behind(
  sources: Source[],
  period: Range,
  { catalogue, calendar }: ClientContext,
): (Coverage & { source: Source })[] {
  return unique(sources).flatMap((source) => {
    const coverage = catalogue.coverageOf(source.name);
    const isRetired = source.ended !== undefined && source.ended <= calendar.today;
    return coverage && !isRetired && coverage.lastDay < period.to ? [{ ...coverage, source }] : [];
  });
}

export function noData(
  metric: Metric,
  period: Range,
  sources: Source[],
  { contract, catalogue }: ClientContext,
): AskBack {
  const holdings = unique(sources).map((source) => {
    const coverage = catalogue.coverageOf(source.name);
    if (!coverage) return `${source.label} has no rows`;
    return `${source.label} covers ${formatDay(coverage.from, contract.locale)} to ${formatDay(coverage.lastDay, contract.locale)}`;
  });
  const text = `There is no data for ${midSentence(metric.label)} covering ${formatRange(period, contract.locale)}. ${listOf(holdings)}.`;
  return new AskBack("no_data", text);
}

/** The first day on which every measure of a metric has some data. */
export function firstDayOf(metric: Metric, bearing: Map<string, Source[]>, catalogue: Catalogue): Day | undefined {
  const starts = [...bearing.values()].flatMap((sources) => extentOf(sources, catalogue)?.from ?? []);
  if (starts.length === 0) return undefined;
  return isAdditive(metric.expression) ? earliest(starts) : latest(starts);
}

/**
 * The days of `period` that a metric can be given for. A plain sum takes whatever there is.
 * Anything that divides or compares (`strict`) takes only days that all its sources have loaded.
 */
export function usableDays(
  metric: Metric,
  bearing: Map<string, Source[]>,
  period: Range,
  strict: boolean,
  context: ClientContext,
): Range {
  const { catalogue } = context;
  const sources = [...bearing.values()].flat();
  const hasData = (some: Source[]): boolean =>
    some.some((source) => {
      const coverage = catalogue.coverageOf(source.name);
      return coverage ? overlaps(coverage, period) : !source.date && catalogue.hasRows(source.name);
    });
  const isEmpty = isAdditive(metric.expression) ? !hasData(sources) : ![...bearing.values()].every(hasData);
  if (isEmpty) throw noData(metric, period, sources, context);
  if (!strict) return period;
  const from = latest([period.from, firstDayOf(metric, bearing, catalogue) ?? period.from]);
  // A ratio ends when the last source of one of its parts was retired.
  const retired = [...bearing.values()]
    .filter((some) => !isAdditive(metric.expression) && some.every((source) => source.ended))
    .map((some) => latest(some.flatMap((source) => source.ended ?? [])));
  const to = earliest([period.to, ...retired, ...behind(sources, period, context).map((coverage) => coverage.lastDay)]);
  if (from > to) throw noData(metric, period, sources, context);
  return { from, to };
}

/** A day that was loaded twice would double its figures, so a question that reads one gets no number. */
export function checkNoDuplicates(sources: Source[], ranges: Range[], { catalogue, contract }: ClientContext): void {
  for (const { name, label } of sources) {
    const days = catalogue
      .duplicatesIn(name)
      .filter((day) => day === null || ranges.some(({ from, to }) => from <= day && day <= to));
    if (days.length === 0) continue;
    const when = listOf(
      days.flatMap((day) => (day ? formatDay(day, contract.locale) : [])),
      "and",
      3,
    );
    throw new AskBack(
      "no_data",
      `${label} has some rows twice${when && `, on ${when}`}, so any figure would be too high. Someone who looks after the bot needs to run \`plumbline doctor\`.`,
    );
  }
}

/** Notes that a catalogue which is out of date could make untrue. */
export function latenessNotes(sources: Source[], period: Range, context: ClientContext): string[] {
  const { locale } = context.contract;
  return behind(sources, period, context).map(
    ({ source, lastDay }) =>
      `${source.label} is behind: its last day is ${formatDay(lastDay, locale)}, so later days are missing from it.`,
  );
}

export function sourceNotes(
  sources: Source[],
  period: Range | null,
  allTime: boolean,
  { contract, catalogue, calendar }: ClientContext,
): string[] {
  return unique(sources).flatMap((source) => {
    const coverage = catalogue.coverageOf(source.name);
    if (!catalogue.hasRows(source.name)) return [`${source.label} has no rows at all.`];
    if (period && coverage && !overlaps(period, coverage)) return [];
    const days = source.settlesAfterDays ?? 0;
    const isUnsettled = days > 0 && period && period.to >= add(calendar.today, -days, "day");
    const startsLate = period && coverage && !allTime && coverage.from > period.from;
    return [
      ...(startsLate ? [`${source.label} has data only from ${formatDay(coverage.from, contract.locale)}.`] : []),
      ...(isUnsettled
        ? [`${source.label} figures for the last ${counted(days, "day")} are not settled and may still change.`]
        : []),
      ...(source.gotcha ? [source.gotcha] : []),
    ];
  });
}
