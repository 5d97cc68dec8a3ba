import { unique } from "../../lib/collections.ts";
import { AskBack } from "../../lib/outcomes.ts";
import { listOf, midSentence } from "../../lib/text/english.ts";
import { intersection, type Range, sameRange, spanOf } from "../calendar/days.ts";
import { formatRange } from "../calendar/format.ts";
import {
  type Contract,
  dimensionOf,
  isPlain,
  type Metric,
  metricOf,
  type Source,
  sourcesOf,
} from "../contract/contract.ts";
import { isAdditive } from "../contract/formula.ts";
import { type Chosen, chooseSources, couldMatch, hasDimension, seenToMatch } from "./choose-sources.ts";
import type { ClientContext } from "./client-context.ts";
import {
  behind,
  checkNoDuplicates,
  extentOf,
  firstDayOf,
  latenessNotes,
  noData,
  sourceNotes,
  usableDays,
} from "./coverage.ts";
import { type Filter, keysOf, type Order, type Plan } from "./plan.ts";
import type { MetricQuery, Query } from "./query.ts";
import { toReleasedPlan } from "./released.ts";
import type { Analysis } from "./request.ts";
import { type Asked, askedDates, baselineFor, checkNamesRan } from "./resolve-dates.ts";
import { checkWholeRows } from "./whole-rows.ts";

interface Choice {
  metric: Metric;
  part: Chosen;
  whole: Chosen;
}

const sourcesIn = (chosen: Chosen): Source[] => [...chosen.bearing.values()].flat();

/** A Plan from a thread or a schedule may be older than the contract. */
function checkNames(plan: Plan, contract: Contract): void {
  const metrics = [...plan.metrics, ...[...plan.thresholds, plan.order].flatMap((part) => part?.metric ?? [])];
  const filters = [...plan.filters, ...(plan.share?.part ?? [])];
  const gone = [
    ...metrics.filter((name) => !contract.metrics.has(name)),
    ...[...plan.dimensions, ...filters.map(({ dimension }) => dimension)].filter(
      (name) => !contract.dimensions.has(name),
    ),
  ];
  // The names are not given: where outsiders can read, one of them may be an internal metric's.
  if (gone.length > 0)
    throw new AskBack("not_in_contract", "That uses a metric or breakdown that I no longer have here.");
}

/** Decides how a Plan can be answered from this client's data, or asks back when it cannot. */
export function resolve(analysis: Analysis, context: ClientContext): Query {
  return resolvePlan(toReleasedPlan(analysis), context);
}

