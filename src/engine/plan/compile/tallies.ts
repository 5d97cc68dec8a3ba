import { addTo, groupBy } from "../../../lib/collections.ts";
import type { Range } from "../../calendar/days.ts";
import type { Source } from "../../contract/contract.ts";
import { DATE, type Filter, keysOf } from "../plan.ts";
import type { MetricQuery, Query } from "../query.ts";

/**
 * One way of counting the same measures: this period or the earlier one, the part or the whole.
 * Each gets columns of its own (`spend`, `spend_previous`), so nothing ever needs a join.
 */
export interface Tally {
  suffix: string;
  range: Range | null;
  isPrevious: boolean;
  isWhole: boolean;
  /** Applied on top of the query's filters. */
  filters: Filter[];
  /** The keys that it is split by. The others are NULL in its rows. */
  keys: string[];
  measures: Map<Source, string[]>;
}

/** Metrics that cover different days cannot share columns. */
export function daysSuffix(query: Query, metric: MetricQuery): string {
  const index = [...new Set(query.metrics.map(daysKey))].indexOf(daysKey(metric));
  return index === 0 ? "" : `_dates${index + 1}`;
}

const daysKey = ({ range }: MetricQuery): string => JSON.stringify(range);

export function suffixFor(days: string, isWhole: boolean, isPrevious: boolean): string {
  return `${days}${isWhole ? "_whole" : ""}${isPrevious ? "_previous" : ""}`;
}

/** What a share's whole is still split by: "Meta's share by month" has a whole for each month. */
export function wholeKeysOf(query: Query): string[] {
  const part = query.share?.part.map((filter) => filter.dimension) ?? [];
  if (part.length > 0) return keysOf(query).filter((key) => !part.includes(key));
  return query.grain && query.dimensions.length > 0 ? [DATE] : [];
}

export function talliesOf(query: Query): Tally[] {
  return [...groupBy(query.metrics, (metric) => daysSuffix(query, metric))].flatMap(([days, metrics]) =>
    (query.share ? [false, true] : [false]).flatMap((isWhole) =>
      (query.baseline ? [false, true] : [false]).map(
        (isPrevious): Tally => ({
          suffix: suffixFor(days, isWhole, isPrevious),
          range: (isPrevious ? metrics[0]?.baseline : metrics[0]?.range) ?? null,
          isPrevious,
          isWhole,
          filters: isWhole ? [] : (query.share?.part ?? []),
          keys: isWhole ? wholeKeysOf(query) : keysOf(query),
          measures: measuresBySource(metrics, isWhole, isWhole || isPrevious ? [] : query.rosters),
        }),
      ),
    ),
  );
}

function measuresBySource(metrics: MetricQuery[], isWhole: boolean, rosters: Source[]): Map<Source, string[]> {
  const measures = new Map<Source, string[]>();
  for (const [measure, sources] of new Map(
    metrics.flatMap((metric) => [...(isWhole ? metric.wholeSources : metric.sources)]),
  )) {
    for (const source of sources) addTo(measures, source, measure);
  }
  for (const source of rosters) measures.set(source, measures.get(source) ?? []);
  return measures;
}
