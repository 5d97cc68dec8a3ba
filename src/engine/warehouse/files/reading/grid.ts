import { readFile } from "node:fs/promises";
import Papa from "papaparse";
import { groupBy } from "../../../../lib/collections.ts";
import { messageOf } from "../../../../lib/outcomes.ts";
import { decodeText } from "../../../../lib/text/decode.ts";

/** A spreadsheet's own numbers stay numbers, so that no locale is applied to them. */
export type RawCell = string | number;

export interface GridRow {
  line: number;
  cells: RawCell[];
}

/** A file that cannot be read safely. The message names the file, the line and the cause. */
export class FileError extends Error {
  constructor(file: string, line: number | undefined, cause: string) {
    super(`${file}${line ? `, line ${line}` : ""}: ${cause}`);
  }
}

export const isFilled = (cell: RawCell | undefined): boolean => cell !== undefined && cell !== "";

/** A name with a no-break space must not become a second name that looks the same. */
const tidied = (cell: string): string =>
  cell
    .trim()
    .normalize()
    .replace(/[\u00a0\u202f]/g, " ");

/** A file's cells, trimmed, without its blank rows. */
export async function readGrid(file: string): Promise<GridRow[]> {
  const rows = file.toLowerCase().endsWith(".xlsx")
    ? await readWorkbook(file)
    : readDelimited(file, decodeText(await readFile(file)));
  return rows.filter((row) => row.cells.some(isFilled));
}

async function readWorkbook(file: string): Promise<GridRow[]> {
  const { default: readSheets } = await import("read-excel-file/node");
  const sheets = await readSheets(file).catch((error: unknown) => {
    throw new FileError(file, undefined, `not a readable workbook (${messageOf(error)}).`);
  });
  const filled = sheets.filter((sheet) => sheet.data.length > 0);
  if (filled.length > 1) {
    throw new FileError(
      file,
      undefined,
      `it has several sheets (${filled.map((sheet) => sheet.sheet).join(", ")}). Save each as a file of its own.`,
    );
  }
  const cellOf = (cell: unknown): RawCell =>
    cell instanceof Date
      ? cell.toISOString().slice(0, 19)
      : typeof cell === "number"
        ? cell
        : tidied(String(cell ?? ""));
  return (filled[0]?.data ?? []).map((cells, i) => ({ line: i + 1, cells: cells.map(cellOf) }));
}

function readDelimited(file: string, content: string): GridRow[] {
  if (content.includes("\0"))
    throw new FileError(
      file,
      undefined,
      "it is not a text file. Save it as CSV, xlsx or Parquet, under that extension.",
    );
  const text = content
    .replace(/(?<!\r)\r*\n|\r/g, "\n")
    .replace(/^"?sep=.?"?(?=\n)/i, "")
    .replace(/\cZ\s*$/, "");
  const delimiter = delimiterOf(text);
  // A space after the delimiter would otherwise stop a quote from opening the cell.
  const tidy = text.replace(/"[^"]*"|([^" ]) +(?=")/g, (whole, mark?: string) => (mark === delimiter ? mark : whole));
  const { data, errors } = Papa.parse<string[]>(tidy, { delimiter, newline: "\n" });
  let line = 1;
  const rows = data.map((cells) => {
    const row = { line, cells: cells.map(tidied) };
    line += cells.join("").split("\n").length;
    return row;
  });
  const [error] = errors;
  if (error)
    throw new FileError(
      file,
      rows[error.row ?? 0]?.line,
      "a quotation mark is never closed, or stands inside a quoted cell without being doubled.",
    );
  return rows;
}

/** The delimiter that splits the most lines into the same number of cells. */
function delimiterOf(text: string): string {
  const scored = ["\t", ";", ",", "|"].map((delimiter) => {
    const { data } = Papa.parse<string[]>(text.slice(0, 200_000), {
      delimiter,
      newline: "\n",
      preview: 60,
      skipEmptyLines: true,
    });
    const alike = [...groupBy(data, (cells) => cells.length)].filter(([width]) => width > 1);
    return { delimiter, score: Math.max(0, ...alike.map(([width, rows]) => rows.length + width / 1000)) };
  });
  return scored.reduce((best, next) => (next.score > best.score ? next : best)).delimiter;
}
