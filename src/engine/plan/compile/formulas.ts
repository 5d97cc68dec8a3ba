import { aliased } from "../../../lib/sql/layout.ts";
import { identifier } from "../../../lib/sql/statement.ts";
import { add, earliest, sameRange, unitAround } from "../../calendar/days.ts";
import { type Contract, calendarOf, type Metric } from "../../contract/contract.ts";
import { type Formula, namesIn, ratioOf } from "../../contract/formula.ts";
import { DATE, keysOf } from "../plan.ts";
import type { MetricQuery, Query } from "../query.ts";
import { CALENDAR_UNITS, type Compilation } from "./aggregate.ts";
import { changeOf, isAveraged, isShared, previousOf, shareColumn, valueColumn } from "./columns.ts";
import { daysSuffix, suffixFor, wholeKeysOf } from "./tallies.ts";

/** A formula over the summed measures in `combined`. Division by zero, and a cost per something at no cost, are NULL. */
function formulaSql(formula: Formula, metric: Metric, suffix: string, contract: Contract): string {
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

/** The top or bottom of a metric's ratio, for judging how much stands behind a row. */
export function ratioPartSql(
  part: "numerator" | "denominator",
  metric: MetricQuery,
  { contract, query }: Compilation,
): string {
  const formula = ratioOf(metric.metric.expression)?.[part] ?? metric.metric.expression;
  return formulaSql(formula, metric.metric, daysSuffix(query, metric), contract);
}

/** Every result column of one metric. */
export function metricColumns(metricQuery: MetricQuery, compilation: Compilation): string[] {
  const { contract, query } = compilation;
  const { metric } = metricQuery;
  const days = daysSuffix(query, metricQuery);
  const total = (isWhole: boolean, isPrevious: boolean): string =>
    formulaSql(metric.expression, metric, suffixFor(days, isWhole, isPrevious), contract);
  const value = (isPrevious: boolean): string =>
    isAveraged(query, metric)
      ? `SAFE_DIVIDE(${total(false, isPrevious)}, ${CALENDAR_UNITS}${suffixFor(days, false, isPrevious)})`
      : total(false, isPrevious);
  const share = (isPrevious: boolean): string => {
    const keys = wholeKeysOf(query).map(identifier);
    const isElsewhere = keys.length < keysOf(query).length;
    const whole = total(true, isPrevious);
    return `SAFE_DIVIDE(${total(false, isPrevious)}, ${isElsewhere ? `SUM(${whole}) OVER (${keys.length > 0 ? `PARTITION BY ${keys.join(", ")}` : ""})` : whole})`;
  };
  const figures = [
    ...(isShared(query, metric) ? [{ ...shareColumn(metric), sql: share }] : []),
    { ...valueColumn(query, metric), sql: value },
  ];
  return figures.flatMap(({ name, format, sql }) => {
    const now = onlyWhereKnown(sql(false), metricQuery, compilation);
    const change = `SAFE_DIVIDE(${now} - (${sql(true)}), ABS(${sql(true)}))`;
    return [
      aliased(now, identifier(name)),
      ...(query.baseline
        ? [aliased(onlyWhereKnown(sql(true), withinBaseline(metricQuery, query), compilation), previousOf(name))]
        : []),
      ...(query.baseline && format !== "percent" ? [aliased(change, changeOf(name))] : []),
    ];
  });
}

/** October's 31st day has no counterpart in September. */
function withinBaseline(metric: MetricQuery, query: Query): MetricQuery {
  const { known, baseline } = metric;
  const offset = query.baseline?.offset;
  if (!known || !baseline || offset?.unit !== "day") return metric;
  return { ...metric, known: { from: known.from, to: earliest([known.to, add(baseline.to, offset.count, "day")]) } };
}

/** In a trend of several metrics, one whose data stops early has no value after that, not zero. */
function onlyWhereKnown(sql: string, { known }: MetricQuery, { contract, query, parameters }: Compilation): string {
  if (!query.grain || !known || !query.period || sameRange(known, query.period)) return sql;
  const { from } = unitAround(known.from, query.grain, calendarOf(contract, new Date(0), known.from));
  return `IF(${DATE} NOT BETWEEN ${parameters.date(from)} AND ${parameters.date(known.to)}, NULL, ${sql})`;
}
