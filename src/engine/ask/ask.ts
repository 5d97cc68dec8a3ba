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
import type { Thread } from "../read/thread.ts";
import { NEW_THREAD } from "../read/thread.ts";
import { chooseClient, clientsFor, isExternal, namesOnly } from "./access/admit.ts";
import { clientsOfPeople } from "./access/channels.ts";
import type { Principal } from "./access/principal.ts";
import type { Outcome } from "./answer-question.ts";
import { answerQuestion } from "./answer-question.ts";
import type { Engine } from "./engine.ts";
import { withVerdict } from "./verdict-marks.ts";

/** An answer, with what a follow-up to it needs. */
export interface Exchange extends Outcome {
  thread: Thread;
  /** Whether it was made for people outside the agency. */
  external: boolean;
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
  const { id = randomUUID(), principal, conversation: { last, history } = {} } = inquiry;
  const external = principal.kind === "audience" && isExternal(principal.audience);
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
  const outcome = await answerQuestion(
    { id, contract, thread, text: wordsIn(input), request: typeof input === "string" ? null : input },
    { ...engine, contracts, model },
  );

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
