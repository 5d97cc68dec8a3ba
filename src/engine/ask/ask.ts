import { AskBack, type Fault, Refusal } from "../../lib/outcomes.ts";
import { wordsOf } from "../../lib/text/spelling.ts";
import type { Audience } from "../../service/chat/chat.ts";
import type { RememberedAnswer } from "../../service/chat/db/answers.ts";
import type { Question } from "../../service/chat/db/questions.ts";
import { answerOf, contentOf } from "../answer/answer.ts";
import type { Contract } from "../contract/contract.ts";
import { forOutsiders } from "../contract/outsiders.ts";
import { NEW_THREAD, type Thread } from "../read/thread.ts";
import { chooseClient, clientsFor, clientsNamedIn, isExternal } from "./access/admit.ts";
import { answerQuestion, type Outcome } from "./answer-question.ts";
import type { Engine } from "./engine.ts";

export function outcomeOf(why: AskBack | Refusal | Fault, thread: Thread = NEW_THREAD): Outcome {
  return { answer: answerOf(contentOf(why), null), thread };
}

/** A stored question's outcome for those who can read the reply: whose numbers, and how much of them. */
export async function respond(
  question: Question,
  audience: Audience,
  last: RememberedAnswer | undefined,
  engine: Engine,
): Promise<Outcome> {
  const clients = clientsFor(question, audience, engine.contracts);
  if (clients instanceof Refusal) return outcomeOf(clients);
  // A schedule was made for one client, whatever the place has come to belong to since.
  const isFixed = question.plan !== null || question.origin !== "person";
  const chosen = isFixed
    ? clients.find(({ client }) => client === question.client)
    : chooseClient(question.text, clients, last?.answer.client ?? null);
  if (!chosen) return outcomeOf(new Refusal("no_access", "Those numbers can no longer be shown here."));
  const awaitingClient =
    last?.answer.reason === "which_client" && namesOnly(question.text, clients)
      ? last.thread.waiting?.message
      : undefined;
  const text = awaitingClient ?? question.text;
  if (chosen instanceof AskBack) {
    return outcomeOf(chosen, {
      ...NEW_THREAD,
      waiting: { message: text, question: chosen.message, choices: chosen.choices, gap: null },
    });
  }

  if (chosen.standing && chosen.standing !== "passed") {
    return outcomeOf(
      new Refusal(
        "not_live",
        "I am not answering about this client yet, because its definitions have not passed their checks.",
      ),
    );
  }
  const model = chosen.modelPassed === false ? undefined : engine.model;
  const external = isExternal(audience);
  const contract = external ? forOutsiders(chosen) : chosen;
  const thread = last?.answer.client === contract.client && last.external === external ? last.thread : NEW_THREAD;
  // To an outsider, another client's name must be a word like any other.
  const contracts = external ? new Map([[contract.client, contract]]) : engine.contracts;
  const { answer, ...rest } = await answerQuestion(
    { id: question.id, contract, text, thread, plan: question.plan },
    { ...engine, contracts, model },
  );
  if (external) return { ...rest, answer: { ...answer, sql: undefined } };
  return {
    ...rest,
    answer:
      audience.kind === "private"
        ? { ...answer, text: `${contract.name}:${answer.text.includes("\n") ? "\n" : " "}${answer.text}` }
        : answer,
  };
}

/** Whether a message is just a client's name, in reply to "which client?". */
function namesOnly(message: string, clients: Contract[]): boolean {
  const own = clientsNamedIn(message, clients).flatMap(({ client, name }) => [...wordsOf(client), ...wordsOf(name)]);
  return (
    own.length > 0 &&
    wordsOf(message).every(
      (word) => own.includes(word) || /^(for|its|it|is|about|please|pls|thanks|the|one)$/.test(word),
    )
  );
}
