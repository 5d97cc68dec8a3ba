import type { Quantity } from "../../../../lib/text/tokens.ts";
import { metricOf } from "../../../contract/contract.ts";
import type { StepOf } from "../../../plan/request.ts";
import { type Direction, type ElementOf, is, type Operator } from "../elements.ts";
import { metricBefore } from "./metrics.ts";
import type { ParsedQuestion } from "./question.ts";

type Having = StepOf<"having">;

const MIRRORED: Record<Operator, Operator> = { ">": "<", ">=": "<=", "<": ">", "<=": ">=", "=": "=" };

/** Whether a word of change points up. Undefined for "changed", and for "improved" where nothing says what is better. */
export function rises(
  question: ParsedQuestion,
  direction: Direction | undefined,
  metric: string | undefined,
): boolean | undefined {
  if (direction === "highest" || direction === "lowest") return direction === "highest";
  const better = direction && metric && metricOf(question.context.contract, metric).better;
  return better ? (better === "higher") === (direction === "best") : undefined;
}

/** A number in the metric's own units. A unit that does not fit the metric raises a doubt. */
function inOwnUnits(question: ParsedQuestion, { value, unit }: Quantity, metric: string | undefined): number {
  if (!metric || value === 0) return value;
  const { format } = metricOf(question.context.contract, metric);
  // A rate "under 0.5" is more likely 0.5% than 50%, but either may be meant.
  if (format === "percent" && !unit && value < 1) question.doubts.raise();
  if (unit && unit !== format && !(unit === "percent" && format === "multiple")) question.doubts.raise();
  return format === "percent" || (unit === "percent" && format === "multiple")
    ? Number((value / 100).toPrecision(12))
    : value;
}

/** The word of change that a limit is on: "fell by more than 20%", "more than 20% higher". Not so in "fell below 2%". */
function changeUnder(
  question: ParsedQuestion,
  limit: ElementOf<"limit">,
): ElementOf<"change" | "comparative"> | undefined {
  const after = question.after(limit);
  if (is(after, "change", "comparative") && !limit.metric) return after;
  const before = question.before(limit, "metric", "period", "name", "versus", "earlier", "overTime");
  if (!is(before, "change")) return undefined;
  const words = question.textOf(limit).toLowerCase();
  const isPercent = typeof limit.amount === "object" && limit.amount.unit === "percent";
  const isLevel = /^(?:above|below)/.test(words) || (/^(?:over|under)/.test(words) && !isPercent);
  if (!isLevel) return before;
  question.use(before);
  return undefined;
}

/** "CPL over 100", "no leads", "down by more than 20%". */
export function limitsOf(question: ParsedQuestion, metrics: string[]): Having[] {
  let lastMetric: string | undefined;
  return question.take("limit").flatMap((limit): Having[] => {
    const { operator, amount } = limit;
    const next = question.after(limit, "change", "comparative");
    const following =
      is(next, "metric") && (next.role === "basis" || typeof amount === "string") ? next.name : undefined;
    const metric = limit.metric ?? metricBefore(question, limit)?.name ?? following ?? lastMetric;
    lastMetric = metric;
    if (!metric && metrics.length > 1) question.doubts.raise();
    const judged = metric ?? metrics[0];
    const having = { kind: "having" as const, metric: metric ?? null, operator, of: "value" as const };
    if (typeof amount === "string") return [{ ...having, value: amount }];

    const change = changeUnder(question, limit);
    if (!change) return [{ ...having, value: inOwnUnits(question, amount, judged) }];
    question.use(change);
    const up = rises(question, change.direction, judged);
    if (up === undefined) {
      question.doubts.leaveOut(change, limit);
      return [];
    }
    const isRelative = amount.unit === "percent";
    const size = isRelative ? Number((amount.value / 100).toPrecision(12)) : inOwnUnits(question, amount, judged);
    const of = isRelative ? ("relative_change" as const) : ("change" as const);
    const step = { ...having, of, operator: up ? operator : MIRRORED[operator], value: up ? size : -size };
    // "Down by less than 20%" is still down.
    return operator.startsWith("<") ? [step, { ...step, operator: up ? ">" : "<", value: 0 }] : [step];
  });
}
