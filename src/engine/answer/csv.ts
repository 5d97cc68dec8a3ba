import Papa from "papaparse";
import type { Answer } from "./answer.ts";

/** More than a chat message shows. */
export const SHOWN = { rows: 20, columns: 8 };

/** Several metrics with nothing to split them by, which read best as a line each. */
export function isOneLongRow({ rows, columns, chart }: Answer): boolean {
  return (
    rows.length === 1 &&
    !chart &&
    columns.length > 3 &&
    columns.every(({ format }) => format !== "text" && format !== "date")
  );
}

export function isLong(answer: Answer): boolean {
  const { rows, columns } = answer;
  if (isOneLongRow(answer)) return columns.length > SHOWN.rows;
  return rows.length > SHOWN.rows || (rows.length > 0 && columns.length > SHOWN.columns);
}

/** Whether an answer's rows are also given as a file. The parts of a reply share its room, so any table may be cut. */
export function hasCsv(answer: Answer, reply: Answer): boolean {
  return answer.csv !== undefined || isLong(answer) || (reply.further !== undefined && answer.rows.length > 1);
}

/** Every row, unrounded. The byte-order mark tells Excel that it is UTF-8. */
export function csvOf({ columns, rows, csv }: Answer): string {
  if (csv !== undefined) return csv;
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
