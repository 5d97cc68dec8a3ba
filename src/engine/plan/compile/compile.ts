import { present } from "../../../lib/collections.ts";
import { aliased, indent, type NamedQuery, select, withSteps } from "../../../lib/sql/layout.ts";
import { identifier, Parameters, type Statement, stringLiteral } from "../../../lib/sql/statement.ts";
import { type Contract, dimensionOf } from "../../contract/contract.ts";
import { DATE, keysOf } from "../plan.ts";
import type { MetricQuery, Query } from "../query.ts";
import { aggregateSteps, type Compilation, hasTotal } from "./aggregate.ts";
import { previousOf, resultColumns, valueColumn } from "./columns.ts";
import { filterSql } from "./filters.ts";
import { metricColumns, ratioPartSql } from "./formulas.ts";

/** What each returned row is. Only results are rows of the answer; the rest become its total and notes. */
export type RowType = "result" | "total" | "residual" | "no value" | "low volume";

const MOST_LEFT_OUT_NAMED = 10;

/** Sums of floats differ in their last digits from run to run, which must not decide a tie or a strict limit. */
const steady = (sql: string): string => `ROUND(${sql}, 8)`;

/** A Query as one GoogleSQL statement: an aggregate per source, UNION ALL, regroup, formulas, then any ranking. */
export function compile(query: Query, contract: Contract): Statement {
  const compilation: Compilation = { contract, query, parameters: new Parameters() };
  const { steps, rowCounts } = aggregateSteps(compilation);
  const keys = keysOf(query).map(identifier);
  const picksRows = query.order?.ranked || query.thresholds.length > 0;
  const checks = rowCounts.length > 0 ? ["row_most_added"] : [];
  const figures = [
    ...keys,
    ...query.metrics.flatMap((metric) => metricColumns(metric, compilation)),
    ...checks.map((name) =>
      aliased(`MAX(${rowCounts.length > 1 ? `GREATEST(${rowCounts.join(", ")})` : rowCounts[0]}) OVER ()`, name),
    ),
  ];
  if (keys.length === 0)
    return {
      sql: withSteps(steps, select({ columns: figures, from: "combined" })),
      parameters: compilation.parameters.bound,
    };

  const subject = metricNamed(query, query.order?.metric ?? query.thresholds[0]?.metric);
  const volumes = picksRows
    ? [
        aliased(ratioPartSql("numerator", subject, compilation), "row_weight"),
        aliased(ratioPartSql("denominator", subject, compilation), "row_volume"),
      ]
    : [];
  steps.push(["metrics", select({ columns: [...figures, ...volumes], from: "combined" })]);
  const shown = [...resultColumns(query, contract).map((column) => identifier(column.name)), ...checks];
  // The rows that carry only a share's whole have a NULL key.
  const isRow = query.share ? keys.map((key) => `${key} IS NOT NULL`) : [];
  const orderBy = orderingOf(compilation);
  if (!picksRows) {
    const rowType = hasTotal(compilation) ? [aliased(`IF(${keys[0]} IS NULL, 'total', 'result')`, "row_type")] : [];
    return {
      sql: withSteps(steps, select({ columns: [...shown, ...rowType], from: "metrics", where: isRow, orderBy })),
      parameters: compilation.parameters.bound,
    };
  }
  const isKept = `row_type = 'result'${query.order?.limit ? ` AND row_place <= ${query.order.limit}` : ""}`;
  const isNamed = `row_type NOT IN ('result', 'missed') AND row_place <= ${MOST_LEFT_OUT_NAMED}`;
  const final = select({
    columns: [...shown, "row_type", "row_count"],
    from: "placed",
    where: [[`(${isKept})`, `(${isNamed})`, ...checks.map((name) => `${name} > 1`)].join("\n  OR ")],
    orderBy: ["row_type != 'result'", ...orderBy],
  });
  return {
    sql: withSteps([...steps, ...rankingSteps(compilation, subject, isRow)], final),
    parameters: compilation.parameters.bound,
  };
}

function metricNamed(query: Query, name: string | undefined): MetricQuery {
  return present(query.metrics.find(({ metric }) => metric.name === name) ?? query.metrics[0], "metric");
}

