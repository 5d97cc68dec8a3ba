import { randomUUID } from "node:crypto";
import { AskBack, type Fault, Refusal } from "../../lib/outcomes.ts";
import type { Answer } from "../answer/answer.ts";
import { answerOf, contentOf } from "../answer/answer.ts";
import { planKey } from "../answer/keys.ts";
import { askedParts, withParts } from "../answer/parts.ts";
import { withRestatement } from "../answer/restated.ts";
import type { Contract } from "../contract/contract.ts";
import type { Contracts } from "../contract/load.ts";
import { forOutsiders, openToOutsiders } from "../contract/outsiders.ts";
import type { Request } from "../plan/request.ts";
import type { Intent } from "../read/reading.ts";
import { type Command, readCommand } from "../read/rules/grammar/chat-commands.ts";
import type { Thread } from "../read/thread.ts";
import { NEW_THREAD } from "../read/thread.ts";
import { chooseClient, clientsFor, isExternal, namesOnly } from "./access/admit.ts";
import { clientsOfPeople } from "./access/channels.ts";
import type { Principal } from "./access/principal.ts";
import type { Outcome } from "./answer-question.ts";
import { answerQuestion, MAX_QUESTION_LENGTH } from "./answer-question.ts";
import { fromEarlier, type GivenAnswer } from "./earlier-answer.ts";
import type { Engine } from "./engine.ts";
import { withVerdict } from "./verdict-marks.ts";

export type ScheduleIntent = Extract<Intent, { kind: "digest" | "alert" }>;

/** An answer, with what a follow-up to it needs. */
export interface Exchange extends Outcome {
  thread: Thread;
  /** Whether it was made for people outside the agency. */
  external: boolean;
  /** What the message asks a chat to do. `answer` is then the reply where there is no chat to do it. */
  command?: Command | ScheduleIntent;
}

/** What has been answered before in one place, for noticing that a figure has changed. */
export interface AnswerHistory {
  place: { platform: string; channel: string };
  /** Newest first. */
  givenBefore(planKey: string, external: boolean): Promise<Answer[]>;
}

export interface Conversation {
  /** The exchange that this question follows on from. */
  last?: Exchange;
  /** The thread's latest answer that has figures, whose SQL or CSV may be asked for. */
  lastFigures?(): Promise<GivenAnswer | undefined>;
  history?: AnswerHistory;
}

export interface Inquiry {
  /** Attempts with the same id share one budget. */
  id?: string;
  principal: Principal;
  /** Words to read, or what they have been read as before. */
  input: string | Request;
  conversation?: Conversation;
}

/**
 * The one way to get an answer. It decides whose numbers may be used, applies the gate and the outsiders' view, makes
 * one attempt within the budget, and adds what is already known of the figures: a lead's verdict, or a restatement.
 */
export async function ask(inquiry: Inquiry, engine: Engine): Promise<Exchange> {
  const { principal, input, conversation: { last } = {} } = inquiry;
  const external = isForOutsiders(principal);
  const command = commandIn(wordsIn(input), external);
  if (!command) return askOfClient(inquiry, engine);
  if (principal.kind === "audience" && principal.client === undefined)
    return { answer: onlyInChat(null), thread: last?.thread ?? NEW_THREAD, external, command };

  // Away from chat the client's own meaning comes first, since "reviews" may be one of its metrics.
  const exchange = await askOfClient(inquiry, engine);
  const { status, client } = exchange.answer;
  if (status !== "clarify") return exchange;
  return { answer: onlyInChat(client), thread: last?.thread ?? NEW_THREAD, external };
}

const isForOutsiders = (principal: Principal): boolean =>
  principal.kind === "audience" && isExternal(principal.audience);

function commandIn(message: string, external: boolean): Command | undefined {
  const command = message.length <= MAX_QUESTION_LENGTH ? readCommand(message) : undefined;
  // Outsiders must not learn that there are other clients.
  return external && command?.kind === "rollUp" ? undefined : command;
}

const onlyInChat = (client: string | null): Answer =>
  answerOf(contentOf(new AskBack("chat_only", "I can do that only in chat: Slack, Teams or the chat page.")), client);

