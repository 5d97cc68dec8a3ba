import { indent, select } from "../../lib/sql/layout.ts";
import { type Parameters, stringLiteral } from "../../lib/sql/statement.ts";
import { qualifyTables } from "../../lib/sql/tables.ts";
import type { Range } from "../calendar/days.ts";
import { type Contract, dimensionOf, NOT_SET, type Source } from "../contract/contract.ts";

/** The dataset that a files warehouse's tables are in. */
export const FILES_DATASET = "files";

export function tablePath({ warehouse }: Pick<Contract, "warehouse">, table: string): string {
  if (warehouse.type === "files") return `${FILES_DATASET}.${table}`;
  const missingParts = Math.max(0, 3 - table.split(".").length);
  return [...[warehouse.project, warehouse.dataset].slice(0, missingParts), table].join(".");
}

/** A piece of the contract's SQL, with its tables named in full. */
export function qualified(contract: Pick<Contract, "warehouse">, sql: string): string {
  return qualifyTables(sql, (table) => `\`${tablePath(contract, table)}\``);
}

/** The one way in which a source is read: every query of it carries the row scope. */
export function selectScoped(contract: Contract, source: Source, columns: string[], where: string[]): string {
  // Without an alias, BigQuery would read a column that shares its table's name as the whole row.
  const from =
    "table" in source.from
      ? `\`${tablePath(contract, source.from.table)}\` AS source_row`
      : `(\n${indent(qualified(contract, source.from.sql))}\n)`;
  const scope = source.where ? [`(${qualified(contract, source.where)})`] : [];
  return select({
    columns: columns.map((column) => qualified(contract, column)),
    from,
    where: [...scope, ...where.map((condition) => qualified(contract, condition))],
  });
}

/** Never NULL, which leaves NULL free to mark a total. Undefined where the source lacks the dimension. */
export function dimensionSql(contract: Contract, source: Source, name: string): string | undefined {
  const { fromDate } = dimensionOf(contract, name);
  const sql = fromDate ? source.date && fromDate.sql(source.date) : source.dimensions.get(name);
  if (sql === undefined || source.constants.has(name)) return sql;
  return `COALESCE(${fromDate ? sql : `NULLIF(CAST(${sql} AS STRING), '')`}, ${stringLiteral(NOT_SET)})`;
}

/** A dimension with every other spelling of a name turned into that name. `text` makes SQL of a string. */
export function oneSpellingSql(
  sql: string,
  others: Map<string, string[]> | undefined,
  text: (value: string) => string,
): string {
  const cases = [...(others ?? [])].flatMap(([name, spellings]) =>
    spellings.map((spelling) => `WHEN ${text(spelling)} THEN ${text(name)}`),
  );
  return cases.length > 0 ? `CASE ${sql} ${cases.join(" ")} ELSE ${sql} END` : sql;
}

export function rangeSql(date: string, ranges: Range[], orUndated: boolean, parameters: Parameters): string {
  const tests = ranges.map(({ from, to }) => `${date} BETWEEN ${parameters.date(from)} AND ${parameters.date(to)}`);
  if (orUndated) tests.push(`${date} IS NULL`);
  return tests.length === 1 ? tests.join("") : `(${tests.join(" OR ")})`;
}