/** What an order or a threshold goes by: a metric's figure, or its change. */
function judgedValue(query: Query, metric: string | undefined, ofChange = false): string {
  const { name } = valueColumn(query, metricNamed(query, metric).metric);
  return ofChange ? `${identifier(name)} - ${previousOf(name)}` : identifier(name);
}

const orderValue = (query: Query): string => judgedValue(query, query.order?.metric, query.order?.byChange);

function residualTests({ contract, query, parameters }: Compilation): string[] {
  return query.dimensions
    .map((name) => dimensionOf(contract, name))
    .filter((dimension) => !dimension.fromDate && !query.order?.within.includes(dimension.name))
    .map(({ name, residual }) =>
      filterSql(
        `LOWER(${identifier(name)})`,
        { dimension: name, values: residual.map((value) => value.toLowerCase()), exclude: false },
        parameters,
      ),
    );
}

/** Says of each row whether it counts and why not, then numbers the rows of each kind. Ties share a place. */
function rankingSteps(compilation: Compilation, subject: MetricQuery, isRow: string[]): NamedQuery[] {
  const { query, parameters } = compilation;
  const { order, thresholds } = query;
  const judged = [
    ...(order?.ranked ? [orderValue(query)] : []),
    ...thresholds.map(({ metric, ofChange }) => judgedValue(query, metric, ofChange)),
  ];
  const limits = thresholds.map(
    ({ metric, operator, value, ofChange }) =>
      `${steady(judgedValue(query, metric, ofChange))} ${operator} ${parameters.number(value)}`,
  );
  const minVolume = order?.ranked ? subject.metric.min_volume : undefined;
  const verdicts: [string[], string][] = [
    [residualTests(compilation), "residual"],
    [[...new Set(judged)].map((sql) => `${sql} IS NULL`), "no value"],
    [limits.map((limit) => `NOT (${limit})`), "missed"],
    [minVolume ? [`row_volume < ${parameters.number(minVolume)}`] : [], "low volume"],
  ];
  const cases = verdicts
    .filter(([tests]) => tests.length > 0)
    .map(([tests, type]) => `WHEN ${tests.join(" OR ")} THEN '${type}'`);
  const partition = ["row_type", ...(order?.within ?? []).map(identifier)].join(", ");
  const place = order?.limit
    ? `RANK() OVER (PARTITION BY ${partition} ORDER BY ${steady(orderValue(query))}${order.descending ? " DESC" : ""})`
    : "1";
  const byWeight = `ROW_NUMBER() OVER (PARTITION BY row_type ORDER BY row_weight DESC, ${keysOf(query).map(identifier).join(", ")})`;
  return [
    [
      "judged",
      select({
        columns: ["*", `CASE\n${indent([...cases, "ELSE 'result'"].join("\n"))}\nEND AS row_type`],
        from: "metrics",
        where: isRow,
      }),
    ],
    [
      "placed",
      select({
        columns: [
          "*",
          `IF(row_type = 'result',\n${indent(`${place},\n${byWeight}`)}) AS row_place`,
          "COUNT(*) OVER (PARTITION BY row_type) AS row_count",
        ],
        from: "judged",
      }),
    ],
  ];
}

/** Time runs oldest first. Otherwise the largest comes first. */
function orderingOf(compilation: Compilation): string[] {
  const { contract, query } = compilation;
  const natural = (key: string): string => {
    const values = key === DATE ? undefined : dimensionOf(contract, key).fromDate?.values;
    return values
      ? `CASE ${identifier(key)} ${values.map((value, i) => `WHEN ${stringLiteral(value)} THEN ${i}`).join(" ")} END`
      : identifier(key);
  };
  const keys = keysOf(query);
  const byValue = `${steady(orderValue(query))}${query.order?.descending === false ? " NULLS LAST" : " DESC"}`;
  if (query.order) return [...query.order.within.map(natural), byValue, ...keys.map(natural)];
  if (query.grain || query.dimensions.some((name) => dimensionOf(contract, name).fromDate)) return keys.map(natural);
  const outer = keys.slice(0, -1).map(natural);
  return [...outer, byValue, ...keys.slice(-1).map(natural)];
}
