import type { Answer } from "../answer/answer.ts";
import { partsOf, withParts } from "../answer/parts.ts";
import type { Outcome } from "./answer-question.ts";

export const MAX_ATTEMPTS = 3;

interface NextStep {
  /** What the asker should see now, if anything. */
  shown?: Answer;
  /** Undefined when there will be no further attempt. */
  retryInMs?: number;
}

const NARROWING = "A shorter period or fewer breakdowns may help.";

/** A refusal is final. A fault is retried while attempts and money last, and a timeout is reported at once. */
export function afterAttempt(
  { answer }: Outcome,
  attempt: number,
  earlierUsd: number,
  budgetUsd = Number.POSITIVE_INFINITY,
): NextStep {
  const totalled = { ...answer, cost_usd: answer.cost_usd + earlierUsd };
  if (answer.status !== "error")
    return { shown: earlierUsd > 0 ? withParts(totalled, partsOf(totalled).map(afterCostlyFault)) : totalled };
  const timedOut = answer.reason === "timeout";
  if (attempt >= MAX_ATTEMPTS || totalled.cost_usd >= budgetUsd) {
    const mayPass = answer.reason !== "broken" && answer.reason !== "model";
    const retry = mayPass ? " Please ask again in a few minutes." : "";
    const advice = timedOut ? ` ${NARROWING}` : retry;
    return { shown: { ...totalled, text: `${answer.text} I have no number for you.${advice}` } };
  }
  return {
    shown: timedOut ? { ...totalled, text: `${answer.text} I am trying again.` } : undefined,
    retryInMs: 500 * 4 ** (attempt - 1),
  };
}

/** Earlier failures spent the budget, so this is reported as a fault: the question itself was not too expensive. */
function afterCostlyFault(answer: Answer): Answer {
  if (answer.reason !== "over_budget") return answer;
  const text = `An attempt failed, and there is not enough budget left for another. Please ask again. ${NARROWING}`;
  return { ...answer, status: "error", reason: "unavailable", text };
}
