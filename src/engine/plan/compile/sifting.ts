import { unique } from "../../../lib/collections.ts";
import { aliased, indent, type NamedQuery, select } from "../../../lib/sql/layout.ts";
import { identifier } from "../../../lib/sql/statement.ts";
import { ratioOf } from "../../contract/formula.ts";
import { type Compilation, metricIn } from "../query.ts";
import { keysOf } from "../selection.ts";
import { EXCLUSIONS, type Exclusion } from "../stage.ts";
import { residualSql } from "./filters.ts";
import { formulaSql } from "./formulas.ts";
import { byValue } from "./ordering.ts";
import { daysSuffix } from "./tallies.ts";

/** What each returned row is. Only results are rows of the answer; the rest become its total and notes. */
export type RowType = "result" | "total" | Exclusion;

/** Every row with its `row_type`, its `row_place` among those of that type, largest first, and their `row_count`. */
export const SIFTED = "sifted";
export const IS_KEPT = "row_type = 'result'";

/** The top and bottom of the judged metric's ratio, which say how much stands behind a row. */
export function volumeColumns({ contract, query }: Compilation): string[] {
  const [judged] = query.stages.flatMap((stage) => stage.sift?.judged ?? []);
  const subject = metricIn(query, query.order?.metric ?? judged);
  const { metric } = subject;
  const { numerator = metric.expression, denominator = metric.expression } = ratioOf(metric.expression) ?? {};
  return Object.entries({ row_weight: numerator, row_volume: denominator }).map(([name, formula]) =>
    aliased(formulaSql(formula, metric, daysSuffix(query, subject), contract), name),
  );
}

/** Says of each row whether it counts and why not, then numbers the rows of each type. */
export function siftingSteps(from: string, where: string[], compilation: Compilation): NamedQuery[] {
  const { query } = compilation;
  const sifts = query.stages.flatMap((stage) => stage.sift ?? []);
  const exclusions: Partial<Record<Exclusion, string[]>>[] = [
    { residual: residualSql(compilation) },
    ...sifts.map((sift) => sift.exclusions(compilation)),
  ];
  const cases = EXCLUSIONS.flatMap((type) => {
    const tests = unique(exclusions.flatMap((one) => one[type] ?? []));
    return tests.length > 0 ? [`WHEN ${tests.join(" OR ")} THEN '${type}'`] : [];
  });
  const verdict = cases.length > 0 ? `CASE\n${indent([...cases, "ELSE 'result'"].join("\n"))}\nEND` : "'result'";

  const partition = ["row_verdict", ...(query.order?.within ?? []).map(identifier)].join(", ");
  const keeps = sifts.flatMap((sift) => sift.keeps?.(`PARTITION BY ${partition} ORDER BY ${byValue(query)}`) ?? []);
  const steps: NamedQuery[] = [
    [
      "judged",
      select({ columns: ["*", aliased(verdict, keeps.length > 0 ? "row_verdict" : "row_type")], from, where }),
    ],
  ];
  if (keeps.length > 0) {
    const type = `IF(row_verdict != 'result' OR ${keeps.join(" AND ")}, row_verdict, 'missed') AS row_type`;
    steps.push(["placed", select({ columns: ["*", type], from: "judged" })]);
  }
  const numbering = [
    `ROW_NUMBER() OVER (PARTITION BY row_type ORDER BY row_weight DESC, ${keysOf(query).map(identifier).join(", ")}) AS row_place`,
    "COUNT(*) OVER (PARTITION BY row_type) AS row_count",
  ];
  return [...steps, [SIFTED, select({ columns: ["*", ...numbering], from: keeps.length > 0 ? "placed" : "judged" })]];
}
