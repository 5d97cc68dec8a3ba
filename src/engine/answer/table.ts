import { shortened } from "../../lib/text/english.ts";
import { formatCost, type Locale } from "../../lib/text/numbers.ts";
import { type Column, formatCell } from "../plan/compile/columns.ts";
import type { Row } from "../warehouse/warehouse.ts";
import type { Answer } from "./answer.ts";
import { isOneLongRow, SHOWN } from "./csv.ts";

const CELL_LENGTH = 120;

/** An answer's rows as text, ready for any platform to lay out. */
export interface Table {
  headings: string[];
  numeric: boolean[];
  rows: string[][];
  total?: string[];
}

export function isKey(column: Column): boolean {
  return column.format === "text" || column.format === "date";
}

export { formatCell };

/** Undefined where the headline already says everything. */
export function tableOf(answer: Answer): Table | undefined {
  const { columns, rows, total, locale = "en", currency = "USD" } = answer;
  const [first, ...others] = rows;
  if (!first || (others.length === 0 && !answer.clients && columns.filter((column) => !isKey(column)).length <= 3))
    return undefined;
  if (isOneLongRow(answer)) return onItsSide(columns, first, { locale, currency });
  const isWeek = (column: Column): boolean => column.format === "date" && column.grain === "week";
  // The heading says "Week of", so each cell need not.
  const brief = columns.map(
    (column): Column => (isWeek(column) ? { ...column, format: "date", grain: "day" } : column),
  );
  const cells = (row: Row): string[] =>
    brief.map((column) => formatCell(row[column.name], column, { locale, currency }, answer.partial_dates));
  return {
    headings: columns.map((column) => (isWeek(column) ? "Week of" : column.label)),
    numeric: columns.map((column) => !isKey(column)),
    rows: rows.map(cells),
    total: total && rows.length > 1 ? cells(total).with(0, "Total") : undefined,
  };
}

const BESIDE = {
  _previous: "Earlier",
  _change: "Change",
  _usual: "Usually",
  _forecast: "Forecast",
  _forecast_low: "Low",
  _forecast_high: "High",
  _target: "Target",
};

/** A line for each metric, with what stands beside it. */
function onItsSide(columns: Column[], row: Row, locale: Locale): Table {
  const named = (name: string): Column | undefined => columns.find((column) => column.name === name);
  const metrics = columns.filter(
    ({ name }) => !Object.keys(BESIDE).some((suffix) => name.endsWith(suffix) && named(name.slice(0, -suffix.length))),
  );
  const beside = Object.entries(BESIDE).filter(([suffix]) => metrics.some(({ name }) => named(name + suffix)));
  const cell = (column: Column | undefined): string => (column ? formatCell(row[column.name], column, locale) : "");
  return {
    headings: ["Metric", "Figure", ...beside.map(([, heading]) => heading)],
    numeric: [false, true, ...beside.map(() => true)],
    rows: metrics.map((metric) => [
      metric.label,
      cell(metric),
      ...beside.map(([suffix]) => cell(named(metric.name + suffix))),
    ]),
  };
}

/** The first rows and columns, as lines that include the headings and any total, and a note if that is not all. */
export function cutTable(
  { headings, numeric, rows, total }: Table,
  rowCount: number,
): { lines: string[][]; numeric: boolean[]; note: string } {
  const lines = [headings, ...rows.slice(0, rowCount), ...(total ? [total] : [])];
  const cuts = [
    ...(rowCount < rows.length ? [`${rowCount} of ${rows.length} rows`] : []),
    ...(SHOWN.columns < headings.length ? [`${SHOWN.columns} of ${headings.length} columns`] : []),
  ];
  return {
    lines: lines.map((cells) =>
      cells.slice(0, SHOWN.columns).map((cell) => shortened(cell.trim() || "–", CELL_LENGTH)),
    ),
    numeric: numeric.slice(0, SHOWN.columns),
    note: cuts.length > 0 ? `Showing the first ${cuts.join(" and ")}.` : "",
  };
}

/** The dates, filters and definitions behind a number, then its route, cost and time. Undefined without a number. */
export function smallPrintOf(answer: Answer): string | undefined {
  return answer.basis && [...answer.basis, ...(answer.sql ? [footerOf(answer)] : [])].join("\n");
}

function footerOf({ route, cost_usd, ms }: Answer): string {
  const time = ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`;
  return [
    `Route: ${route === "sql" ? "ad hoc SQL" : route}`,
    cost_usd > 0 ? formatCost(cost_usd) : "no cost",
    time,
  ].join(" · ");
}

/** Columns padded with spaces, for a terminal or a code block. */
export function plainTable({ headings, numeric, rows, total }: Table): string {
  const lines = [headings, ...rows, ...(total ? [total] : [])].map((cells) =>
    cells.map((cell) => cell.replace(/\s+/g, " ")),
  );
  const widths = headings.map((_, i) => Math.max(...lines.map((cells) => cells[i]?.length ?? 0)));
  const text = lines.map((cells) =>
    cells
      .map((cell, i) => (numeric[i] ? cell.padStart(widths[i] ?? 0) : cell.padEnd(widths[i] ?? 0)))
      .join("  ")
      .trimEnd(),
  );
  const rule = widths.map((width) => "─".repeat(width)).join("  ");
  return (total ? text.toSpliced(-1, 0, rule) : text).toSpliced(1, 0, rule).join("\n");
}
