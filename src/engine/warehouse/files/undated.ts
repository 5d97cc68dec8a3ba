import type { DuckDBConnection } from "@duckdb/node-api";
import { tokeniseSql } from "../../../lib/sql/tokens.ts";
import type { Described } from "../warehouse.ts";
import { quoteName, tableName } from "./translate.ts";

export interface Undated {
  column: string;
  blank: number;
  rows: number;
}

/** The columns that these date expressions read, and that some rows leave blank. Such rows fall in no period. */
export async function findUndated(
  connection: DuckDBConnection,
  table: string,
  columns: Described[],
  dates: string[],
): Promise<Undated[]> {
  const named = dates.map((date) => {
    const words = tokeniseSql(date).map(({ value }) => value.toLowerCase());
    return columns.filter(({ name }) => words.includes(name.toLowerCase()));
  });
  // An expression over several columns may fill one's blanks from another.
  const sole = new Set(named.filter(({ length }) => length === 1).flat());
  const found: Undated[] = [];
  for (const { name } of sole) {
    const result = await connection.runAndReadAll(
      `SELECT COUNT(*), COUNT(${quoteName(name)}) FROM ${tableName(table)}`,
    );
    const [rows = 0, dated = 0] = (result.getRows()[0] ?? []).map(Number);
    if (dated < rows) found.push({ column: name, blank: rows - dated, rows });
  }
  return found;
}
