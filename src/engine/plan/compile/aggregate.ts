import { present, unique } from "../../../lib/collections.ts";
import { aliased, indent, type NamedQuery, select, unionAll } from "../../../lib/sql/layout.ts";
import { operand } from "../../../lib/sql/operand.ts";
import { identifier, type Parameters, stringLiteral } from "../../../lib/sql/statement.ts";
import type { Range } from "../../calendar/days.ts";
import { type Contract, dimensionOf, NOT_SPLIT, type Source, sourcesOf } from "../../contract/contract.ts";
import { pruning } from "../../warehouse/prune.ts";
import { dimensionSql, rangeSql, selectScoped } from "../../warehouse/source-sql.ts";
import { DATE, keysOf } from "../plan.ts";
import type { Query } from "../query.ts";
import { filterSql } from "./filters.ts";
import { daysSuffix, suffixFor, type Tally, talliesOf } from "./tallies.ts";

export const CALENDAR_UNITS = "calendar_units";

export interface Compilation {
  contract: Contract;
  query: Query;
  parameters: Parameters;
}

/** A column of `by_source`, and how one source fills it. */
interface Column {
  name: string;
  tally: Tally;
  measure: string;
  /** Counts the rows behind a `single_row` measure, which must never be more than one. */
  countsRows: boolean;
}

export function isSingleRow(contract: Contract, measure: string): boolean {
  return sourcesOf(contract, measure).some((source) => source.measures.get(measure)?.kind === "single_row");
}

/** A plain breakdown or trend gets a total, counted afresh because distinct counts do not add up. */
export function hasTotal({ contract, query }: Compilation): boolean {
  const addsUp = query.metrics.every(
    ({ metric }) => !metric.measures.some((measure) => isSingleRow(contract, measure)),
  );
  return keysOf(query).length > 0 && addsUp && !query.share && !query.order?.ranked && query.thresholds.length === 0;
}

/** Aggregates each source on its own, stacks the results and regroups them as `combined`. */
export function aggregateSteps(compilation: Compilation): { steps: NamedQuery[]; rowCounts: string[] } {
  const { contract, query } = compilation;
  const tallies = talliesOf(query);
  const columns = tallies.flatMap((tally) => columnsOf(tally, compilation));
  const sources = unique(tallies.flatMap((tally) => [...tally.measures.keys()]));
  const withTotals = (tally: Tally): Tally[] => (hasTotal(compilation) ? [tally, { ...tally, keys: [] }] : [tally]);
  const branches = tallies
    .flatMap(withTotals)
    .flatMap((tally) =>
      [...tally.measures.keys()].map((source) => sourceBranch(source, tally, tallies, columns, compilation)),
    );
  const steps: NamedQuery[] = [
    ...sources.map((source) => rowsStep(source, tallies, compilation)),
    ["by_source", unionAll(branches)],
  ];

  if (query.grain || query.averagePer) {
    const needed = tallies.filter((tally) => !tally.isWhole && (query.averagePer || !tally.isPrevious));
    const fillers = needed.flatMap(withTotals).map((tally) => calendarBranch(tally, columns, compilation));
    steps.push(["with_calendar", unionAll(["SELECT * FROM by_source", ...fillers])]);
  }
  const keys = keysOf(query).map(identifier);
  const sums = columns.map(({ name, measure, countsRows }) => {
    const sum = `SUM(${identifier(name)})`;
    const isKept = !countsRows && isSingleRow(contract, measure);
    return aliased(isKept ? `IF(SUM(${name}_rows) = 0, 0, ${sum})` : `COALESCE(${sum}, 0)`, identifier(name));
  });
  steps.push([
    "combined",
    select({ columns: [...keys, ...sums], from: steps.at(-1)?.[0] ?? "", groupBy: keys.length }),
  ]);
  return { steps, rowCounts: columns.filter((column) => column.countsRows).map((column) => column.name) };
}

function columnsOf(tally: Tally, { contract, query }: Compilation): Column[] {
  const metrics = query.metrics.filter(
    (metric) => suffixFor(daysSuffix(query, metric), tally.isWhole, tally.isPrevious) === tally.suffix,
  );
  const measures = unique([
    ...metrics.flatMap(({ metric }) => metric.measures),
    ...(query.averagePer ? [CALENDAR_UNITS] : []),
  ]);
  return measures.flatMap((measure) => {
    const column = { name: measure + tally.suffix, tally, measure, countsRows: false };
    return isSingleRow(contract, measure)
      ? [column, { ...column, name: `${column.name}_rows`, countsRows: true }]
      : [column];
  });
}

function rangesOf(source: Source, tallies: Tally[]): Range[] {
  const ranges = tallies.filter((tally) => tally.measures.has(source)).flatMap((tally) => tally.range ?? []);
  return source.date ? [...new Map(ranges.map((range) => [`${range.from} ${range.to}`, range])).values()] : [];
}

