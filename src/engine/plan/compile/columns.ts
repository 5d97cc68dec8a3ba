import { capitalised, midSentence } from "../../../lib/text/english.ts";
import type { NumberFormat } from "../../../lib/text/numbers.ts";
import type { Grain } from "../../calendar/days.ts";
import { type Contract, dimensionOf, type Metric } from "../../contract/contract.ts";
import { isAdditive } from "../../contract/formula.ts";
import { DATE } from "../plan.ts";
import type { Query } from "../query.ts";

export type Column = { name: string; label: string } & (
  | { format: NumberFormat | "text" }
  | { format: "date"; grain: Grain }
);

export function isAveraged(query: Query, metric: Metric): boolean {
  return query.averagePer !== null && isAdditive(metric.expression);
}

export function isShared(query: Query, metric: Metric): boolean {
  return query.share !== null && isAdditive(metric.expression);
}

/** The column that holds a metric's own figure. */
export function valueColumn(query: Query, metric: Metric): Column {
  if (!isAveraged(query, metric)) return { name: metric.name, label: metric.label, format: metric.format };
  return {
    name: `${metric.name}_per_${query.averagePer}`,
    label: `${metric.label} per ${query.averagePer}`,
    format: metric.format,
  };
}

export function shareColumn(metric: Metric): Column {
  return { name: `${metric.name}_share`, label: `Share of ${midSentence(metric.label)}`, format: "percent" };
}

export const previousOf = (name: string): string => `${name}_previous`;
export const changeOf = (name: string): string => `${name}_change`;

/** What an answer's rows hold, in order. */
export function resultColumns(query: Query, contract: Contract): Column[] {
  const compared = (column: Column): Column[] => {
    if (!query.baseline) return [column];
    const previous = { ...column, name: previousOf(column.name), label: `${column.label}, earlier` };
    // The relative change of a percentage is too easily read as points.
    return column.format === "percent"
      ? [column, previous]
      : [column, previous, { name: changeOf(column.name), label: "Change", format: "change" }];
  };
  return [
    ...(query.grain
      ? [{ name: DATE, label: capitalised(query.grain), format: "date", grain: query.grain } as const]
      : []),
    ...query.dimensions.map((name): Column => ({ name, label: dimensionOf(contract, name).label, format: "text" })),
    ...query.metrics.flatMap(({ metric }) =>
      [...(isShared(query, metric) ? [shareColumn(metric)] : []), valueColumn(query, metric)].flatMap(compared),
    ),
  ];
}
