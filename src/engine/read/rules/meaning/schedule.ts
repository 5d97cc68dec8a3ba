import { type Cadence, EVERY_MORNING, isWordedAsCadence } from "../../../calendar/cadence.ts";
import { type Analysis, requestOf, stepOf, stepsOf } from "../../../plan/request.ts";
import type { Intent } from "../../reading.ts";
import { type Element, is, isContent, type Kind } from "../elements.ts";
import { type Doubts, Unclear } from "./question.ts";

/** The words that make a question into a digest or an alert, and not part of the question itself. */
export const isScheduling = (element: Element): boolean => is(element, "cadence", "here");

function cadenceIn(elements: Element[], doubts: Doubts): Cadence {
  const [first, ...others] = elements.filter((one) => is(one, "cadence"));
  doubts.leaveOut(...others);
  if (!first) return EVERY_MORNING;
  if (first.cadence) return first.cadence;
  throw new Unclear(
    "ambiguous",
    "That time or day does not always exist, so nothing is set. Give a time of day, and for a monthly one a day from 1 to 28.",
  );
}

function isPrivate(elements: Element[]): boolean {
  const said = elements.filter((one) => is(one, "here", "send", "alert"));
  return (said.find((one) => is(one, "here")) ?? said[0])?.isPrivate ?? true;
}

/**
 * "Daily" and "on Mondays" may say when to send, or what to count. They say when if they open or close the message
 * and have "every" or a time in them, or if there is no question beside them.
 */
function saysWhen(element: Element, elements: Element[], message: string): boolean {
  const asked = elements.filter((one) => isContent(one) && one !== element && !is(one, "here", "alert"));
  const isAtEdge = asked.every(({ start }) => start < element.start) || asked.every(({ end }) => end > element.end);
  return asked.length === 0 || (isAtEdge && /every|\d/i.test(message.slice(element.start, element.end)));
}

/** Raises a doubt where words that say when were read as part of the question, or the other way round. */
export function checkCadence(elements: Element[], message: string, doubts: Doubts): void {
  if (!elements.some((one) => is(one, "send", "alert"))) return;
  const mayBeCadence = (one: Element): boolean =>
    is(one, "cadence") || (is(one, "rows", "name") && isWordedAsCadence(message.slice(one.start, one.end)));
  if (elements.some((one) => mayBeCadence(one) && saysWhen(one, elements, message) !== is(one, "cadence")))
    doubts.raise();
}

const PAST = /^(?:went|got|came|rose|fell|dropped|spent|overspent|underspent)\b/i;

/** Whether "tell me if …" is about the future. "Tell me if we are on budget" is a question. */
export function asksForAlert(elements: Element[], message: string, doubts: Doubts): boolean {
  const alert = elements.find((one) => is(one, "alert"));
  if (!alert?.mayBeQuestion) return alert !== undefined;
  const worded = (pattern: RegExp, ...kinds: Kind[]): boolean =>
    elements.some((one) => is(one, ...kinds) && pattern.test(message.slice(one.start, one.end)));
  const tenses = elements.flatMap((one) => (is(one, "verb") ? one.tense : []));
  if (tenses.includes("past") || worded(PAST, "verb", "change", "metric", "target")) return false;
  const hasCondition =
    worded(/^(?:off|out|over|under)/i, "target") ||
    elements.some(
      (one) =>
        is(one, "limit") ||
        (is(one, "target") && one.side) ||
        (is(one, "analysis") && /unusual|stopped|freshness/.test(one.of)),
    );
  const isEvent =
    tenses.includes("event") || worded(/spends?$/i, "target") || elements.some((one) => is(one, "change", "analysis"));
  if (hasCondition && !isEvent) doubts.raise();
  return hasCondition;
}

export function digestOf(elements: Element[], parts: Analysis[], doubts: Doubts): Intent {
  // "Spend every Monday" may be a question about Mondays.
  if (!elements.some((one) => is(one, "send"))) doubts.raise();
  return {
    kind: "digest",
    request: requestOf(...parts),
    cadence: cadenceIn(elements, doubts),
    isPrivate: isPrivate(elements),
  };
}

/** What to run each morning, and the limit that its first figure is held to. */
export function alertOf(elements: Element[], [analysis, ...others]: Analysis[], doubts: Doubts): Intent {
  const alert = {
    kind: "alert" as const,
    cadence: cadenceIn(elements, doubts),
    isPrivate: isPrivate(elements),
  };
  const [first, ...further] = analysis ? stepsOf(analysis, "having") : [];
  // "No leads" is a floor of nothing.
  const limit = first?.operator === "=" && first.value === 0 ? { ...first, operator: "<=" as const } : first;
  if (analysis && others.length === 0 && /^(?:pacing|forecast|unusual|stopped|freshness)$/.test(analysis.kind))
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
