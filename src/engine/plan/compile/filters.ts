import type { Parameters } from "../../../lib/sql/statement.ts";
import type { Filter } from "../plan.ts";

export function filterSql(column: string, { values, exclude }: Filter, parameters: Parameters): string {
  const bound = values.map((value) => parameters.text(value));
  if (bound.length === 1) return `${column} ${exclude ? "!=" : "="} ${bound[0]}`;
  return `${column} ${exclude ? "NOT IN" : "IN"} (${bound.join(", ")})`;
}
