import { present } from "../../../lib/collections.ts";
import { aliased } from "../../../lib/sql/layout.ts";
import { identifier } from "../../../lib/sql/statement.ts";
import { capitalised, midSentence } from "../../../lib/text/english.ts";
import { formatNumber, type Locale, type NumberFormat } from "../../../lib/text/numbers.ts";
import type { Grain } from "../../calendar/days.ts";
import { formatBucket } from "../../calendar/format.ts";
import { type Contract, dimensionOf } from "../../contract/contract.ts";
import type { Cell } from "../../warehouse/warehouse.ts";
import type { Compilation, MetricQuery, Query } from "../query.ts";
import { DATE } from "../selection.ts";
import { formulaSql, onlyWithin } from "./formulas.ts";
import { daysSuffix } from "./tallies.ts";

export type Column = { name: string; label: string } & (
  | { format: NumberFormat | "text" }
  | { format: "date"; grain: Grain }
);

/** A column of numbers, and how to work it out. */
export interface Figure {
  column: Column;
  /** What it is called inside a sentence. */
  phrase: string;
  /** `suffix` names the tally to work it out from. */
  sql(suffix: string, compilation: Compilation): string;
}

export const previousOf = (name: string): string => `${name}_previous`;
export const changeOf = (name: string): string => `${name}_change`;
/** Keeps the one row of a fold apart from the rows that are returned beside it. */
export const foldedName = (name: string): string => `folded_${name}`;

/** What the steps make of a metric. */
export function figuresFor(query: Query, subject: MetricQuery): Figure[] {
  const { metric } = subject;
  const plain: Figure = {
    column: { name: metric.name, label: metric.label, format: metric.format },
    phrase: midSentence(metric.label),
    sql: (suffix, { contract }) => formulaSql(metric.expression, metric, suffix, contract),
  };
  return query.stages.reduce((figures, stage) => stage.figures?.(figures, subject, query) ?? figures, [plain]);
}

/** The column that holds a metric's own figure. */
export function valueColumn(query: Query, metric: MetricQuery): Column {
  return present(figuresFor(query, metric).at(-1), "figure").column;
}

/** The column that a headline gives: a share, where there is one. */
export function leadColumn(query: Query, metric: MetricQuery): Column {
  return present(figuresFor(query, metric)[0], "figure").column;
}

/** A metric's figures, each followed by what stands beside it. Two limits may ask for the same column. */
function allFiguresFor(query: Query, metric: MetricQuery): Figure[] {
  const all = figuresFor(query, metric).flatMap((figure) => [
    figure,
    ...query.stages.flatMap((stage) => stage.beside?.(figure, metric, query) ?? []),
  ]);
  return [...new Map(all.map((figure) => [figure.column.name, figure])).values()];
}

export function figureColumns(query: Query, metric: MetricQuery): Column[] {
  return allFiguresFor(query, metric).map(({ column }) => column);
}

/** The SELECT list for `figureColumns`. `rename` changes what each is returned as. */
export function figuresSql(metric: MetricQuery, compilation: Compilation, rename = identifier): string[] {
  const suffix = daysSuffix(compilation.query, metric);
  return allFiguresFor(compilation.query, metric).map(({ column, sql }) =>
    aliased(onlyWithin(metric.known, sql(suffix, compilation), compilation), rename(column.name)),
  );
}

export function keyColumns({ grain, dimensions }: Query, contract: Contract): Column[] {
  return [
    ...(grain ? [{ name: DATE, label: capitalised(grain), format: "date", grain } as const] : []),
    ...dimensions.map((name): Column => ({ name, label: dimensionOf(contract, name).label, format: "text" })),
  ];
}

/** What each row holds, in order, before any fold. */
export function rowColumns(query: Query, contract: Contract): Column[] {
  return [...keyColumns(query, contract), ...query.metrics.flatMap((metric) => figureColumns(query, metric))];
}

export function formatCell(
  cell: Cell | undefined,
  column: Column,
  locale: Locale,
  partialDates: string[] = [],
): string {
  if (column.format === "text") return String(cell ?? "");
  if (column.format !== "date") return formatNumber(typeof cell === "number" ? cell : null, column.format, locale);
  if (typeof cell !== "string") return "";
  return formatBucket(cell, column.grain, locale.locale) + (partialDates.includes(cell) ? " (part)" : "");
}
