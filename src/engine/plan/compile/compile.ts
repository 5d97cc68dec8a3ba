import { present } from "../../../lib/collections.ts";
import { aliased, indent, type NamedQuery, select, withSteps } from "../../../lib/sql/layout.ts";
import { identifier, Parameters, type Statement } from "../../../lib/sql/statement.ts";
import type { Contract } from "../../contract/contract.ts";
import { type Compilation, foldOf, picksRows, type Query } from "../query.ts";
import { keysOf } from "../selection.ts";
import { combine, hasTotal, sourceRows } from "./aggregate.ts";
import { figuresSql, rowColumns } from "./columns.ts";
import { orderingOf } from "./ordering.ts";
import { IS_KEPT, SIFTED, siftingSteps, volumeColumns } from "./sifting.ts";
import { talliesOf } from "./tallies.ts";

/** How many rows of each type come back only so that the answer can name them. */
const MOST_TO_NAME = 10;

/** A Query as one GoogleSQL statement: an aggregate per source, UNION ALL, regroup, formulas, then sift and fold. */
export function compile(query: Query, contract: Contract): Statement {
  const compilation: Compilation = { contract, query, parameters: new Parameters() };
  return { sql: sqlOf(compilation), parameters: compilation.parameters.bound };
}

function sqlOf(compilation: Compilation): string {
  const { contract, query } = compilation;
  const rows = sourceRows(compilation);
  const tallies = talliesOf(query);
  const { steps: sums, rowCounts } = combine(tallies, keysOf(query), compilation);
  const steps = [...rows, ...sums];
  const keys = keysOf(query).map(identifier);
  const checks = rowCounts.length > 0 ? ["row_most_added"] : [];
  const mostAdded = rowCounts.length > 1 ? `GREATEST(${rowCounts.join(", ")})` : rowCounts[0];
  const figures = [
    ...keys,
    ...query.metrics.flatMap((metric) => figuresSql(metric, compilation)),
    ...checks.map((name) => aliased(`MAX(${mostAdded}) OVER ()`, name)),
  ];
  if (keys.length === 0) return withSteps(steps, select({ columns: figures, from: "combined" }));

  const volumes = picksRows(query) ? volumeColumns(compilation) : [];
  steps.push(["metrics", select({ columns: [...figures, ...volumes], from: "combined" })]);
  const shown = [...rowColumns(query, contract).map((column) => identifier(column.name)), ...checks];
  // A tally that is split by fewer keys, such as a share's whole, has rows of its own with a NULL key.
  const isRow = tallies.some((tally) => tally.keys.length < keys.length) ? keys.map((key) => `${key} IS NOT NULL`) : [];
  const orderBy = orderingOf(compilation);
  if (!picksRows(query)) {
    const rowType = hasTotal(compilation) ? [aliased(`IF(${keys[0]} IS NULL, 'total', 'result')`, "row_type")] : [];
    return withSteps(steps, select({ columns: [...shown, ...rowType], from: "metrics", where: isRow, orderBy }));
  }

  steps.push(...siftingSteps("metrics", isRow, compilation));
  const fold = foldOf(query);
  const wanted = [
    ...(fold ? [] : [IS_KEPT]),
    `(row_type != 'missed' AND row_place <= ${MOST_TO_NAME})`,
    ...checks.map((name) => `${name} > 1`),
  ];
  const where = [wanted.join("\n  OR ")];
  const columns = [...shown, "row_type", "row_count"];
  const order = ["row_type != 'result'", ...orderBy];
  if (!fold) return withSteps(steps, select({ columns, from: SIFTED, where, orderBy: order }));
  const folding = fold.sql(compilation);
  const named = select({ columns: [...columns, "1 AS row_link"], from: SIFTED, where });
  return withSteps(
    [...steps, ...folding],
    select({ columns: ["*"], from: besideEach(folding, named), orderBy: order }),
  );
}

/** The fold's one row beside each named row, or alone if there is none. BigQuery's LEFT JOIN needs an equality. */
function besideEach(folding: NamedQuery[], named: string): string {
  const [folded] = present(folding.at(-1), "folded row");
  return `(SELECT *, 1 AS row_link FROM ${folded}) AS one_row\nLEFT JOIN (\n${indent(named)}\n) AS named_rows USING (row_link)`;
}
