import type { Content } from "../../engine/answer/answer.ts";
import { concernText } from "../../engine/answer/concerns.ts";
import { onlyPartOf } from "../../engine/answer/run-analysis.ts";
import { isKey } from "../../engine/answer/table.ts";
import { type Contract, metricOf } from "../../engine/contract/contract.ts";
import { type Request, requestOf, type Step, stepOf } from "../../engine/plan/request.ts";
import { AskBack } from "../../lib/outcomes.ts";
import { midSentence } from "../../lib/text/english.ts";
import { formatNumber } from "../../lib/text/numbers.ts";
import type { AlertLimit } from "./requests.ts";

/** A limit on a Request's first metric, in the metric's own units. */
export type Watch = Pick<AlertLimit, "operator" | "value">;

const WORDS = { ">": "goes over", ">=": "reaches", "<": "goes under", "<=": "falls to" };

/** What to run each morning for a limit, and how to say it. */
export function watching(
  request: Request,
  { operator, value, isPercent }: AlertLimit,
  contract: Contract,
): { request: Request; watch: Watch; title: string } {
  const analysis = onlyPartOf(request);
  const average = stepOf(analysis, "average");
  const metric = metricOf(contract, analysis.metrics[0] ?? "");
  if (
    analysis.kind !== "figures" ||
    analysis.metrics.length > 1 ||
    analysis.steps.some(({ kind }) => kind !== "average" && kind !== "having") ||
    (isPercent && metric.format !== "percent")
  )
    throw new AskBack(
      "not_understood",
      'I can watch one figure against one limit, as in "tell me if spend goes over 500 a day".',
    );
  const watch = { operator, value: metric.format === "percent" && (isPercent || value >= 1) ? value / 100 : value };
  // "Daily spend" is yesterday's, and "monthly spend" is the month's so far, unless the limit is a floor.
  const unit = analysis.grain ?? average?.per;
  const period =
    unit && !analysis.period
      ? { kind: "ago" as const, unit, count: Number(unit === "day" || operator.startsWith("<")), fiscal: false }
      : analysis.period;
  if (analysis.grain && analysis.period)
    throw new AskBack("ambiguous", "Is the limit on each of those, or on the whole period? Please give only one.");
  const steps: Step[] = average && analysis.period ? [average] : [];
  if (analysis.dimensions.length > 0) steps.push({ kind: "having", ...watch, metric: null, of: "value" });
  const names = analysis.filters.flatMap(
    ({ values, pattern, exclude }) =>
      `${exclude ? "excluding" : "for"} ${pattern ? `names with "${pattern.text}"` : values.join(", ")}`,
  );
  return {
    request: requestOf({ ...analysis, grain: null, period, steps }),
    watch,
    title: [
      midSentence(metric.label),
      ...names,
      WORDS[operator],
      formatNumber(watch.value, metric.format, contract),
    ].join(" "),
  };
}

/** The problems in an answer. Each keeps the same name while it lasts, so that an alert fires once for it. */
export function concernsIn(answer: Content, watch: Watch | null): string[] {
  const { further, ...first } = answer;
  if (further) return [first, ...further].flatMap((part) => concernsIn(part, watch));
  // A ratio with nothing to divide has no value, which is neither over nor under.
  if (answer.status !== "answered") return answer.checks?.includes("all_null") ? [] : ["It cannot be checked"];
  if (!watch) return (answer.concerns ?? []).map(concernText);
  const { columns = [], rows = [], stale_sources: stale = [] } = answer;
  // A source that is behind makes every sum look low.
  if (stale.length > 0 && watch.operator.startsWith("<"))
    return stale.map((source) => concernText({ code: "feed", data: { source, state: "behind" } }));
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
