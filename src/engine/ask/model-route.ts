import { unique } from "../../lib/collections.ts";
import { fingerprint } from "../../lib/fingerprint.ts";
import { AskBack } from "../../lib/outcomes.ts";
import { shortened } from "../../lib/text/english.ts";
import type { Content } from "../answer/answer.ts";
import type { Alias } from "../contract/alias.ts";
import type { ClientContext } from "../plan/client-context.ts";
import { canonical, figures, requestOf } from "../plan/request.ts";
import { aliasFrom, meaningInWords } from "../read/check/gloss.ts";
import { runAgent } from "../read/model/agent.ts";
import { cacheKey, holdsOnlyToday, type PlanCache } from "../read/model/plan-cache.ts";
import type { Prompted } from "../read/model/prompt.ts";
import type { Model } from "../read/model/provider/model.ts";
import { type Conclusion, type Task, ToolRunner } from "../read/model/tool-runner.ts";
import type { Intent, Reading } from "../read/reading.ts";
import { render } from "../read/render.ts";
import { readByRules } from "../read/rules/read.ts";
import { opensWithYes } from "../read/rules/reply.ts";
import { NEW_THREAD, type Thread, waitingOn } from "../read/thread.ts";
import { type Understanding, understand } from "./understand.ts";

const MESSAGES_REMEMBERED = 3;
const LONGEST_QUOTE = 60;

/** What came of asking the model. */
export type ModelOutcome =
  | { kind: "rows"; content: Content; thread: Thread }
  | {
      kind: "read";
      understand(context: ClientContext): Understanding;
      /** Other names that the reading suggests for the contract's terms. */
      aliases: Alias[];
      /** Keeps the reading, so that the same question is free next time. */
      remember(): Promise<void>;
    }
  /** The model did no better than the rules. */
  | { kind: "nothing" };

/** What a model is shown of a thread. A guess that was not accepted is no part of it: the message behind it is. */
export function promptedBy(message: string, thread: Thread, context: ClientContext): Prompted {
  const { waiting, withModel, request, picked, pickedDates } = thread;
  const isGuess = waiting?.setAside !== undefined;
  if (isGuess && opensWithYes(message))
    return { message, context, thread: { request, picked: null }, pending: [], question: null };
  return {
    message,
    context,
    thread: isGuess ? { request: waiting.follows ?? null, picked: null } : { request, picked, pickedDates },
    pending: unique([...(withModel ?? []), ...(waiting?.message ? [waiting.message] : [])]),
    question: waiting && { text: waiting.question, choices: waiting.choices },
  };
}

/** The thread while a message is with the model, and after it if no Request comes of it. */
export function unsettled({ message, pending, thread }: Prompted): Thread {
  return { ...NEW_THREAD, request: thread.request, withModel: [...pending, message].slice(-MESSAGES_REMEMBERED) };
}

export async function askModel(task: Task, thread: Thread, model: Model, cache: PlanCache): Promise<ModelOutcome> {
  const { message, budget, context } = task;
  const { today } = context.calendar;
  const runner = new ToolRunner(task);
  const key = cacheKey(task);
  const cached = await budget.within(cache.get(key, today));
  const recalled = cached && runner.submit(cached);
  const conclusion = recalled?.kind === "reading" ? recalled : await runAgent(task, runner, model);

  if (!conclusion || conclusion.kind === "withheld") return { kind: "nothing" };
  if (conclusion.kind === "rows") {
    const request = requestOf(figures({ period: conclusion.period }));
    return { kind: "rows", content: conclusion.content, thread: { ...unsettled(task), request } };
  }
  if (conclusion.kind === "ask") {
    const { question } = conclusion;
    // Small talk leaves the thread as it was.
    const next = question.reason === "no_question" ? thread : waitingOn(question, unsettled(task));
    return {
      kind: "read",
      understand: () => ({ kind: "ask", question, thread: next, isUnread: false, leansOnCatalogue: false }),
      aliases: [],
      remember: async () => undefined,
    };
  }
  const { submitted, judgement } = conclusion;
  return {
    kind: "read",
    understand: (fresh) => understandReading(conclusion, { ...task, context: fresh }, thread),
    aliases: judgement.glosses.flatMap((gloss) => aliasFrom(gloss, context) ?? []),
    remember: async () => {
      if (conclusion === recalled) return;
      await cache.put(key, context.contract.client, submitted, holdsOnlyToday(submitted, message) ? today : null);
    },
  };
}

function understandReading(
  { intent, judgement }: Conclusion & { kind: "reading" },
  prompted: Prompted,
  thread: Thread,
): Understanding {
  const { message, context } = prompted;
  const respelt = judgement.glosses.flatMap(({ words, claim }) => {
    const read = meaningInWords(claim, context);
    return read ? { typed: shortened(words, LONGEST_QUOTE), read } : [];
  });
  if (judgement.kind === "holds") {
    const said =
      intent.kind === "request" ? [`A language model read this as: ${render(intent.request, context)}.`] : [];
    const notes = [...said, ...respelt.map(({ typed, read }) => `It took "${typed}" to mean ${read}.`)];
    return understand(
      { kind: "sure", reading: { intent, setAside: [], respelt: [], notes } },
      message,
      thread,
      context,
    );
  }

  const setAside = unique(judgement.doubts.flatMap(({ words }) => words ?? []));
  const own: Reading = { intent, setAside, respelt, notes: [] };
  const rival = rivalReadings(message, thread, context).find((one) => meaningOf(one.intent) !== meaningOf(intent));
  const understood = understand({ kind: "guess", readings: rival ? [own, rival] : [own] }, message, thread, context);
  const { withModel } = unsettled(prompted);
  return prompted.pending.length > 0 ? { ...understood, thread: { ...understood.thread, withModel } } : understood;
}

function rivalReadings(message: string, thread: Thread, context: ClientContext): Reading[] {
  const read = readByRules(message, thread, context);
  if (read.kind === "question") return [];
  return read.kind === "sure" ? [read.reading] : read.readings;
}

const meaningOf = (intent: Intent): string =>
  fingerprint("request" in intent ? { ...intent, request: intent.request.parts.map(canonical) } : intent);

/** What stands when the model comes to nothing. With the rules bypassed, their own answer must not. */
export function withoutModel(understood: Understanding, prompted: Prompted): Understanding {
  if (understood.kind === "ask") return understood;
  const question = new AskBack("not_understood", "I could not work that out.");
  const thread = waitingOn(question, unsettled(prompted));
  return { kind: "ask", question, thread, isUnread: false, leansOnCatalogue: false };
}
