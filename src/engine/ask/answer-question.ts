import { unique } from "../../lib/collections.ts";
import { AskBack, detailOf, Fault, Refusal } from "../../lib/outcomes.ts";
import { type Answer, answerOf, type Content, contentOf } from "../answer/answer.ts";
import { calendarOf } from "../contract/contract.ts";
import { FailedCheck } from "../plan/verify/checks.ts";
import { NEW_THREAD, type Thread, waitingOn } from "../read/thread.ts";
import { WarehouseFault, type WarehouseFaultKind } from "../warehouse/warehouse.ts";
import { Attempt, type AttemptInput } from "./attempt.ts";
import { budgetOf } from "./budget-for.ts";
import type { Engine } from "./engine.ts";
import { withOffers } from "./offers.ts";
import type { ChatIntent } from "./understand.ts";

export const MAX_QUESTION_LENGTH = 2000;

export interface Outcome {
  answer: Answer;
  /** What the thread should remember. Null leaves it as it was. */
  thread: Thread | null;
  /** For the operator: what went wrong, when the status is `error`. */
  detail?: string;
  /** Which of the warehouse's faults it was. Only `timeout` and `unavailable` pass by themselves. */
  warehouseFault?: WarehouseFaultKind;
  /** The least that another attempt should wait, where the fault said. */
  retryAfterMs?: number;
}

interface Attempted extends Outcome {
  /** What the message asks for, where that is not an answer. */
  command?: ChatIntent;
}

/** One attempt at one question. Only `ask` calls it. It never throws: whatever happens becomes an answer of some status. */
export async function answerQuestion(asked: AttemptInput, engine: Engine): Promise<Attempted> {
  const started = performance.now();
  const { contract } = asked;
  const budget = budgetOf(asked.id, contract, engine);
  const attempt = new Attempt(asked, calendarOf(contract, engine.now(), engine.today), engine, budget);
  const finish = (content: Content, thread = attempt.thread, detail?: string): Attempted => {
    const origin = { contract_version: contract.version, route: attempt.route };
    const traced = {
      ...content,
      ...origin,
      ...(content.further && { further: content.further.map((part) => ({ ...part, ...origin })) }),
      notes: [...(content.notes ?? []), ...attempt.notesOnCatalogue(content)],
      checks: unique([...attempt.checks, ...(content.checks ?? [])]),
    };
    return {
      answer: answerOf(traced, contract.client, budget.spentUsd, Math.round(performance.now() - started)),
      thread: content.offers ? withOffers(thread, content.offers) : thread,
      detail,
      command: attempt.command,
    };
  };
  try {
    if (asked.text.length > MAX_QUESTION_LENGTH) {
      throw new Refusal(
        "too_long",
        `That is too long for me. Please keep a question under ${MAX_QUESTION_LENGTH} characters.`,
      );
    }
    return finish(await attempt.run());
  } catch (error) {
    if (error instanceof FailedCheck) attempt.checks.add(error.check);
    if (error instanceof AskBack) return finish(contentOf(error), waitingOn(error, attempt.thread));
    if (error instanceof Refusal) {
      // The thread keeps a question that was over budget, so that a follow-up can narrow it. It forgets other refused ones.
      const isKept = error.reason === "over_budget" && attempt.thread !== NEW_THREAD;
      return finish(contentOf(error), isKept ? attempt.thread : { ...asked.thread, waiting: null });
    }
    engine.log.error({ err: error, question: asked.id, client: contract.client }, "The attempt failed");
    const fault = error instanceof Fault ? error : new Fault("internal", "Something went wrong on my side.");
    const warehouseFault = error instanceof WarehouseFault ? error.kind : undefined;
    return {
      ...finish(contentOf(fault), attempt.thread, detailOf(error)),
      warehouseFault,
      retryAfterMs: fault.retryAfterMs,
    };
  }
}
