import { identifier } from "../../../lib/sql/statement.ts";
import { type Range, sameRange, unitAround } from "../../calendar/days.ts";
import { type Contract, calendarOf, type Metric } from "../../contract/contract.ts";
import { type Formula, namesIn } from "../../contract/formula.ts";
import type { Compilation } from "../query.ts";
import { DATE } from "../selection.ts";

/** Sums of floats differ in their last digits from run to run, which must not decide a tie or a strict limit. */
export const steady = (sql: string): string => `ROUND(${sql}, 8)`;

/** A formula over one tally's sums. Division by zero, and a cost per something at no cost, are NULL. */
export function formulaSql(formula: Formula, metric: Metric, suffix: string, contract: Contract): string {
  if (formula.kind === "number") return String(formula.value);
  if (formula.kind === "name") return identifier(formula.name + suffix);
  const sql = (part: Formula): string => formulaSql(part, metric, suffix, contract);
  if (formula.operator === "/") {
    const top = namesIn(formula.left);
    const isCostPer =
      metric.format === "currency" &&
      namesIn(formula.right).length > 0 &&
      top.length > 0 &&
      top.every((name) => contract.costMeasures.has(name));
    return `SAFE_DIVIDE(${isCostPer ? `NULLIF(${sql(formula.left)}, 0)` : sql(formula.left)}, ${sql(formula.right)})`;
  }
  const side = (part: Formula): string =>
    part.kind === "operation" && part.operator !== "/" ? `(${sql(part)})` : sql(part);
  return `${side(formula.left)} ${formula.operator} ${side(formula.right)}`;
}

/** In a trend of several metrics, one whose data stops early has no value after that, not zero. */
export function onlyWithin(known: Range | null, sql: string, { contract, query, parameters }: Compilation): string {
  if (!query.grain || !known || !query.period || sameRange(known, query.period)) return sql;
  const { from } = unitAround(known.from, query.grain, calendarOf(contract, new Date(0), known.from));
  return `IF(${DATE} NOT BETWEEN ${parameters.date(from)} AND ${parameters.date(known.to)}, NULL, ${sql})`;
}