export function resolvePlan(plan: Plan, context: ClientContext): Query {
  const { contract, catalogue, calendar } = context;
  checkNames(plan, contract);
  const first = plan.metrics[0] ?? "";
  const thresholds = plan.thresholds.map((threshold) => ({ ...threshold, metric: threshold.metric ?? first }));
  const order =
    plan.order && keysOf(plan).length > 0
      ? resolveOrder(plan.order, metricOf(contract, plan.order.metric ?? first))
      : null;
  const metrics = unique([
    ...plan.metrics,
    ...thresholds.map((threshold) => threshold.metric),
    order?.metric ?? first,
  ]).map((name) => metricOf(contract, name));
  checkShape(plan, metrics, contract);

  const filters = [...plan.filters, ...(plan.share?.part ?? [])];
  const hasNoDates = metrics.every((metric) =>
    metric.measures.every((measure) => sourcesOf(contract, measure).every((source) => !source.date)),
  );
  const allTime = (plan.period ?? (hasNoDates ? { kind: "all_time" } : contract.defaultPeriod)).kind === "all_time";
  const dated = !allTime || plan.grain !== null || plan.averagePer !== null;
  const choices = metrics.map((metric): Choice => {
    const part = chooseSources(metric, { filters, dimensions: plan.dimensions, dated }, contract, catalogue);
    const whole = plan.share
      ? chooseSources(metric, { filters: plan.filters, dimensions: [], dated }, contract, catalogue)
      : part;
    return { metric, part, whole };
  });
  checkNamesMeet(filters, context);

  const sources = unique(choices.flatMap((choice) => sourcesIn(choice.whole)));
  const asked = askedDates(plan, allTime, sources, context);
  const idleNames = asked.dates ? checkNamesRan(filters, asked.dates, plan.period === null, context) : [];
  const queries = choices.map((choice) => resolveMetric(choice, plan, asked, context));
  const period = spanOf(queries.flatMap((query) => (plan.grain ? query.known : query.range) ?? [])) ?? null;
  const baseline = spanOf(queries.flatMap((query) => query.baseline ?? []));
  checkNoDuplicates(sources, [period ?? [], baseline ?? []].flat(), context);
  const read = queries.flatMap((query) => [query.range ?? [], query.baseline ?? []].flat());
  checkWholeRows(plan, sources, read, context);
  const lateness = asked.dates
    ? [...latenessNotes(sources, asked.dates, context), ...shorteningNotes(queries, asked.dates, contract)]
    : [];
  return {
    ...plan,
    metrics: queries,
    period,
    allTime: allTime && !dated,
    baseline: baseline && asked.baseline ? { ...baseline, offset: asked.baseline.offset } : null,
    thresholds,
    order,
    rosters: wantsZeros(order, thresholds, contract) ? rostersFor(plan, filters, dated, contract) : [],
    stale: asked.dates ? behind(sources, asked.dates, context).map(({ source }) => source) : [],
    notes: unique([
      ...lateness,
      ...choices.flatMap((choice) =>
        choice.part.notes.map((note) =>
          plan.share?.part.length
            ? `${note.replace(/, and so is left out\.$/, "")}, so it counts only towards the whole.`
            : note,
        ),
      ),
      ...idleNames,
      ...(period && period.to >= calendar.today ? ["Today is incomplete, so its figures will change."] : []),
      ...asked.notes,
      ...sourceNotes(sources, period && baseline ? { from: baseline.from, to: period.to } : period, allTime, context),
    ]),
    leansOnCatalogue: allTime || lateness.length > 0 || idleNames.length > 0,
  };
}

function resolveMetric({ metric, part, whole }: Choice, plan: Plan, asked: Asked, context: ClientContext): MetricQuery {
  const query = { metric, sources: part.read, wholeSources: whole.read };
  if (!asked.dates) {
    if (sourcesIn(whole).some((source) => context.catalogue.hasRows(source.name)))
      return { ...query, range: null, baseline: null, known: null };
    throw new AskBack("no_data", `There is no data for ${midSentence(metric.label)} yet.`);
  }
  const strict = !isPlain(metric) || plan.share !== null || plan.comparison !== null || plan.averagePer !== null;
  const { from, to } = usableDays(metric, whole.bearing, asked.dates, strict, context);
  const range = { from, to };
  const baseline = baselineFor(asked, range);
  if (baseline && baseline.from < (firstDayOf(metric, whole.bearing, context.catalogue) ?? "")) {
    throw noData(metric, baseline, sourcesIn(whole), context);
  }
  return {
    ...query,
    range,
    baseline,
    known: intersection(range, extentOf(sourcesIn(whole), context.catalogue) ?? range),
  };
}

function shorteningNotes(queries: MetricQuery[], asked: Range, { locale }: Contract): string[] {
  return queries.flatMap(({ metric, range }) =>
    range && !sameRange(range, asked)
      ? [`${metric.label} uses only ${formatRange(range, locale)}, the days that all its sources cover.`]
      : [],
  );
}

function resolveOrder({ direction, ...order }: Order, metric: Metric): NonNullable<Query["order"]> {
  if ((direction === "best" || direction === "worst") && !metric.better) {
    const text = `The contract does not say whether more or less ${midSentence(metric.label)} is ${direction === "best" ? "better" : "worse"}. Do you want the highest or the lowest?`;
    throw new AskBack("ambiguous", text, ["highest", "lowest"]);
  }
  const topIsLowest = metric.better === "lower" && !isPlain(metric);
  const descending = {
    highest: true,
    lowest: false,
    best: metric.better === "higher",
    worst: metric.better === "lower",
    top: !topIsLowest,
    bottom: topIsLowest,
  }[direction];
  return { ...order, metric: metric.name, descending };
}

