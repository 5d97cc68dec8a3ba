import { groupBy } from "../../../lib/collections.ts";
import { counted } from "../../../lib/text/english.ts";
import type { Contract, Metric } from "../../contract/contract.ts";
import { namesIn, ratioOf } from "../../contract/formula.ts";
import type { Row } from "../../warehouse/warehouse.ts";
import { isShared, shareColumn } from "../compile/columns.ts";
import { DATE } from "../plan.ts";
import type { Query } from "../query.ts";
import { addsUpToOne, type Finding } from "./checks.ts";

/** Compiled rows that are right and still surprising. The answer gives them with a note. */
export function cautionsAbout(rows: Row[], query: Query, contract: Contract): Finding[] {
  const findings: Finding[] = [];
  const { order, share, thresholds } = query;
  if (
    order?.limit &&
    order.within.length === 0 &&
    rows.length > 0 &&
    rows.length < order.limit &&
    (order.limit !== 10 || rows.length === 1)
  ) {
    findings.push({ check: "short_ranking", text: `Only ${counted(rows.length, "row")} could be ranked.` });
  }
  const isOutOfRange = (column: string): boolean =>
    rows.some((row) => Number(row[column]) < 0 || Number(row[column]) > 1 + 1e-9);
  for (const { metric } of query.metrics) {
    const { name } = shareColumn(metric);
    if (isRate(metric, contract) && isOutOfRange(metric.name)) {
      findings.push({
        check: "impossible_percentage",
        text: `${metric.label} is outside 0–100% here, so its two parts are not counting the same things. Treat it with care.`,
      });
    }
    if (!isShared(query, metric)) continue;
    if (isOutOfRange(name))
      findings.push({
        check: "impossible_percentage",
        text: "Some figures are negative, so a share can be outside 0–100%.",
      });
    const isEveryPart = share?.part.length === 0 && !order?.ranked && thresholds.length === 0;
    const wholes = groupBy(
      rows.filter((row) => row[name] !== null),
      (row) => (query.dimensions.length > 0 ? row[DATE] : ""),
    );
    if (isEveryPart && [...wholes.values()].some((parts) => !addsUpToOne(parts.map((row) => row[name])))) {
      findings.push({
        check: "shares_do_not_add_up",
        text: "The shares add up to more than 100%, because the same one can be counted in several rows.",
      });
    }
  }
  return findings;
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
