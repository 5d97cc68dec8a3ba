import { clientsFor } from "../../engine/ask/access/admit.ts";
import { clientsLedBy } from "../../engine/ask/access/channels.ts";
import type { Outcome } from "../../engine/ask/answer-question.ts";
import type { Contracts } from "../../engine/contract/load.ts";
import type { ReviewCommand } from "../../engine/read/rules/grammar/chat-commands.ts";
import { Refusal } from "../../lib/outcomes.ts";
import { ageOf, counted, shortened } from "../../lib/text/english.ts";
import type { HeardMessage } from "../chat/commands.ts";
import { personIn, replyWith } from "../chat/commands.ts";
import { LIFETIME_MS } from "../chat/db/sign-ins.ts";
import type { Queues } from "../store/queue/queues.ts";
import { type ReviewItem, type ReviewItems, UNRESOLVED } from "./db/review-items.ts";
import type { Verdicts } from "./db/verdicts.ts";
import { Declined } from "./declined.ts";
import { giveVerdict, VERDICTS } from "./verdict.ts";

/** What a lead can say in a direct message. A notice's buttons say the same words. */

interface ReviewCommandDeps {
  items: ReviewItems;
  verdicts: Verdicts;
  queues: Queues;
  contracts: Contracts;
}

export async function reviewCommand(
  command: ReviewCommand,
  { question, audience }: HeardMessage,
  { items, verdicts, queues, contracts }: ReviewCommandDeps,
): Promise<Outcome> {
  const email = personIn(audience);
  const refuse = (why: string): Outcome => replyWith({ status: "refused", reason: "no_access", text: why });
  if (!email) return refuse("Send me that in a direct message.");
  const allowed = clientsFor(question, audience, contracts);
  if (allowed instanceof Refusal) return refuse(allowed.message);

  const clients = clientsLedBy(email, contracts).map(({ client }) => client);
  if (command.kind === "signIn") {
    const waiting = await items.list({ clients, states: UNRESOLVED });
    const count = clients.length > 0 ? `${counted(waiting.length, "item")} to review. ` : "";
    return replyWith({
      text: `${count}This link signs you in. It works once, for ${LIFETIME_MS.link / 60_000} minutes.`,
      link: { label: "Sign in", url: "/" },
    });
  }
  const id = command.item;
  const item = await items.find(id, clients);
  if (!item) return refuse(`None of the clients that you lead has an item ${id}.`);
  if (command.kind !== "verdict")
    return command.kind === "claim" ? claim(item, email, items) : offerVerdicts(item, items);

  const { verdict, note } = command;
  try {
    const given = await giveVerdict(id, { verdict, note, by: email }, verdicts);
    await queues.soon(queues.triage("verdict", given.id));
    const next = { label: "Make it a golden case", url: `/review/${id}` };
    return replyWith(
      { text: `Item ${id} is marked as ${VERDICTS[verdict]}. I am telling the asker.`, link: next },
      item.client,
    );
  } catch (error) {
    if (!(error instanceof Declined)) throw error;
    return replyWith({ status: "clarify", text: error.message, link: linkTo(item) }, item.client);
  }
}

const linkTo = ({ id }: ReviewItem): { label: string; url: string } => ({
  label: "See the evidence",
  url: `/review/${id}`,
});

async function claim(item: ReviewItem, email: string, items: ReviewItems): Promise<Outcome> {
  await items.claim(item.id, email);
  const { state, claimed_by } = (await items.find(item.id, [item.client])) ?? item;
  const whose = claimed_by === email ? "yours" : `already claimed by ${claimed_by}`;
  const standing = state === "claimed" ? whose : state;
  const choices = state === "claimed" ? [`Resolve item ${item.id}`] : [];
  return replyWith({ text: `Item ${item.id} is ${standing}.`, choices, link: linkTo(item) }, item.client);
}

async function offerVerdicts(item: ReviewItem, items: ReviewItems): Promise<Outcome> {
  const { id, client, state } = item;
  if (!UNRESOLVED.includes(state)) return replyWith({ text: `Item ${id} is ${state}.`, link: linkTo(item) }, client);
  const [first] = await items.reportsOf(id);
  const content = {
    text: `What is your verdict on item ${id}, which has waited ${ageOf(item.opened_at)}?`,
    notes: [
      `Answered: ${shortened(first?.evidence.answer.text ?? "", 400)}`,
      `If it is wrong, reply "item ${id} is wrong:" and then the correction.`,
    ],
    choices: [VERDICTS.right, VERDICTS.data_problem, VERDICTS.out_of_scope].map((words) => `Item ${id} is ${words}`),
    link: linkTo(item),
  };
  return replyWith(content, client);
}