/** The source's own rows, in scope and in the period, under the contract's names. */
function rowsStep(source: Source, tallies: Tally[], { contract, query, parameters }: Compilation): NamedQuery {
  const ranges = rangesOf(source, tallies);
  const dimensions = unique([...query.dimensions, ...(query.share?.part ?? []).map((filter) => filter.dimension)]);
  const measures = unique(tallies.flatMap((tally) => tally.measures.get(source) ?? []));
  const columns = [
    ...(source.date && (query.grain || ranges.length > 1) ? [aliased(source.date, DATE)] : []),
    ...dimensions.map((name) =>
      aliased(dimensionSql(contract, source, name) ?? stringLiteral(NOT_SPLIT), identifier(name)),
    ),
    ...measures.map((name) => aliased(present(source.measures.get(name), name).sql, identifier(name))),
  ];
  const where = [
    ...(source.date && ranges.length > 0 ? [rangeSql(operand(source.date), ranges, query.allTime, parameters)] : []),
    ...pruning(contract, source, ranges, query.allTime, parameters),
    // A source whose constant fails a filter is not read at all.
    ...query.filters
      .filter((filter) => !source.constants.has(filter.dimension))
      .map((filter) =>
        filterSql(present(dimensionSql(contract, source, filter.dimension), filter.dimension), filter, parameters),
      ),
  ];
  return [`${source.name}_rows`, selectScoped(contract, source, columns, where)];
}

function bucketSql(tally: Tally, { contract, query }: Compilation): string {
  const offset = tally.isPrevious ? query.baseline?.offset : undefined;
  const date = offset ? `DATE_ADD(${DATE}, INTERVAL ${offset.count} ${offset.unit.toUpperCase()})` : DATE;
  if (query.grain === "day") return date;
  return `DATE_TRUNC(${date}, ${query.grain === "week" ? `WEEK(${contract.week_starts.toUpperCase()})` : query.grain?.toUpperCase()})`;
}

/** A branch's leading columns. Keys that its tally is not split by are NULL. */
function keyColumns(tally: Tally, compilation: Compilation, sqlOf: (dimension: string) => string): string[] {
  return keysOf(compilation.query).map((key) => {
    if (!tally.keys.includes(key)) return aliased(`CAST(NULL AS ${key === DATE ? "DATE" : "STRING"})`, identifier(key));
    return aliased(key === DATE ? bucketSql(tally, compilation) : sqlOf(key), identifier(key));
  });
}

function valueColumns(columns: Column[], contract: Contract, sqlOf: (column: Column) => string | undefined): string[] {
  return columns.map((column) => {
    const nothing = !column.countsRows && isSingleRow(contract, column.measure) ? "CAST(NULL AS FLOAT64)" : "0";
    return aliased(sqlOf(column) ?? nothing, identifier(column.name));
  });
}

function sourceBranch(
  source: Source,
  tally: Tally,
  tallies: Tally[],
  columns: Column[],
  compilation: Compilation,
): string {
  const { contract, query, parameters } = compilation;
  const keys = keyColumns(tally, compilation, identifier);
  const values = valueColumns(columns, contract, ({ measure, countsRows, tally: own }) => {
    if (own.suffix !== tally.suffix || !tally.measures.get(source)?.includes(measure)) return undefined;
    if (countsRows) return "COUNT(*)";
    return source.measures.get(measure)?.kind === "count_distinct"
      ? `COUNT(DISTINCT ${identifier(measure)})`
      : `SUM(${identifier(measure)})`;
  });
  const where = [
    ...(tally.range && rangesOf(source, tallies).length > 1
      ? [rangeSql(DATE, [tally.range], query.allTime, parameters)]
      : []),
    ...tally.filters.map((filter) => filterSql(identifier(filter.dimension), filter, parameters)),
  ];
  return select({
    columns: [...keys, ...values],
    from: `${source.name}_rows`,
    where,
    groupBy: tally.keys.length > 0 ? keys.length : 0,
  });
}

/** A row for every day, so that quiet days show in a trend and count in an average. */
function calendarBranch(tally: Tally, columns: Column[], compilation: Compilation): string {
  const { contract, query, parameters } = compilation;
  const { from, to } = present(query.averagePer ? tally.range : query.period, "dates for a trend or average");
  const fromDate = (name: string): string | undefined => dimensionOf(contract, name).fromDate?.sql(DATE);
  const others = tally.keys.filter((key) => key !== DATE && !fromDate(key)).map(identifier);
  const seen = `SELECT DISTINCT ${others.join(", ")} FROM by_source WHERE ${others.map((key) => `${key} IS NOT NULL`).join(" AND ")}`;
  const units = { day: "1", week: "1 / 7", month: `1 / EXTRACT(DAY FROM LAST_DAY(${DATE}))` };
  const values = valueColumns(columns, contract, ({ name }) =>
    query.averagePer && name === CALENDAR_UNITS + tally.suffix ? units[query.averagePer] : undefined,
  );
  return select({
    columns: [...keyColumns(tally, compilation, (name) => fromDate(name) ?? identifier(name)), ...values],
    from: `UNNEST(GENERATE_DATE_ARRAY(${parameters.date(from)}, ${parameters.date(to)})) AS ${DATE}${others.length > 0 ? `\nCROSS JOIN (\n${indent(seen)}\n)` : ""}`,
    where: query.filters.flatMap((filter) => {
      const sql = fromDate(filter.dimension);
      return sql ? [filterSql(sql, filter, parameters)] : [];
    }),
  });
}
