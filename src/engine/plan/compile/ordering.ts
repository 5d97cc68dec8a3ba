import { identifier, stringLiteral } from "../../../lib/sql/statement.ts";
import { dimensionOf } from "../../contract/contract.ts";
import { type Compilation, metricIn, type Query } from "../query.ts";
import { DATE, keysOf } from "../selection.ts";
import { previousOf, valueColumn } from "./columns.ts";
import { steady } from "./formulas.ts";

/** What the rows are ordered by: a metric's figure, or its change. */
export function orderValue(query: Query): string {
  const { name } = valueColumn(query, metricIn(query, query.order?.metric));
  return query.order?.byChange ? `${identifier(name)} - ${previousOf(name)}` : identifier(name);
}

export function byValue(query: Query): string {
  return `${steady(orderValue(query))}${query.order?.descending === false ? " NULLS LAST" : " DESC"}`;
}

/** Unless a step orders the rows, time runs oldest first, and otherwise the largest comes first. */
export function orderingOf({ contract, query }: Compilation): string[] {
  const natural = (key: string): string => {
    const values = key === DATE ? undefined : dimensionOf(contract, key).fromDate?.values;
    return values
      ? `CASE ${identifier(key)} ${values.map((value, i) => `WHEN ${stringLiteral(value)} THEN ${i}`).join(" ")} END`
      : identifier(key);
  };
  const keys = keysOf(query);
  if (query.order) return [...query.order.within.map(natural), byValue(query), ...keys.map(natural)];
  if (query.grain || query.dimensions.some((name) => dimensionOf(contract, name).fromDate)) return keys.map(natural);
  return [...keys.slice(0, -1).map(natural), byValue(query), ...keys.slice(-1).map(natural)];
}
