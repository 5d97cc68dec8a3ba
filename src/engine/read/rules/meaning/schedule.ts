import { EVERY_MORNING } from "../../../calendar/cadence.ts";
import { type Analysis, requestOf, stepOf, stepsOf } from "../../../plan/request.ts";
import type { Intent } from "../../reading.ts";
import { type Element, type ElementOf, is } from "../elements.ts";
import { type Doubts, Unclear } from "./question.ts";

/** The words that make a question into a digest or an alert, and not part of the question itself. */
export const isScheduling = (element: Element): boolean => is(element, "cadence", "here");

const cadenceIn = (elements: Element[]): ElementOf<"cadence"> | undefined => elements.find((one) => is(one, "cadence"));

function isPrivate(elements: Element[]): boolean {
  const said = elements.filter((one) => is(one, "here", "send", "alert"));
  return (said.find((one) => is(one, "here")) ?? said[0])?.isPrivate ?? true;
}

/** Whether "tell me if …" is about the future. "Tell me if we are on budget" is a question. */
export function asksForAlert(elements: Element[], doubts: Doubts): boolean {
  const alert = elements.find((one) => is(one, "alert"));
  if (!alert?.mayBeQuestion) return alert !== undefined;
  const tenses = elements.flatMap((one) => (is(one, "verb") ? one.tense : []));
  if (tenses.includes("past")) return false;
  const hasCondition = elements.some(
    (one) =>
      is(one, "limit") || (is(one, "target") && one.side) || (is(one, "analysis") && /unusual|stopped/.test(one.of)),
  );
  const isEvent = tenses.includes("event") || elements.some((one) => is(one, "change", "analysis"));
  if (hasCondition && !isEvent) doubts.raise();
  return hasCondition;
}

export function digestOf(elements: Element[], parts: Analysis[], doubts: Doubts): Intent {
  // "Spend every Monday" may be a question about Mondays.
  if (!elements.some((one) => is(one, "send"))) doubts.raise();
  return {
    kind: "digest",
    request: requestOf(...parts),
    cadence: cadenceIn(elements)?.cadence ?? EVERY_MORNING,
    isPrivate: isPrivate(elements),
  };
}

/** What to run each morning, and the limit that its first figure is held to. */
export function alertOf(elements: Element[], [analysis, ...others]: Analysis[], doubts: Doubts): Intent {
  const alert = {
    kind: "alert" as const,
    cadence: cadenceIn(elements)?.cadence ?? EVERY_MORNING,
    isPrivate: isPrivate(elements),
  };
  const [limit, ...further] = analysis ? stepsOf(analysis, "having") : [];
  if (analysis && others.length === 0 && /^(?:pacing|unusual|stopped|freshness)$/.test(analysis.kind))
    return { ...alert, request: requestOf(analysis), watch: null };
  const isPlainLimit = limit && typeof limit.value === "number" && limit.of === "value" && limit.operator !== "=";
  const hasOtherSteps = analysis?.steps.some(({ kind }) => kind !== "having" && kind !== "average");
  const metric = limit?.metric ?? analysis?.metrics[0];
  const isOneFigure =
    analysis && (analysis.dimensions.length > 0 || (further.length === 0 && analysis.metrics.length === 1));
  if (
    !analysis ||
    others.length > 0 ||
    analysis.kind !== "figures" ||
    !isPlainLimit ||
    hasOtherSteps ||
    !isOneFigure ||
    metric !== analysis.metrics[0]
  )
    throw new Unclear(
      "not_understood",
      'I can watch one figure against one limit, as in "alert me if spend goes over 500 a day".',
    );

  const { grain, period, dimensions } = analysis;
  if (grain && period)
    throw new Unclear("ambiguous", "Is the limit on each of those, or on the whole period? Please give only one.");
  // "Daily spend" is yesterday's, and "monthly spend" is the month's so far, unless the limit is a floor.
  const average = stepOf(analysis, "average");
  const unit = grain ?? average?.per;
  const isWhole = unit === "day" || limit.operator.startsWith("<");
  if (further.length > 0) doubts.raise();
  const watched: Analysis = {
    ...analysis,
    grain: null,
    period: unit && !period ? { kind: "ago", unit, count: Number(isWhole), fiscal: false } : period,
    steps: [
      ...(average && period ? [average] : []),
      ...(dimensions.length > 0 ? [{ ...limit, metric: null }, ...further] : []),
    ],
  };
  return {
    ...alert,
    request: requestOf(watched),
    watch: { operator: limit.operator as ">", value: Number(limit.value) },
  };
}
