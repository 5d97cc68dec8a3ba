import { present } from "../../lib/collections.ts";
import { capitalised, listOf, midSentence } from "../../lib/text/english.ts";
import { formatNumber } from "../../lib/text/numbers.ts";
import { type Day, sameRange } from "../calendar/days.ts";
import { formatWhen } from "../calendar/format.ts";
import { type Contract, dimensionOf, metricOf } from "../contract/contract.ts";
import { changeOf, isShared, previousOf, shareColumn, valueColumn } from "../plan/compile/columns.ts";
import { DATE, type Filter, keysOf } from "../plan/plan.ts";
import type { MetricQuery, Query } from "../plan/query.ts";
import type { Result } from "../plan/verify/result.ts";
import type { Row } from "../warehouse/warehouse.ts";
import { formatCell, isKey } from "./table.ts";

export interface QueryOutput {
  query: Query;
  result: Result;
  contract: Contract;
  partialDates: Day[];
}

const MOST_NAMED = 3;
const OPERATORS = { ">": "over", ">=": "of at least", "<": "under", "<=": "of at most", "=": "of exactly" };

/** One sentence. Every figure in it is a cell of the result, formatted; none is worked out here. */
export function headlineOf(output: QueryOutput): string {
  const { query, result } = output;
  const [first, ...others] = result.rows;
  const subject = present(
    query.metrics.find(({ metric }) => metric.name === query.order?.metric) ?? query.metrics[0],
    "metric",
  );
  if (keysOf(query).length === 0 && first)
    return `${capitalised(figuresOf(output, first, scopeOf(output, query.filters)))}.`;
  if (query.thresholds.length > 0 && !query.order?.ranked) return aboutThreshold(output);
  if (!first) return aboutThreshold(output);
  if (query.order?.ranked && query.order.within.length === 0) return aboutRanking(output, subject, first);
  if (others.length === 0)
    return `${capitalised(figuresOf(output, first, `${scopeOf(output, query.filters)} for ${nameOf(output, first)}`))}.`;
  return query.grain && query.dimensions.length === 0 && !query.order
    ? aboutTrend(output, subject)
    : aboutBreakdown(output, subject);
}

export function nameOf({ result, contract, partialDates }: QueryOutput, row: Row): string {
  return result.columns
    .filter(isKey)
    .map((column) => formatCell(row[column.name], column, contract, partialDates))
    .join(", ");
}

function labelOf({ query }: QueryOutput, { metric }: MetricQuery): string {
  const label = midSentence(metric.label);
  return valueColumn(query, metric).name === metric.name ? label : `average ${label} per ${query.averagePer}`;
}

const wasOrWere = (label: string): string => (/[^su]s$/.test(label) && !/ (per|on|of) /.test(label) ? "were" : "was");

/** " for Meta excluding Brand". Names that have rows of their own need no mention. */
function scopeOf({ query, contract }: QueryOutput, filters: Filter[]): string {
  const named = (filter: Filter): string =>
    listOf(
      filter.values.map((value) => (dimensionOf(contract, filter.dimension).fromDate ? `${value}s` : value)),
      "and",
      MOST_NAMED,
    );
  const kept = filters.filter((filter) => !filter.exclude && !query.dimensions.includes(filter.dimension)).map(named);
  const dropped = filters.filter((filter) => filter.exclude).flatMap((filter) => filter.values);
  return (
    (kept.length > 0 ? ` for ${kept.join(", ")}` : "") +
    (dropped.length > 0 ? ` excluding ${listOf(dropped, "and", MOST_NAMED)}` : "")
  );
}

function whenOf({ query, contract }: QueryOutput, { range }: MetricQuery): string {
  const days = query.grain ? query.period : range;
  if (!days) return "over all time";
  const when = formatWhen(days, contract.locale);
  return query.allTime ? `over all time (${when.replace(/^\w+ /, "")})` : when;
}

function cellOf({ query, contract }: QueryOutput, row: Row, { metric }: MetricQuery, earlier = false): string {
  const column = isShared(query, metric) ? shareColumn(metric) : valueColumn(query, metric);
  return formatCell(row[earlier ? previousOf(column.name) : column.name], column, contract);
}

