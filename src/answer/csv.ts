import Papa from "papaparse";
import type { Answer } from "./answer.ts";

/** More than a chat message shows. */
export const SHOWN = { rows: 20, columns: 8 };

export function isLong({ rows, columns }: Answer): boolean {
  return rows.length > SHOWN.rows || (rows.length > 0 && columns.length > SHOWN.columns);
}

/** Every row, unrounded. The byte-order mark tells Excel that it is UTF-8. */
export function csvOf({ columns, rows }: Answer): string {
  const table = {
    fields: columns.map((column) => column.label),
    data: rows.map((row) => columns.map((column) => row[column.name])),
  };
  // Text that a spreadsheet would run gets a leading apostrophe. Papa's own pattern misses cells with a line break.
  return `\ufeff${Papa.unparse(table, { escapeFormulae: /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/ })}\r\n`;
}

export const CSV_HEADERS = {
  "content-type": "text/csv; charset=utf-8",
  "content-disposition": 'attachment; filename="rows.csv"',
  "cache-control": "no-store",
};
