import { clientOfChannel, unmappedChannel } from "../src/access/channels.ts";
import { answerOf, contentOf } from "../src/answer/answer.ts";
import { Fault, type Refusal } from "../src/outcomes.ts";
import { answerQuestion, type Outcome } from "../src/pipeline/answer-question.ts";
import type { Engine } from "../src/pipeline/engine.ts";
import { afterAttempt, MAX_ATTEMPTS } from "../src/pipeline/retry.ts";
import { NEW_THREAD } from "../src/question/thread.ts";
import type { Handler } from "../src/queue/backend.ts";
import type { Queues } from "../src/queue/queues.ts";
import type { Question, Questions } from "../src/store/questions.ts";

const LEASE_GRACE_MS = 10_000;

interface Dependencies {
  engine: Engine;
  questions: Questions;
  queues: Queues;
  /** The most questions of one client that may run at once, so that a flood leaves room for the others. */
  perClient: number;
}

export function answerHandler({ engine, questions, queues, perClient }: Dependencies): Handler {
  return async (id) => {
    const question = await questions.find(id);
    if (!question || question.settled) return void (await queues.deliver(id, "answer"));
    const mapped = clientOfChannel(question.platform, question.channel, engine.contracts);
    const contract = mapped?.client === question.client ? mapped : undefined;
    const attempt = await questions.claim(question, (contract?.budget.seconds ?? 0) * 1000 + LEASE_GRACE_MS, perClient);
    if (attempt === undefined) return waitFor(question);

    const without = (why: Refusal | Fault): Outcome => ({
      answer: answerOf(contentOf(why), question.client),
      thread: NEW_THREAD,
    });
    let outcome: Outcome;
    if (!contract) outcome = without(unmappedChannel(question.channel));
    // Attempts beyond the usual ones were claimed by workers that died, perhaps of this very question.
    else if (attempt > MAX_ATTEMPTS + 2)
      outcome = without(new Fault("internal", "I was interrupted each time I tried that."));
    else
      outcome = await answerQuestion(
        { id, contract, text: question.text, thread: await questions.threadOf(question.conversation, contract.client) },
        engine,
      );

    const earlierUsd = attempt > 1 ? await questions.costSoFar(id) : 0;
    const { shown, retryInMs } = afterAttempt(outcome, attempt, earlierUsd, contract?.budget.usd ?? 0);
    await questions.finishAttempt(id, outcome, shown, retryInMs === undefined);
    const { status, reason, route, cost_usd, ms } = outcome.answer;
    engine.log.info(
      { question: id, client: question.client, attempt, status, reason, route, cost_usd, ms },
      "Attempt finished",
    );
    if (shown) await queues.deliver(id, retryInMs === undefined ? "answer" : "notice");
    return retryInMs;
  };
}

/** A job that is early looks again soon, and less often the longer it has waited. */
function waitFor({ received_at }: Question): number {
  return Math.round(
    Math.min(2000, Math.max(50, (Date.now() - received_at.getTime()) / 4)) * (0.75 + Math.random() / 2),
  );
}
