import { readdirSync } from "node:fs";
import type { Contract } from "../../src/engine/contract/contract.ts";
import { FilesWarehouse } from "../../src/engine/warehouse/files/files-warehouse.ts";
import { Deadline } from "../../src/lib/deadline.ts";
import { detailOf } from "../../src/lib/outcomes.ts";
import type { Statement } from "../../src/lib/sql/statement.ts";
import type { SqlEngine } from "./bigquery.ts";

const DATASET = "test-project.marketing.";
const TYPES = {
  number: "FLOAT",
  text: "STRING",
  date: "DATE",
  timestamp: "TIMESTAMP",
  boolean: "BOOLEAN",
  other: "RECORD",
};

/**
 * Lets the quick suite exercise BigQuery's protocol over every row of every file in a folder.
 * It uses the product's own translation, so it proves nothing about the dialect: the full suite does that, on ZetaSQL.
 */
export function duckDbEngine(dir: string): SqlEngine {
  const sources = readdirSync(dir).map((file) => ({
    from: { table: file.replace(".csv", "") },
    dimensions: new Map(),
    measures: new Map(),
  }));
  const files = new FilesWarehouse({ sources, locale: "en-US" } as unknown as Contract, dir);
  return async (sql, wire, dryRun) => {
    const parameters = Object.fromEntries(
      wire.map(({ name, parameterType, parameterValue }) => [name, { ...parameterType, ...parameterValue }]),
    );
    const statement = { sql: sql.replaceAll(DATASET, "files."), parameters } as Statement;
    const deadline = new Deadline(30_000);
    try {
      const { columns, tables } = await files.dryRun(statement, deadline);
      const { rows } = dryRun
        ? { rows: [] }
        : await files.query(statement, { deadline, maxRows: 1e6, maxUsd: 0, labels: {} });
      const onWire = (cell: unknown, type: string) =>
        cell === null ? null : String(type === "timestamp" ? Date.parse(String(cell)) / 1000 : cell);
      return {
        fields: columns.map(({ name, type }) => ({ name, type: TYPES[type] })),
        rows: rows.map((row) => columns.map(({ name, type }) => onWire(row[name], type))),
        tables: tables.map((table) => table.replace("files.", DATASET)),
      };
    } catch (error) {
      throw new Error(detailOf(error));
    }
  };
}
