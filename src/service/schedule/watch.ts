import type { Content } from "../../engine/answer/answer.ts";
import { isKey } from "../../engine/answer/table.ts";
import { type Contract, metricOf } from "../../engine/contract/contract.ts";
import type { Plan } from "../../engine/plan/plan.ts";
import { AskBack } from "../../lib/outcomes.ts";
import { midSentence } from "../../lib/text/english.ts";
import { formatNumber } from "../../lib/text/numbers.ts";
import type { AlertLimit } from "./requests.ts";

/** A limit on a Plan's first metric, in the metric's own units. */
export type Watch = Pick<AlertLimit, "operator" | "value">;

const WORDS = { ">": "goes over", ">=": "reaches", "<": "goes under", "<=": "falls to" };

/** What to run each morning for a limit, and how to say it. */
export function watching(
  plan: Plan,
  { operator, value, isPercent }: AlertLimit,
  contract: Contract,
): { plan: Plan; watch: Watch; title: string } {
  const metric = metricOf(contract, plan.metrics[0] ?? "");
  if (
    plan.job ||
    plan.metrics.length > 1 ||
    plan.comparison ||
    plan.order ||
    plan.share ||
    (isPercent && metric.format !== "percent")
  )
    throw new AskBack(
      "not_understood",
      'I can watch one figure against one limit, as in "tell me if spend goes over 500 a day".',
    );
  const watch = { operator, value: metric.format === "percent" && (isPercent || value >= 1) ? value / 100 : value };
  // "Daily spend" is yesterday's, and "monthly spend" is the month's so far, unless the limit is a floor.
  const unit = plan.grain ?? plan.averagePer;
  const period =
    unit && !plan.period
      ? { kind: "ago" as const, unit, count: Number(unit === "day" || operator.startsWith("<")), fiscal: false }
      : plan.period;
  if (plan.grain && plan.period)
    throw new AskBack("ambiguous", "Is the limit on each of those, or on the whole period? Please give only one.");
  const thresholds = plan.dimensions.length > 0 ? [{ ...watch, metric: null, ofChange: false }] : [];
  const names = plan.filters.flatMap(({ values, exclude }) => `${exclude ? "excluding" : "for"} ${values.join(", ")}`);
  return {
    plan: { ...plan, grain: null, averagePer: plan.period ? plan.averagePer : null, period, thresholds },
    watch,
    title: [
      midSentence(metric.label),
      ...names,
      WORDS[operator],
      formatNumber(watch.value, metric.format, contract),
    ].join(" "),
  };
}

/** What is wrong in an answer, by names that stay the same for as long as it is. */
export function concernsIn(answer: Content, watch: Watch | null): string[] {
  // A ratio with nothing to divide has no value, which is neither over nor under.
  if (answer.status !== "answered") return answer.checks?.includes("all_null") ? [] : ["It cannot be checked"];
  if (!watch) return answer.concerns ?? [];
  const { columns = [], rows = [], stale_sources: stale = [] } = answer;
  // A source that is behind makes every sum look low.
  if (stale.length > 0 && watch.operator.startsWith("<")) return stale.map((label) => `${label} is behind`);
  const figure = columns.find((column) => !isKey(column))?.name ?? "";
  const breaks = (value: number): boolean =>
    ({ ">": value > watch.value, ">=": value >= watch.value, "<": value < watch.value, "<=": value <= watch.value })[
      watch.operator
    ];
  return rows
    .filter((row) => typeof row[figure] === "number" && breaks(Number(row[figure])))
    .map((row) =>
      `Past the limit ${columns
        .filter(isKey)
        .map(({ name }) => row[name])
        .join(", ")}`.trim(),
    );
}
