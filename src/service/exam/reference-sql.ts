import { type Contract, type Metric, type Source, sourcesOf } from "../../engine/contract/contract.ts";
import type { Formula } from "../../engine/contract/formula.ts";
import { LITERALS, pruning } from "../../engine/warehouse/prune.ts";
import { tablePath } from "../../engine/warehouse/source-sql.ts";
import { stringLiteral } from "../../lib/sql/statement.ts";
import type { Slice } from "./facts.ts";

/** A metric as plain scalar subqueries. It shares only table names and partition bounds with the compiler, so that the two can disagree. */
export function referenceExpression(metric: Metric, { range, filter }: Slice, contract: Contract): string {
  const subquery = (measure: string, source: Source): string => {
    const { kind, sql } = source.measures.get(measure) ?? { kind: "sum", sql: "0" };
    const conditions = [
      source.where && `(${source.where})`,
      range && `(${source.date}) BETWEEN DATE '${range.from}' AND DATE '${range.to}'`,
      ...pruning(contract, source, range ? [range] : [], false, LITERALS),
      filter &&
        `LOWER(TRIM(CAST(${source.dimensions.get(filter.dimension)} AS STRING))) = LOWER(${stringLiteral(filter.value.trim())})`,
    ].filter(Boolean);
    const from = "table" in source.from ? tableSql(source.from.table, contract) : `(${source.from.sql})`;
    const aggregate = kind === "count_distinct" ? `COUNT(DISTINCT ${sql})` : `IFNULL(SUM(${sql}), 0)`;
    return `(SELECT ${aggregate} FROM ${from} AS source_row WHERE ${conditions.join(" AND ") || "TRUE"})`;
  };
  const write = (formula: Formula): string => {
    if (formula.kind === "number") return String(formula.value);
    if (formula.kind === "name")
      return `(${sourcesOf(contract, formula.name)
        .map((source) => subquery(formula.name, source))
        .join("\n  + ")})`;
    const [left, right] = [write(formula.left), write(formula.right)];
    return formula.operator === "/" ? `SAFE_DIVIDE(${left},\n  ${right})` : `(${left} ${formula.operator} ${right})`;
  };
  return write(metric.expression);
}

/** A name with a dot is taken to be written in full already. */
function tableSql(table: string, contract: Contract): string {
  return `\`${table.includes(".") ? tablePath(contract, table) : table}\``;
}