/** ", up 4.0% from 100". Empty without a comparison. */
function movementOf(output: QueryOutput, row: Row, subject: MetricQuery): string {
  const { query, contract } = output;
  if (!query.baseline) return "";
  const { name } = isShared(query, subject.metric) ? shareColumn(subject.metric) : valueColumn(query, subject.metric);
  const [now, before, change] = [row[name], row[previousOf(name)], row[changeOf(name)]];
  const earlier = cellOf(output, row, subject, true);
  if (typeof now !== "number" || typeof before !== "number") return `, against ${earlier}`;
  if (cellOf(output, row, subject) === earlier) return `, level with ${earlier}`;
  const size =
    typeof change === "number" ? ` ${formatNumber(Math.abs(change), "change", contract).replace("+", "")}` : "";
  return `, ${now > before ? "up" : "down"}${size} from ${earlier}`;
}

/** Every metric of one row. */
function figuresOf(output: QueryOutput, row: Row, scope: string): string {
  const { query, contract } = output;
  const part = scopeOf(output, query.share?.part ?? [])
    .replace(/^ for /, "")
    .replace(/^ excluding/, "everything but");
  const clause = (subject: MetricQuery, withScope: boolean): string => {
    const label = labelOf(output, subject) + (withScope ? scope : "");
    const figure = cellOf(output, row, subject);
    if (row[subject.metric.name] === null) return `${label} had no value`;
    // "How many of them were …?" asks for the amount as well.
    const column = valueColumn(query, subject.metric);
    const amount = formatCell(row[column.name], column, output.contract);
    return part && isShared(query, subject.metric)
      ? `${part} made up ${figure} (${amount}) of ${label}`
      : `${label} ${wasOrWere(labelOf(output, subject))} ${figure}${isShared(query, subject.metric) ? " of the whole" : ""}`;
  };
  const dated = (subject: MetricQuery): string =>
    `${clause(subject, query.metrics.length === 1)} ${whenOf(output, subject)}${movementOf(output, row, subject)}${subject.baseline ? ` ${formatWhen(subject.baseline, contract.locale)}` : ""}`;
  const [first, ...others] = query.metrics as [MetricQuery, ...MetricQuery[]];
  if (others.length === 0) return dated(first);
  const lead = scope ? `${scope.trim()}, ` : "";
  if (others.some(({ range }) => range && first.range && !sameRange(range, first.range)))
    return lead + query.metrics.map(dated).join("; ");
  if (!first.baseline)
    return `${lead}${listOf(
      query.metrics.map((subject) => clause(subject, false)),
      "and",
      20,
    )} ${whenOf(output, first)}`;
  const clauses = query.metrics.map((subject) => clause(subject, false) + movementOf(output, row, subject));
  return `${lead}${whenOf(output, first)} against ${formatWhen(first.baseline, contract.locale).replace(/^\w+ /, "")}, ${clauses.join("; ")}`;
}

function namedFigures(output: QueryOutput, rows: Row[], subject: MetricQuery, prefix = ""): string {
  const named = rows.map(
    (row) => `${nameOf(output, row)} (${prefix}${cellOf(output, row, subject)}${movementOf(output, row, subject)})`,
  );
  return named.length > MOST_NAMED + 1 ? `${named.slice(0, MOST_NAMED).join(", ")} and others` : listOf(named);
}

function nounsOf({ query, contract }: QueryOutput): string {
  return listOf(
    keysOf(query).map((key) => (key === DATE ? String(query.grain) : midSentence(dimensionOf(contract, key).label))),
  );
}

function aboutRanking(output: QueryOutput, subject: MetricQuery, first: Row): string {
  const { query, result } = output;
  const { name } = valueColumn(query, subject.metric);
  const rankOf = (row: Row): string =>
    (Number(row[name]) - (query.order?.byChange ? Number(row[previousOf(name)]) : 0)).toFixed(8);
  const leaders = result.rows.filter((row) => rankOf(row) === rankOf(first));
  const superlative = query.order?.descending ? "highest" : "lowest";
  const moved = Number(rankOf(first)) * (query.order?.descending ? 1 : -1) > 0;
  const change = moved
    ? `largest ${query.order?.descending ? "rise" : "fall"} in`
    : `smallest ${query.order?.descending ? "fall" : "rise"} in`;
  const names = capitalised(
    listOf(
      leaders.map((row) => nameOf(output, row)),
      "and",
      MOST_NAMED,
    ),
  );
  const among = query.thresholds.length > 0 ? ` among those with ${limitsOf(output)}` : "";
  const others = leaders.length === 1 ? query.metrics.filter((other) => other !== subject).slice(0, 2) : [];
  const beside =
    others.length > 0
      ? ` (${others.map((other) => `${labelOf(output, other)} ${cellOf(output, first, other)}`).join(", ")})`
      : "";
  const next = result.rows.slice(leaders.length, MOST_NAMED);
  const figure = `${cellOf(output, first, subject)}${movementOf(output, first, subject)}${beside}${next.length > 0 ? `, then ${namedFigures(output, next, subject)}` : ""}`;
  return `${
    query.grain
      ? names
      : listOf(
          leaders.map((row) => nameOf(output, row)),
          "and",
          MOST_NAMED,
        )
  } ${leaders.length > 1 ? "tied for" : "had"} the ${query.order?.byChange ? change : superlative} ${labelOf(output, subject)}${scopeOf(output, query.filters)} ${whenOf(output, subject)}${among}: ${figure}.`;
}

