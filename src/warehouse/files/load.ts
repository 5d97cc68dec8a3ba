import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { type DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import { FILES_DATASET, qualified } from "../../compile/source-sql.ts";
import type { Contract } from "../../contract/contract.ts";
import { tablesInSql, tablesOf } from "../../contract/tables.ts";
import { messageOf } from "../../outcomes.ts";

import { listOf } from "../../text/english.ts";
import { MACROS } from "./functions.ts";
import { FileError } from "./reading/grid.ts";
import { readTable } from "./reading/read-table.ts";
import { quoteName, quoteText, tableName, toDuckDb } from "./translate.ts";

const EXTENSIONS = [".csv", ".tsv", ".parquet", ".xlsx"];
const MAX_MEGABYTES = 200;

/** One client's files, in a database that can reach nothing else. */
export interface Loaded {
  instance: DuckDBInstance;
  /** By table: why it could not be read. */
  unreadable: Map<string, string>;
  /** By table: why its row scope could not be applied. It is left empty. */
  unscoped: Map<string, string>;
  /** Columns that had to stay text, which explain a type error better than DuckDB can. */
  doubts: { table: string; column: string; text: string }[];
  remarks: string[];
}

export function filesFor(dir: string, table: string): string[] {
  const names = statSync(dir, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(dir) : [];
  return names
    .filter((name) => name.startsWith(table) && EXTENSIONS.includes(name.slice(table.length).toLowerCase()))
    .map((name) => join(dir, name));
}

export async function loadFiles(contract: Contract, dir: string): Promise<Loaded> {
  const instance = await DuckDBInstance.create(":memory:", {
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
    allow_community_extensions: "false",
    memory_limit: "1GB",
    temp_directory: "",
  });
  const loaded: Loaded = { instance, unreadable: new Map(), unscoped: new Map(), doubts: [], remarks: [] };
  const connection = await instance.connect();
  try {
    // These make DuckDB agree with GoogleSQL on time zones, 1/0 and where NULL sorts.
    await connection.run(`SET GLOBAL TimeZone = 'UTC'; SET GLOBAL ieee_floating_point_ops = false;
      SET GLOBAL default_null_order = 'nulls_first_on_asc_last_on_desc'; CREATE SCHEMA ${FILES_DATASET}; ${MACROS.join(";")}`);
    for (const table of tablesOf(contract)) {
      await loadTable(connection, table, dir, contract.locale, loaded).catch((error: unknown) =>
        loaded.unreadable.set(table, messageOf(error)),
      );
    }
    for (const table of tablesOf(contract).filter((name) => !loaded.unreadable.has(name))) {
      await dropOthersRows(connection, table, contract).catch(async (error: unknown) => {
        loaded.unscoped.set(table, messageOf(error));
        await connection.run(`DELETE FROM ${tableName(table)}`);
      });
    }
    await connection.run("SET enable_external_access = false; SET lock_configuration = true");
  } finally {
    connection.closeSync();
  }
  return loaded;
}

async function loadTable(
  connection: DuckDBConnection,
  table: string,
  dir: string,
  locale: string,
  loaded: Loaded,
): Promise<void> {
  const [file, ...others] = filesFor(dir, table);
  if (!file)
    throw new FileError(
      dir,
      undefined,
      `there is no file ${listOf(
        EXTENSIONS.map((extension) => table + extension),
        "or",
      )}.`,
    );
  if (others.length > 0) throw new FileError(file, undefined, `${listOf(others)} is the same table. Keep one of them.`);
  if (statSync(file).size > MAX_MEGABYTES * 1e6)
    throw new FileError(file, undefined, `it is over ${MAX_MEGABYTES} MB. Move this client to BigQuery.`);
  if (file.toLowerCase().endsWith(".parquet")) {
    await connection.run(
      `CREATE TABLE ${tableName(table)} AS FROM read_parquet(${quoteText(file.replace(/[*?[]/g, "[$&]"))})`,
    );
    return;
  }
  const { columns, skipped } = await readTable(file, locale);
  await connection.run(
    `CREATE OR REPLACE TABLE staging (${columns.map((column) => `${quoteName(column.name)} VARCHAR`).join(", ")})`,
  );
  const appender = await connection.createAppender("staging");
  for (const row of columns[0]?.values.keys() ?? []) {
    for (const { values } of columns) {
      const value = values[row];
      if (typeof value === "string") appender.appendVarchar(value);
      else appender.appendNull();
    }
    appender.endRow();
  }
  appender.closeSync();
  // A column with nothing in it could be summed or shown, and only a number can be both.
  const casts = columns.map(
    ({ name, type, values }) =>
      `${quoteName(name)}::${values.every((value) => value === null) && values.length > 0 ? "DOUBLE" : type} AS ${quoteName(name)}`,
  );
  await connection.run(
    `CREATE TABLE ${tableName(table)} AS SELECT ${casts.join(", ")} FROM staging; DROP TABLE staging`,
  );
  for (const { name, doubt } of columns) {
    if (doubt)
      loaded.doubts.push({
        table,
        column: name,
        text: new FileError(file, doubt.line, `column ${name} was read as text, because ${doubt.cause}.`).message,
      });
  }
  loaded.remarks.push(...skipped.map(({ line, why }) => new FileError(file, line, `skipped as ${why}.`).message));
}

/** Keeps only rows that some source's scope admits. A table that hand-written SQL reads is scoped by that SQL. */
async function dropOthersRows(connection: DuckDBConnection, table: string, contract: Contract): Promise<void> {
  const readers = contract.sources.filter((source) => "table" in source.from && source.from.table === table);
  if (readers.some((source) => !source.where) || contract.sources.some((source) => tablesInSql(source).includes(table)))
    return;
  const scope = toDuckDb({
    sql: readers.map((source) => `(${qualified(contract, source.where ?? "")})`).join(" OR "),
    parameters: {},
  });
  await connection.run(`DELETE FROM ${tableName(table)} AS source_row WHERE (${scope}) IS NOT TRUE`);
}
