import { present } from "../../lib/collections.ts";
import { dimensionOf } from "../contract/contract.ts";
import { valueColumn } from "../plan/compile/columns.ts";
import { type MetricQuery, metricIn } from "../plan/query.ts";
import { DATE, keysOf } from "../plan/request.ts";
import {
  aboutFigures,
  aboutOneRow,
  cellOf,
  MOST_NAMED,
  namedFigures,
  nameOf,
  type QueryOutput,
  scopeOf,
  titleOf,
} from "../plan/wording.ts";
import type { Row } from "../warehouse/warehouse.ts";

/** One sentence: the last step's, if it has one, or else whatever suits the shape of the rows. */
export function headlineOf(output: QueryOutput): string {
  const { query, result } = output;
  for (const stage of query.stages.toReversed()) {
    const headline = stage.headline?.(output);
    if (headline) return headline;
  }
  const first = present(result.rows[0], "row");
  if (keysOf(query).length === 0) return aboutFigures(output, first, scopeOf(output));
  if (result.rows.length === 1) return aboutOneRow(output, first);
  const subject = metricIn(query, query.order?.metric);
  const isTrend = query.grain && query.dimensions.length === 0 && !query.order;
  return isTrend ? aboutTrend(output, subject) : aboutBreakdown(output, subject);
}

function aboutTrend(output: QueryOutput, subject: MetricQuery): string {
  const { rows } = output.result;
  const { name } = valueColumn(output.query, subject);
  // Part of a week beside a whole one would read as a collapse.
  const whole = rows.filter((row) => !output.partialDates.includes(String(row[DATE])) && row[name] !== null);
  const ends = whole.length > 1 ? whole : rows;
  const point = (row: Row | undefined): string =>
    `${cellOf(output, present(row, "row"), subject)} (${nameOf(output, present(row, "row"))})`;
  return `${titleOf(output, subject)} went from ${point(ends[0])} to ${point(ends.at(-1))}.`;
}

function aboutBreakdown(output: QueryOutput, subject: MetricQuery): string {
  const { query, result, contract } = output;
  if (result.rows.length <= MOST_NAMED)
    return `${titleOf(output, subject)}: ${namedFigures(output, result.rows, subject)}.`;
  const { name } = valueColumn(query, subject);
  const isReal = (row: Row): boolean =>
    row[name] !== null &&
    query.dimensions.every((key) => !dimensionOf(contract, key).residual.includes(String(row[key])));
  const [highest = result.rows[0] as Row] = result.rows
    .filter(isReal)
    .sort((a, b) => Number(b[name]) - Number(a[name]));
  const isOutdone = result.rows.some((row) => Number(row[name]) > Number(highest[name]));
  return `${titleOf(output, subject)}: the highest${isOutdone ? " named one" : ""} was ${namedFigures(output, [highest], subject)}.`;
}