function limitsOf({ query, contract }: QueryOutput): string {
  const limits = query.thresholds.map(({ metric: name, operator, value, ofChange }) => {
    const metric = metricOf(contract, name);
    const label = midSentence(valueColumn(query, metric).label);
    if (ofChange) return `${operator === ">" ? "a rise" : "a fall"} in ${label}`;
    if (value === 0 && (operator === "=" || operator === ">")) return `${operator === "=" ? "no" : "some"} ${label}`;
    return `${label} ${OPERATORS[operator]} ${formatNumber(value, metric.format, contract)}`;
  });
  return listOf(limits);
}

function aboutThreshold(output: QueryOutput): string {
  const { query, result } = output;
  const judged = query.metrics.filter(({ metric }) =>
    query.thresholds.some((threshold) => threshold.metric === metric.name && threshold.operator !== "="),
  );
  const asked = query.metrics.filter(
    ({ metric }) => !query.thresholds.some((threshold) => threshold.metric === metric.name),
  );
  const subject = present(asked[0] ?? judged[0] ?? query.metrics[0], "metric");
  const prefix = asked[0] ? `${labelOf(output, subject)} ` : "";
  const who = result.rows.length === 0 ? `No ${nounsOf(output)}` : namedFigures(output, result.rows, subject, prefix);
  return `${query.grain ? capitalised(who) : who} had ${limitsOf(output)}${scopeOf(output, query.filters)} ${whenOf(output, subject)}.`;
}

function titleOf(output: QueryOutput, subject: MetricQuery): string {
  const { query } = output;
  const label = isShared(query, subject.metric) ? `share of ${labelOf(output, subject)}` : labelOf(output, subject);
  return `${capitalised(label)}${scopeOf(output, [...(query.share?.part ?? []), ...query.filters])} by ${nounsOf(output)} ${whenOf(output, subject)}`;
}

function aboutTrend(output: QueryOutput, subject: MetricQuery): string {
  const { rows } = output.result;
  // Part of a week beside a whole one would read as a collapse.
  const whole = rows.filter(
    (row) =>
      !output.partialDates.includes(String(row[DATE])) && row[valueColumn(output.query, subject.metric).name] !== null,
  );
  const ends = whole.length > 1 ? whole : rows;
  const point = (row: Row | undefined): string =>
    `${cellOf(output, present(row, "row"), subject)} (${nameOf(output, present(row, "row"))})`;
  return `${titleOf(output, subject)} went from ${point(ends[0])} to ${point(ends.at(-1))}.`;
}

function aboutBreakdown(output: QueryOutput, subject: MetricQuery): string {
  const { query, result, contract } = output;
  if (query.order?.ranked)
    return `${titleOf(output, subject)}, ${query.order.descending ? "highest" : "lowest"} in each: ${namedFigures(output, result.rows, subject)}.`;
  if (result.rows.length <= MOST_NAMED)
    return `${titleOf(output, subject)}: ${namedFigures(output, result.rows, subject)}.`;
  const { name } = valueColumn(query, subject.metric);
  const isReal = (row: Row): boolean =>
    row[name] !== null &&
    query.dimensions.every((key) => !dimensionOf(contract, key).residual.includes(String(row[key])));
  const [highest = result.rows[0] as Row] = result.rows
    .filter(isReal)
    .sort((a, b) => Number(b[name]) - Number(a[name]));
  const isOutdone = result.rows.some((row) => Number(row[name]) > Number(highest[name]));
  return `${titleOf(output, subject)}: the highest${isOutdone ? " named one" : ""} was ${namedFigures(output, [highest], subject)}.`;
}
