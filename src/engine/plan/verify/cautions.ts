import type { Contract, Metric } from "../../contract/contract.ts";
import { namesIn, ratioOf } from "../../contract/formula.ts";
import type { Row } from "../../warehouse/warehouse.ts";
import { valueColumn } from "../compile/columns.ts";
import type { Query } from "../query.ts";
import { type Finding, isOutsideZeroToOne } from "./checks.ts";

/** Compiled rows that are right and still surprising. The answer gives them with a note. */
export function cautionsAbout(rows: Row[], query: Query, contract: Contract): Finding[] {
  const impossible = query.metrics
    .filter(({ metric }) => isRate(metric, contract))
    .filter((subject) => {
      const { name } = valueColumn(query, subject);
      return rows.some((row) => isOutsideZeroToOne(row[name]));
    })
    .map(
      ({ metric }): Finding => ({
        check: "impossible_percentage",
        text: `${metric.label} is outside 0–100% here, so its two parts are not counting the same things. Treat it with care.`,
      }),
    );
  return [...query.stages.flatMap((stage) => stage.cautions?.(rows, query) ?? []), ...impossible];
}

/** One count as a percentage of another. A return on spend may well pass 100%. */
function isRate({ format, expression }: Metric, contract: Contract): boolean {
  const isPlainRatio = ratioOf(expression)?.numerator.kind === "name";
  return (
    format === "percent" &&
    isPlainRatio &&
    namesIn(expression).every((name) => contract.metrics.get(name)?.format !== "currency")
  );
}