function checkShape(plan: Plan, metrics: Metric[], contract: Contract): void {
  if (!plan.comparison && (plan.order?.byChange || plan.thresholds.some((threshold) => threshold.ofChange))) {
    throw new AskBack("ambiguous", "Changed since when?", ["vs previous period", "vs last year"]);
  }
  const picksDays = [...plan.dimensions, ...plan.filters.map((filter) => filter.dimension)].some(
    (name) => dimensionOf(contract, name).fromDate,
  );
  if (picksDays && plan.averagePer && plan.averagePer !== "day") {
    throw new AskBack(
      "ambiguous",
      `For particular days of the week I can average per day, or show each ${plan.averagePer}.`,
      ["average per day", `by ${plan.averagePer}`],
    );
  }
  // Someone counted in January and again in February is counted once in the period, so dividing would understate.
  const distinct = metrics.find(
    (metric) =>
      isPlain(metric) &&
      sourcesOf(contract, metric.measures[0] ?? "").some(
        (source) => source.measures.get(metric.measures[0] ?? "")?.kind === "count_distinct",
      ),
  );
  if (distinct && plan.averagePer && plan.averagePer !== "day") {
    throw new AskBack(
      "ambiguous",
      `${distinct.label} counts each one once, so it cannot be averaged over ${plan.averagePer}s. I can show each ${plan.averagePer}.`,
      [`by ${plan.averagePer}`],
    );
  }
  const asked = metrics.filter((metric) => plan.metrics.includes(metric.name));
  const ratio = asked.find((metric) => !isAdditive(metric.expression));
  if (plan.share && ratio) {
    throw new AskBack(
      "cannot_split",
      `${ratio.label} is a ratio, so it has no shares. Ask for the share of one of its parts.`,
    );
  }
  if (plan.share && (plan.averagePer || (plan.share.part.length === 0 && keysOf(plan).length === 0))) {
    throw new AskBack("ambiguous", "A share of what? Name the part, or add a breakdown.");
  }
  if (plan.averagePer && asked.every((metric) => !isAdditive(metric.expression))) {
    const text = `${ratio?.label} is a ratio, and an average of ratios would mislead. I can give it for the whole period, or ${plan.averagePer} by ${plan.averagePer}.`;
    throw new AskBack("ambiguous", text, ["overall", `by ${plan.averagePer}`]);
  }
}

/** Names that each exist, but never in the same source, match nothing. That is not a zero. */
function checkNamesMeet(filters: Filter[], { contract, catalogue }: ClientContext): void {
  const named = filters.filter((filter) => !filter.exclude && !dimensionOf(contract, filter.dimension).fromDate);
  if (
    named.length === 0 ||
    contract.sources.some((source) => couldMatch(source, filters) && seenToMatch(source, named, catalogue))
  )
    return;
  throw new AskBack(
    "no_data",
    `Nothing in the data is ${named.map((filter) => listOf(filter.values, "or", 3)).join(" and also ")}.`,
  );
}

/** Whether a row with none of the metric could be in the answer. */
function wantsZeros(order: Query["order"], thresholds: Query["thresholds"], contract: Contract): boolean {
  const isSum = (metric: string): boolean => isAdditive(metricOf(contract, metric).expression);
  const admitsZero = thresholds.some(
    ({ metric, operator, value, ofChange }) => isSum(metric) && !ofChange && (operator.startsWith("<") || value === 0),
  );
  return admitsZero || Boolean(order?.ranked && !order.descending && !order.byChange && isSum(order.metric));
}

/** What money was spent on is what ran, whether or not it got results. */
function rostersFor(plan: Plan, filters: Filter[], dated: boolean, contract: Contract): Source[] {
  if (plan.dimensions.length === 0) return [];
  const needed = [...plan.dimensions, ...filters.map((filter) => filter.dimension)];
  return unique([...contract.costMeasures].flatMap((measure) => sourcesOf(contract, measure))).filter(
    (source) =>
      couldMatch(source, filters) &&
      (source.date || !dated) &&
      needed.every((name) => hasDimension(contract, source, name)),
  );
}
