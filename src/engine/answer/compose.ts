import { unique } from "../../lib/collections.ts";
import { listOf, midSentence } from "../../lib/text/english.ts";
import { type Day, unitAround } from "../calendar/days.ts";
import { formatRange } from "../calendar/format.ts";
import { dimensionOf } from "../contract/contract.ts";
import type { ClientContext } from "../plan/client-context.ts";
import { DATE, type Filter } from "../plan/plan.ts";
import type { Query } from "../plan/query.ts";
import { type Result, whyNoValue } from "../plan/verify/result.ts";
import type { Content } from "./answer.ts";
import { definitionOf } from "./explain.ts";
import { headlineOf, nameOf, type QueryOutput } from "./headline.ts";

export function compose(query: Query, result: Result, context: ClientContext): Content {
  const { contract } = context;
  const partialDates = partialBuckets(query, result, context);
  const output: QueryOutput = { query, result, contract, partialDates };
  const limit = query.order?.within.length === 0 ? query.order.limit : null;
  return {
    status: "answered",
    text: headlineOf(output),
    notes: [
      ...result.cautions.map((caution) => caution.text),
      ...leftOutNotes(output),
      ...(limit && result.rows.length > limit ? ["Rows that tie for the last place are all shown."] : []),
      ...(partialDates.length > 0 ? [`A ${query.grain} marked (part) is only partly inside these dates.`] : []),
      ...query.notes,
    ],
    period: query.period ?? undefined,
    compare_period: query.baseline ? { from: query.baseline.from, to: query.baseline.to } : undefined,
    columns: result.columns,
    rows: result.rows,
    total: result.total,
    partial_dates: partialDates.length > 0 ? partialDates : undefined,
    basis: basisOf(output),
    stale_sources: query.stale.length > 0 ? query.stale.map(({ label }) => label) : undefined,
    checks: [
      ...result.cautions.flatMap((caution) => caution.check ?? []),
      ...(result.leftOut.some(({ why }) => why === "residual") ? (["residual_in_ranking"] as const) : []),
    ],
    locale: contract.locale,
    currency: contract.currency,
  };
}

function partialBuckets({ grain, metrics }: Query, { rows }: Result, { calendar }: ClientContext): Day[] {
  if (!grain) return [];
  const dates = unique(rows.map((row) => String(row[DATE])));
  return dates.filter((date) => {
    if (grain === "day") return date >= calendar.today;
    const { from, to } = unitAround(date, grain, calendar);
    return metrics.some(
      ({ known }) => known && ((from < known.from && known.from <= to) || (from <= known.to && known.to < to)),
    );
  });
}

function leftOutNotes(output: QueryOutput): string[] {
  const { query, result, contract } = output;
  const judged = query.metrics.filter(
    ({ metric }) =>
      metric.name === query.order?.metric || query.thresholds.some((threshold) => threshold.metric === metric.name),
  );
  return result.leftOut.map(({ why, rows, count }) => {
    const subject =
      judged.find(({ metric }) =>
        why === "no value" ? rows.some((row) => row[metric.name] === null) : metric.name === query.order?.metric,
      ) ?? judged[0];
    const label = midSentence(subject?.metric.label ?? "");
    const names = rows.map((row) => nameOf(output, row));
    const reason = {
      residual: "as no real category",
      "no value": `for having no ${label} (${subject ? whyNoValue(subject, contract) : ""})`,
      "low volume": `for too little volume to rank on ${label} (under ${subject?.metric.min_volume})`,
    }[why];
    return `Left out ${reason}: ${listOf(count > rows.length ? [...names, `${count - rows.length} more`] : names, "and", 20)}.`;
  });
}

function basisOf({ query, contract }: QueryOutput): string[] {
  const { period, baseline } = query;
  const describe = (filters: Filter[]): string =>
    filters
      .map(
        ({ dimension, values, exclude }) =>
          `${midSentence(dimensionOf(contract, dimension).label)} is ${exclude ? "not " : ""}${listOf(values, "or", 12)}`,
      )
      .join("; ");
  const against = baseline ? `, against ${formatRange(baseline, contract.locale)}` : "";
  return [
    period
      ? `Dates: ${formatRange(period, contract.locale)}${against} (${contract.timezone}).`
      : "Dates: all time, as the data has no dates.",
    ...(query.filters.length > 0 ? [`Filters: ${describe(query.filters)}.`] : []),
    ...(query.share?.part.length ? [`Share: where ${describe(query.share.part)}, out of the whole.`] : []),
    ...query.metrics.map(({ metric, sources }) =>
      definitionOf(metric, contract, unique([...sources.values()].flat().map((source) => source.label))),
    ),
  ];
}
