import { unique } from "../../../lib/collections.ts";
import { AskBack } from "../../../lib/outcomes.ts";
import { type Comparison, resolveBaseline } from "../../calendar/comparison.ts";
import type { Grain, Range } from "../../calendar/days.ts";
import { type Period, resolvePeriod } from "../../calendar/period.ts";
import { isPlain, metricOf } from "../../contract/contract.ts";
import type { ClientContext } from "../../plan/client-context.ts";
import { type Analysis, type Filter, figures, inOrder, type Step, type StepOf } from "../../plan/request.ts";

/** One thing that a reading says was asked for. An Analysis is the sum of its claims. */
export type Claim =
  | { kind: "analysis"; of: Analysis["kind"]; premise?: Analysis["premise"] }
  | { kind: "metric"; name: string }
  | { kind: "group"; dimension: string }
  | { kind: "grain"; unit: Grain }
  | ({ kind: "filter" } & Filter)
  | { kind: "period"; dates: Period }
  | { kind: "without"; dates: Period }
  | { kind: "chart"; chart: NonNullable<Analysis["chart"]> }
  | { kind: "write_up" }
  | Step;

export type ClaimOf<K extends Claim["kind"]> = Extract<Claim, { kind: K }>;

export function claimsOf(analysis: Analysis): Claim[] {
  const { kind, premise, metrics, dimensions, grain, filters, period, without = [], chart, forClient } = analysis;
  const claims: (Claim | false | null | undefined)[] = [
    kind !== "figures" && { kind: "analysis", of: kind, ...(premise && { premise }) },
    ...metrics.map((name): Claim => ({ kind: "metric", name })),
    ...dimensions.map((dimension): Claim => ({ kind: "group", dimension })),
    grain && { kind: "grain", unit: grain },
    ...filters.map((filter): Claim => ({ kind: "filter", ...filter })),
    period && { kind: "period", dates: period },
    ...without.map((dates): Claim => ({ kind: "without", dates })),
    ...analysis.steps,
    chart && { kind: "chart", chart },
    forClient && { kind: "write_up" },
  ];
  return claims.flatMap((claim) => claim || []);
}

export function analysisOf(claims: Claim[]): Analysis {
  return claims.reduce(withClaim, figures());
}

function withClaim(analysis: Analysis, claim: Claim): Analysis {
  switch (claim.kind) {
    case "analysis":
      return { ...analysis, kind: claim.of, ...(claim.premise && { premise: claim.premise }) };
    case "metric":
      return { ...analysis, metrics: unique([...analysis.metrics, claim.name]) };
    case "group":
      return { ...analysis, dimensions: unique([...analysis.dimensions, claim.dimension]) };
    case "grain":
      return { ...analysis, grain: claim.unit };
    case "filter": {
      const { kind: _, ...filter } = claim;
      return { ...analysis, filters: [...analysis.filters, filter] };
    }
    case "period":
      return { ...analysis, period: claim.dates };
    case "without":
      return { ...analysis, without: [...(analysis.without ?? []), claim.dates] };
    case "chart":
      return { ...analysis, chart: claim.chart };
    case "write_up":
      return { ...analysis, forClient: true };
    default:
      return { ...analysis, steps: inOrder([...analysis.steps, claim]) };
  }
}

export function filtersIn(claim: Claim): Filter[] {
  if (claim.kind === "filter") return [claim];
  return claim.kind === "share" ? claim.part : [];
}

/** Every metric that a part shows, ranks by or limits. */
export function metricsIn({ metrics, steps }: Analysis): string[] {
  return unique([...metrics, ...steps.flatMap((step) => ("metric" in step && step.metric) || [])]);
}

const ALL_TIME: Range = { from: "0000-01-01", to: "9999-12-31" };

/** Dates that do not exist, or cannot be compared, match nothing. Running the Request says what is wrong with them. */
function ifPossible(resolve: () => Range): Range | undefined {
  try {
    return resolve();
  } catch (error) {
    if (error instanceof AskBack) return undefined;
    throw error;
  }
}

export function daysOf(asked: Period | null, { contract, calendar }: ClientContext): Range | undefined {
  const period = asked ?? contract.defaultPeriod;
  return period.kind === "all_time" ? ALL_TIME : ifPossible(() => resolvePeriod(period, calendar));
}

export function baselineOf(asked: Period | null, against: Comparison, context: ClientContext): Range | undefined {
  const { contract, calendar } = context;
  const period = asked ?? contract.defaultPeriod;
  if (period.kind === "all_time") return undefined;
  return ifPossible(() => resolveBaseline(resolvePeriod(period, calendar), against, calendar));
}

/** Which end of the numbers a direction starts from. Undefined for "best" where nothing says what is better. */
export function endOf(
  direction: StepOf<"rank">["direction"],
  metricName: string | undefined,
  { contract }: ClientContext,
): "highest" | "lowest" | undefined {
  if (direction === "highest" || direction === "lowest") return direction;
  const metric = metricName === undefined ? undefined : metricOf(contract, metricName);
  const isJudged = direction === "best" || direction === "worst";
  if (isJudged && !metric?.better) return undefined;
  const isLowGood = metric?.better === "lower" && (isJudged || !isPlain(metric));
  return (direction === "best" || direction === "top") === isLowGood ? "lowest" : "highest";
}

const filterKey = ({ dimension, values, exclude, pattern }: Filter): unknown[] => [
  dimension,
  exclude,
  pattern ? [pattern.how, pattern.text.toLowerCase()] : values.toSorted(),
];

/** Equal for two claims that give the same figures, however each is put: "best CPL" and "lowest CPL". */
export function meaningOf(claim: Claim, analysis: Analysis, context: ClientContext): string {
  const key = (...parts: unknown[]): string => JSON.stringify([claim.kind, ...parts]);
  const metric = ("metric" in claim && claim.metric) || analysis.metrics[0];
  switch (claim.kind) {
    case "analysis":
      return key(claim.of);
    case "filter":
    case "share":
      return key(filtersIn(claim).map(filterKey).sort());
    case "period":
    case "without": {
      const days = daysOf(claim.dates, context);
      return days ? key(days.from, days.to) : key(claim.dates);
    }
    case "compare":
      return key(baselineOf(analysis.period, claim.against, context)?.from ?? claim.against);
    case "having":
      return key(metric, claim.operator, claim.value, claim.of);
    case "rank":
    case "sort": {
      const cut = claim.kind === "rank" && [claim.place ?? null, claim.place ? null : claim.limit];
      return key(metric, endOf(claim.direction, metric, context), claim.byChange, claim.within.toSorted(), cut);
    }
    default:
      return key(Object.entries(claim).sort());
  }
}