async function askOfClient(inquiry: Inquiry, engine: Engine): Promise<Exchange> {
  const { id = randomUUID(), principal, conversation: { last, lastFigures, history } = {} } = inquiry;
  const external = isForOutsiders(principal);
  const { chosen, input } = chooseContract(inquiry, engine.contracts);
  if (chosen instanceof AskBack) {
    const waiting = { message: wordsIn(input), question: chosen.message, choices: chosen.choices, gap: null };
    return { ...outcomeOf(chosen), thread: { ...NEW_THREAD, waiting }, external };
  }
  if (chosen instanceof Refusal) return { ...outcomeOf(chosen), external };

  const isGated = principal.kind !== "operator";
  if (isGated && chosen.standing && chosen.standing !== "passed") return { ...outcomeOf(notLive()), external };
  const model = isGated && chosen.modelPassed === false ? undefined : engine.model;
  const contract = external ? forOutsiders(chosen) : chosen;
  // Outsiders must not learn who else is a client, so other clients' names are treated as unknown words.
  const contracts = external ? new Map([[contract.client, contract]]) : engine.contracts;
  const thread = last?.answer.client === contract.client && last.external === external ? last.thread : NEW_THREAD;
  const { command, ...outcome } = await answerQuestion(
    { id, contract, thread, text: wordsIn(input), request: typeof input === "string" ? null : input },
    { ...engine, contracts, model },
  );

  if (command) {
    const spent = { cost_usd: outcome.answer.cost_usd, ms: outcome.answer.ms };
    const rest = { thread: withoutQuestionBack(thread), external };
    if ("request" in command) return { ...rest, answer: { ...onlyInChat(contract.client), ...spent }, command };
    const reply = fromEarlier(command.kind, await lastFigures?.(), principal, engine.contracts);
    const answer = reply instanceof Error ? answerOf(contentOf(reply), contract.client) : reply;
    return { ...rest, answer: { ...answer, ...spent } };
  }

  const next = outcome.thread ?? thread;
  const parts = askedParts(outcome.answer, next.request).map(async ({ answer: own, request }, i) => {
    const shown = shownTo(principal, own, chosen, i === 0);
    const key = history && planKey(shown, request, history.place);
    const [answer, earlier] = await Promise.all([
      isGated ? withVerdict(shown, request, external, engine.verdicts) : shown,
      key ? history.givenBefore(key, external) : [],
    ]);
    return withRestatement(answer, earlier);
  });
  return { ...outcome, answer: withParts(outcome.answer, await Promise.all(parts)), thread: next, external };
}

/** A reply with no number, about no client. It starts the thread afresh. */
export function outcomeOf(why: AskBack | Refusal | Fault): Outcome & { thread: Thread } {
  return { answer: answerOf(contentOf(why), null), thread: NEW_THREAD };
}

/** A command settles any guess that led to it, so that a second "yes" does not carry it out again. */
function withoutQuestionBack(thread: Thread): Thread {
  const { waiting } = thread;
  return waiting?.setAside ? { ...NEW_THREAD, request: waiting.follows ?? null } : { ...thread, waiting: null };
}

const wordsIn = (input: Inquiry["input"]): string => (typeof input === "string" ? input : "");

const notLive = (): Refusal =>
  new Refusal(
    "not_live",
    "I am not answering about this client yet, because its definitions have not passed their checks.",
  );

/** Whose numbers, and what to ask of them: a reply to "which client?" stands for the question that led to it. */
function chooseContract(
  { principal, input, conversation: { last } = {} }: Inquiry,
  contracts: Contracts,
): { chosen: Contract | AskBack | Refusal; input: Inquiry["input"] } {
  if (principal.kind === "operator") return { chosen: principal.contract, input };
  const clients =
    principal.kind === "person"
      ? clientsOfPeople([principal.email], contracts)
      : clientsFor(principal.place, principal.audience, contracts);
  if (clients instanceof Refusal) return { chosen: clients, input };
  // A channel may have moved to another client since a schedule was made in it.
  if (principal.client !== undefined) {
    const own = clients.find(({ client }) => client === principal.client);
    return { chosen: own ?? new Refusal("no_access", "Those numbers can no longer be shown here."), input };
  }
  const words = wordsIn(input);
  // A choice belongs to the client that offered it, even if a name in it is also another client's.
  const offeredBy = last?.answer.choices?.includes(words.trim()) && last.answer.client;
  const offering = clients.find(({ client }) => client === offeredBy);
  if (offering) return { chosen: offering, input };
  const pending =
    last?.answer.reason === "which_client" && namesOnly(words, clients) ? last.thread.waiting?.message : undefined;
  return { chosen: chooseClient(words, clients, last?.answer.client ?? null), input: pending ?? input };
}

/** Outsiders get no SQL. A private chat can be about any client, so there the answer says which. */
function shownTo(principal: Principal, answer: Answer, contract: Contract, isFirst: boolean): Answer {
  const { name } = contract;
  if (principal.kind !== "audience") return answer;
  if (isExternal(principal.audience))
    return { ...answer, sql: undefined, open_to_outsiders: openToOutsiders(contract) };
  if (principal.audience.kind === "channel" || !isFirst) return answer;
  return { ...answer, text: `${name}:${answer.text.includes("\n") ? "\n" : " "}${answer.text}` };
}
