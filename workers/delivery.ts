import { type Chat, type Platform, RateLimited, Undeliverable } from "../src/chat/chat.ts";
import { present } from "../src/collections.ts";
import type { Log } from "../src/log.ts";
import { messageOf } from "../src/outcomes.ts";
import type { Handler } from "../src/queue/backend.ts";
import type { Deliveries, Delivery } from "../src/store/deliveries.ts";
import type { Questions } from "../src/store/questions.ts";

const LEASE_MS = 45_000;
const LONGEST_PAUSE_MS = 5 * 60_000;
/** About a day of trying. */
const MAX_FAILURES = 300;

interface Dependencies {
  questions: Questions;
  deliveries: Deliveries;
  chats: Partial<Record<Platform, Chat>>;
  log: Log;
}

/**
 * Brings a question's reply up to date, whichever stage queued the job. The placeholder always goes first:
 * posting cannot be made safe to repeat and editing can, so a lost reply may double a placeholder but never an answer.
 */
export function deliveryHandler({ questions, deliveries, chats, log }: Dependencies): Handler {
  const deliver = async ({ question_id: id, message_id, shown_answer_id }: Delivery): Promise<void> => {
    const { platform, reply_to: to } = present(await questions.find(id), "question");
    const chat = present(chats[platform], `settings for ${platform} on this worker`);
    const placeholder = message_id ?? (await chat.postPlaceholder(to));
    if (message_id === null) await deliveries.save(id, { message_id: placeholder }, LEASE_MS);
    const latest = await questions.latestAnswer(id);
    if (!latest || latest.id === shown_answer_id) return deliveries.save(id, {});
    const shownIn = await chat.showAnswer(to, placeholder, id, latest.answer);
    await deliveries.save(id, {
      message_id: shownIn,
      shown_answer_id: latest.id,
      state: latest.final ? "delivered" : "open",
    });
  };

  return async (id) => {
    const delivery = await deliveries.claim(id, LEASE_MS);
    if (delivery === undefined) return undefined;
    if ("busyForMs" in delivery) return delivery.busyForMs;
    try {
      return void (await deliver(delivery));
    } catch (err) {
      const failures = delivery.failures + 1;
      const isFinal = err instanceof Undeliverable || failures >= MAX_FAILURES;
      const pauseMs = err instanceof RateLimited ? err.retryAfterMs : Math.min(LONGEST_PAUSE_MS, 250 * 2 ** failures);
      log[isFinal ? "error" : "warn"](
        { err, question: id },
        isFinal ? "The answer cannot be delivered" : "Delivery failed and will be retried",
      );
      await deliveries.save(
        id,
        { failures, last_error: messageOf(err), state: isFinal ? "undeliverable" : "open" },
        pauseMs,
      );
      return isFinal ? undefined : pauseMs;
    }
  };
}
