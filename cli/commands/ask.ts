import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { Answer } from "../../src/engine/answer/answer.ts";
import { answerOf } from "../../src/engine/answer/answer.ts";
import { planKey } from "../../src/engine/answer/keys.ts";
import { askedParts } from "../../src/engine/answer/parts.ts";
import { toPublic } from "../../src/engine/answer/public.ts";
import type { Conversation, Exchange } from "../../src/engine/ask/ask.ts";
import { ask } from "../../src/engine/ask/ask.ts";
import { hasFigures } from "../../src/engine/ask/earlier-answer.ts";
import type { Engine } from "../../src/engine/ask/engine.ts";
import { afterAttempt } from "../../src/engine/ask/retry.ts";
import type { Contract } from "../../src/engine/contract/contract.ts";
import { createLog } from "../../src/lib/log.ts";
import { messageOf, SetupError } from "../../src/lib/outcomes.ts";
import { listOf } from "../../src/lib/text/english.ts";
import { contractsNamed, withEngine } from "../engine.ts";
import type { Settings } from "../settings.ts";
import { askInTerminal, renderAnswer } from "../terminal.ts";

export interface AskOptions {
  client?: string;
  contracts?: string;
  today?: string;
  json?: boolean;
  jsonl?: boolean;
}

const lineSchema = z.object({
  client: z.string(),
  question: z.string(),
  thread: z.union([z.string(), z.number()]).nullish(),
});

/** Returns the exit code. */
export function askCommand(words: string[], options: AskOptions, settings: Settings): Promise<number> {
  if (options.jsonl ? words.length > 0 || options.client : words.length === 0) {
    throw new SetupError(
      options.jsonl
        ? "With --jsonl, each line of standard input gives the client and the question."
        : 'Give a question, such as: plumbline ask --client ID "help"',
    );
  }
  const log = createLog(settings.LOG_LEVEL ?? (options.jsonl ? "warn" : "silent"));
  return withEngine(settings, options, log, async (engine) => {
    if (options.jsonl) return askLines(engine);
    const contract = contractFor(options.client, engine);
    let last: Exchange | undefined;
    let message: string | undefined = words.join(" ");
    while (message) {
      last = await askOne(contract, message, { last }, engine);
      console.log(options.json ? JSON.stringify(toPublic(last.answer)) : renderAnswer(last.answer, true));
      if (last.detail) console.error(`Cause: ${last.detail}`);
      message = options.json ? undefined : await replyTo(last);
    }
    return last?.answer.status === "error" ? 1 : 0;
  });
}

/** Only a person at a terminal is asked, so that a script or a pipe never waits. */
async function replyTo({ answer: { status, reason, choices }, thread }: Exchange): Promise<string | undefined> {
  if (!process.stdout.isTTY || status !== "clarify" || !choices?.length || !thread.waiting) return undefined;
  return askInTerminal(`\n${reason === "confirm" ? 'Reply "yes" or another way' : "Reply"}, or press Enter to stop:`);
}

function contractFor(client: string | undefined, engine: Engine): Contract {
  const [only, ...others] = contractsNamed(client, engine);
  if (only && others.length === 0) return only;
  throw new SetupError(`Say which client with --client: ${listOf([...engine.contracts.keys()], "or", 30)}.`);
}

/** The same attempts that a worker would make, without the queue. */
async function askOne(
  contract: Contract,
  input: string,
  conversation: Conversation,
  engine: Engine,
): Promise<Exchange> {
  const id = `cli-${randomUUID()}`;
  let earlierUsd = 0;
  for (let attempt = 1; ; attempt++) {
    const outcome = await ask({ id, principal: { kind: "operator", contract }, input, conversation }, engine);
    const { shown, retryInMs } = afterAttempt(outcome, attempt, earlierUsd, contract.budget.usd);
    if (shown && retryInMs === undefined) return { ...outcome, answer: shown };
    if (shown) console.error(shown.text);
    earlierUsd += outcome.answer.cost_usd;
    await sleep(retryInMs);
  }
}

/** One answer for each line, in order. A bad line gets an error of its own, and the rest go on. */
async function askLines(engine: Engine): Promise<number> {
  const threads = new Map<string, Exchange>();
  const figures = new Map<string, Exchange>();
  const given = new Map<string, Answer[]>();
  const answerLine = async (line: string): Promise<Answer> => {
    let parsed: z.infer<typeof lineSchema> | undefined;
    let contract: Contract;
    try {
      parsed = lineSchema.parse(JSON.parse(line));
      contract = contractFor(parsed.client, engine);
    } catch (error) {
      const text = parsed ? messageOf(error) : 'Each line must be JSON such as {"client": "…", "question": "…"}.';
      return answerOf({ status: "error", reason: "bad_input", text }, parsed?.client ?? null);
    }
    if (parsed.thread === undefined || parsed.thread === null)
      return (await askOne(contract, parsed.question, {}, engine)).answer;
    const key = JSON.stringify([parsed.client, parsed.thread]);
    const place = { platform: "", channel: key };
    const history = { place, givenBefore: async (plan: string) => given.get(plan) ?? [] };
    const conversation = { last: threads.get(key), lastFigures: async () => figures.get(key), history };
    const exchange = await askOne(contract, parsed.question, conversation, engine);
    threads.set(key, exchange);
    if (hasFigures(exchange.answer)) figures.set(key, exchange);
    for (const { answer, request } of askedParts(exchange.answer, exchange.thread.request)) {
      const plan = planKey(answer, request, place);
      if (plan) given.set(plan, [answer, ...(given.get(plan) ?? [])]);
    }
    return exchange.answer;
  };
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })) {
    if (line.trim()) console.log(JSON.stringify(toPublic(await answerLine(line.trim()))));
  }
  return 0;
}
