import type { Cell, Row } from "../warehouse/warehouse.ts";
import type { Answer, Column } from "./answer.ts";
import { formatBucket, formatCost, formatNumber, type Locale } from "./format.ts";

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

/** Undefined where the headline already says everything. */
export function tableOf(answer: Answer): Table | undefined {
  const { columns, rows, total, locale = "en", currency = "USD" } = answer;
  if (rows.length === 0 || (rows.length === 1 && columns.filter((column) => !isKey(column)).length <= 3))
    return undefined;
  const cells = (row: Row): string[] =>
    columns.map((column) => formatCell(row[column.name], column, { locale, currency }, answer.partial_dates));
  return {
    headings: columns.map((column) => column.label),
    numeric: columns.map((column) => !isKey(column)),
    rows: rows.map(cells),
    total: total && rows.length > 1 ? cells(total).with(0, "Total") : undefined,
  };
}

/** Route, cost and time. */
export function footerOf({ route, cost_usd, ms }: Answer): string {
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
