import type { Answer } from "../answer/answer.ts";
import { partsOf, withParts } from "../answer/parts.ts";
import type { Outcome } from "./answer-question.ts";

export const MAX_ATTEMPTS = 3;
/** Providers count their limits by the minute. A longer wait would hold up the rest of the thread. */
const LONGEST_WAIT_MS = 120_000;
const LONGEST_SILENT_WAIT_MS = 5000;

interface NextStep {
  /** What the asker should see now, if anything. */
  shown?: Answer;
  /** Undefined when there will be no further attempt. */
  retryInMs?: number;
}

const NARROWING = "A shorter period or fewer breakdowns may help.";

/** A refusal is final. A fault is retried while attempts and money last, and a timeout or a long wait is reported at once. */
export function afterAttempt(
  { answer, retryAfterMs = 0, warehouseFault }: Outcome,
  attempt: number,
  earlierUsd: number,
  budgetUsd = Number.POSITIVE_INFINITY,
): NextStep {
  const totalled = { ...answer, cost_usd: answer.cost_usd + earlierUsd };
  if (answer.status !== "error")
    return { shown: earlierUsd > 0 ? withParts(totalled, partsOf(totalled).map(afterCostlyFault)) : totalled };
  const timedOut = answer.reason === "timeout";
  const saying = (more: string): Answer => ({ ...totalled, text: `${answer.text} ${more}` });
  if (retryAfterMs > LONGEST_WAIT_MS)
    return {
      shown: saying(`I have no number for you. Please ask again in ${Math.ceil(retryAfterMs / 60_000)} minutes.`),
    };
  // A spent quota, a missing permission or a query that is too heavy will be the same in two seconds.
  if (warehouseFault === "blocked" || warehouseFault === "too_heavy" || warehouseFault === "no_drive")
    return { shown: saying("I have no number for you.") };
  if (attempt >= MAX_ATTEMPTS || totalled.cost_usd >= budgetUsd) {
    const mayPass = retryAfterMs > 0 || (answer.reason !== "broken" && answer.reason !== "model");
    const retry = mayPass ? " Please ask again in a few minutes." : "";
    return { shown: saying(`I have no number for you.${timedOut ? ` ${NARROWING}` : retry}`) };
  }
  const retryInMs = Math.max(retryAfterMs, 500 * 4 ** (attempt - 1));
  if (retryInMs > LONGEST_SILENT_WAIT_MS)
    return { shown: saying(`I will try again in ${Math.ceil(retryInMs / 1000)} seconds.`), retryInMs };
  return { shown: timedOut ? saying("I am trying again.") : undefined, retryInMs };
}

/** Earlier failures spent the budget, so this is reported as a fault: the question itself was not too expensive. */
function afterCostlyFault(answer: Answer): Answer {
  if (answer.reason !== "over_budget") return answer;
  const text = `An attempt failed, and there is not enough budget left for another. Please ask again. ${NARROWING}`;
  return { ...answer, status: "error", reason: "unavailable", text };
}
