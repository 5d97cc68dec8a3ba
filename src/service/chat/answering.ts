import { showsMissingWords } from "../../engine/answer/answer.ts";
import { isExternal } from "../../engine/ask/access/admit.ts";
import type { Audience } from "../../engine/ask/access/principal.ts";
import type { Outcome } from "../../engine/ask/answer-question.ts";
import { outcomeOf } from "../../engine/ask/ask.ts";
import { afterAttempt, MAX_ATTEMPTS } from "../../engine/ask/retry.ts";
import type { Contracts } from "../../engine/contract/load.ts";
import { present } from "../../lib/collections.ts";
import type { Log } from "../../lib/log.ts";
import { Fault, messageOf, Refusal } from "../../lib/outcomes.ts";
import type { Handler } from "../store/queue/backend.ts";
import type { Queues } from "../store/queue/queues.ts";
import type { Chats } from "./chat.ts";
import { RateLimited } from "./chat.ts";
import type { HeardMessage } from "./commands.ts";
import type { Answers } from "./db/answers.ts";
import { askedAt, type Lease, type Question, type Questions } from "./db/questions.ts";
import type { Meter } from "./meter.ts";

const LEASE_GRACE_MS = 20_000;
const WAIT_FOR_EXAM_MS = 60_000;
const WAIT_FOR_CONFIRMATION_MS = 30 * 60_000;
/** When a rate limit lifts, finished answers get the first calls, then people's questions, then everything else. */
const GIVE_WAY_MS = { person: 250, other: 3000 };
/** Slack allows as few as 50 look-ups a minute, so a flood can take many minutes to get through. */
const WAIT_FOR_PLATFORM_MS = 30 * 60_000;

export interface AnswerLimits {
  /** The most questions of one client that may run at once, so that a flood leaves room for the others. */
  perClient: number;
  perPersonPerMinute: number;
}

export interface AnsweringDeps {
  questions: Questions;
  answers: Answers;
  queues: Queues;
  chats: Chats;
  contracts: Contracts;
  meter: Meter;
  log: Log;
  hear(heard: HeardMessage): Promise<Outcome>;
}

/** Claims a stored question and makes one attempt at it, within the limits on each client and person. */
export function answering(deps: AnsweringDeps, { perClient, perPersonPerMinute }: AnswerLimits): Handler {
  const { questions, answers, queues, chats, contracts, meter, log, hear } = deps;
  const attemptAt = async (
    question: Question,
    { attempt, hasThread, askedInMinuteBefore }: Lease,
  ): Promise<{ outcome: Outcome; external: boolean } | RateLimited> => {
    const last = hasThread ? await answers.remembered(question) : undefined;
    // These leave the thread as it was, so that the next message still follows on.
    const turnAway = (why: Refusal | Fault): Outcome => ({ ...outcomeOf(why), thread: null });
    // So many claims mean that workers keep dying on this question, and it may be what kills them.
    if (attempt > MAX_ATTEMPTS + 2)
      return { outcome: outcomeOf(new Fault("internal", "I was interrupted each time I tried that.")), external: true };
    if (askedInMinuteBefore >= perPersonPerMinute) {
      return {
        outcome: turnAway(
          new Refusal(
            "rate_limited",
            `That is more than ${perPersonPerMinute} questions in a minute. Please wait a moment and ask again.`,
          ),
        ),
        external: true,
      };
    }
    let audience: Audience | undefined;
    try {
      const chat = present(chats[question.platform], `settings for ${question.platform} on this worker`);
      audience = await chat.audienceOf(question.reply_to, askedAt(question));
      return { outcome: await hear({ question, audience, last }), external: isExternal(audience) };
    } catch (err) {
      if (err instanceof RateLimited && ageOf(question) < WAIT_FOR_PLATFORM_MS) return err;
      log.error({ err, question: question.id }, "The attempt failed");
      const fault = audience
        ? new Fault("internal", "Something went wrong on my side.")
        : new Fault("unavailable", "I could not check who can read this, so I am not answering here.");
      return { outcome: { ...turnAway(fault), detail: messageOf(err) }, external: true };
    }
  };

  return async (id) => {
    const question = await questions.find(id);
    if (!question || question.settled) return void (await queues.deliver(id, "answer"));
    // In a private chat the client is not known yet, so it could be any of them.
    const possible = [...contracts.values()].filter(({ client }) => client === (question.client ?? client));
    const isFresh = ageOf(question) < WAIT_FOR_EXAM_MS;
    const isExamining = possible.length > 0 && possible.every(({ standing }) => standing === "examining");
    if (isFresh && isExamining) return waitFor(question);
    const longestMs = Math.max(0, ...possible.map(({ budget }) => budget.seconds)) * 1000;
    const claim = await questions.claim(question, longestMs + LEASE_GRACE_MS, perClient);
    if (!claim) return waitFor(question);
    const { attempt } = claim;

    const pickedUp = Date.now();
    const tried = await attemptAt(question, claim);
    if (tried instanceof RateLimited) {
      await questions.giveBack(id, attempt);
      return (
        tried.retryAfterMs +
        Math.round(GIVE_WAY_MS[question.origin === "person" ? "person" : "other"] * (1 + Math.random()))
      );
    }
    const { outcome, external } = tried;
    if (attempt === 1) meter.timed("wait", pickedUp - question.received_at.getTime());
    meter.timed("answer", Date.now() - pickedUp);
    meter.attempted(outcome.answer);
    const { client, status, reason, route, cost_usd, ms } = outcome.answer;
    const earlierUsd = attempt > 1 ? await questions.costSoFar(id) : 0;
    const { shown, retryInMs } = afterAttempt(outcome, attempt, earlierUsd, contracts.get(client ?? "")?.budget.usd);
    await questions.finishAttempt(question, attempt, outcome, { shown, final: retryInMs === undefined, external });
    log.info({ question: id, client, attempt, status, reason, route, cost_usd, ms }, "Attempt finished");
    if (shown) await queues.deliver(id, retryInMs === undefined ? "answer" : "notice");
    if (showsMissingWords(outcome.answer)) await queues.triage("answer", id);
    if (reason === "confirm") await queues.triage("guess", id, WAIT_FOR_CONFIRMATION_MS);
    return retryInMs;
  };
}

const ageOf = ({ received_at }: Question): number => Date.now() - received_at.getTime();

/** A job that is early looks again soon, and less often the longer it has waited. */
function waitFor(question: Question): number {
  return Math.round(Math.min(2000, Math.max(50, ageOf(question) / 4)) * (0.75 + Math.random() / 2));
}
