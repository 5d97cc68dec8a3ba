import { type DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import { FILES_DATASET, qualified } from "../../compile/source-sql.ts";
import type { Contract } from "../../contract/contract.ts";
import { type SourceSql, tablesInSql, tablesOf } from "../../contract/tables.ts";
import { messageOf } from "../../outcomes.ts";
import { tokeniseSql } from "../../sql/tokens.ts";
import { listOf } from "../../text/english.ts";
import type { Described, Remark } from "../warehouse.ts";
import { MACROS } from "./functions.ts";
import { loadTable } from "./load-table.ts";
import { FileError } from "./reading/grid.ts";
import { columnName } from "./reading/header.ts";
import { tableName, toDuckDb } from "./translate.ts";

/** As much of a contract as loading needs. */
export interface Reading extends Pick<Contract, "warehouse" | "locale"> {
  sources: SourceSql[];
}

/** One client's files, in a database that can reach nothing else. */
export interface Loaded {
  instance: DuckDBInstance;
  /** By table: why it could not be read. */
  unreadable: Map<string, string>;
  /** By table: why its row scope could not be applied. It is left empty. */
  unscoped: Map<string, string>;
  /** By table. */
  described: Map<string, Described[]>;
  /** Summed columns that do not add up to their file's own total. */
  unreconciled: { table: string; column: string }[];
  remarks: Remark[];
}

export async function loadFiles(contract: Reading, dir: string): Promise<Loaded> {
  const instance = await DuckDBInstance.create(":memory:", {
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
    allow_community_extensions: "false",
    memory_limit: "1GB",
    temp_directory: "",
  });
  const loaded: Loaded = {
    instance,
    unreadable: new Map(),
    unscoped: new Map(),
    described: new Map(),
    unreconciled: [],
    remarks: [],
  };
  const summed = new Set(
    contract.sources
      .flatMap(({ measures }) => [...measures.values()])
      .flatMap(({ kind, sql }) => (kind === "sum" ? tokeniseSql(sql) : []))
      .map(({ value }) => columnName(value).toLowerCase()),
  );
  const connection = await instance.connect();
  try {
    // These make DuckDB agree with GoogleSQL on time zones, 1/0 and where NULL sorts.
    await connection.run(`SET GLOBAL TimeZone = 'UTC'; SET GLOBAL ieee_floating_point_ops = false;
      SET GLOBAL default_null_order = 'nulls_first_on_asc_last_on_desc'; CREATE SCHEMA ${FILES_DATASET}; ${MACROS.join(";")}`);
    for (const table of tablesOf(contract)) {
      try {
        const { file, described, skipped, totals } = await loadTable(connection, table, dir, contract.locale);
        const at = (line: number, text: string): string => new FileError(file, line, text).message;
        loaded.described.set(table, described);
        loaded.remarks.push(...skipped.map(({ line, why }) => ({ text: at(line, `skipped as ${why}.`) })));
        // A total row's rates and reach are not sums, so only what the contract adds up is compared.
        const compared = totals.filter(({ column }) => summed.has(column.toLowerCase()));
        const [first] = compared;
        if (first && compared.every(({ agrees }) => agrees))
          loaded.remarks.push({
            text: at(first.line, `the rows add up to this total, in ${listOf(compared.map(({ column }) => column))}.`),
          });
        for (const { column, line, stated, summed: sum } of compared.filter(({ agrees }) => !agrees)) {
          loaded.unreconciled.push({ table, column });
          loaded.remarks.push({
            text: at(line, `the total of ${column} is ${stated}, but its rows add up to ${sum}.`),
            isDoubt: true,
          });
        }
      } catch (error) {
        loaded.unreadable.set(table, messageOf(error));
      }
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

/** Keeps only rows that some source's scope admits. A table that hand-written SQL reads is scoped by that SQL. */
async function dropOthersRows(connection: DuckDBConnection, table: string, contract: Reading): Promise<void> {
  const readers = contract.sources.filter((source) => "table" in source.from && source.from.table === table);
  if (readers.some((source) => !source.where) || contract.sources.some((source) => tablesInSql(source).includes(table)))
    return;
  const scope = toDuckDb({
    sql: readers.map((source) => `(${qualified(contract, source.where ?? "")})`).join(" OR "),
    parameters: {},
  });
  await connection.run(`DELETE FROM ${tableName(table)} AS source_row WHERE (${scope}) IS NOT TRUE`);
}
