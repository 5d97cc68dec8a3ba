import type { Engine } from "../../engine/ask/engine.ts";
import type { Alias } from "../../engine/contract/alias.ts";
import { calendarOf } from "../../engine/contract/contract.ts";
import type { ClientContext } from "../../engine/plan/client-context.ts";
import { present } from "../../lib/collections.ts";
import { storable } from "../../lib/text/english.ts";
import type { Queues } from "../store/queue/queues.ts";
import { termIn } from "./alias.ts";
import type { Change, Changes } from "./db/changes.ts";
import type { ReviewItem, ReviewItems } from "./db/review-items.ts";
import type { Verdict } from "./db/verdicts.ts";
import { Declined } from "./declined.ts";
import { contextOn } from "./evidence.ts";

export const MAX_PHRASE_LENGTH = 80;

export interface ProposeDeps {
  engine: Engine;
  changes: Changes;
  queues: Queues;
}

function contextOf({ client }: ReviewItem, engine: Engine): Promise<ClientContext> {
  const contract = present(engine.contracts.get(client), "contract");
  return contextOn(calendarOf(contract, engine.now(), engine.today).today, contract, engine);
}

async function startTesting(item: ReviewItem, alias: Alias, { changes, queues }: ProposeDeps): Promise<Change> {
  const change = await changes.add(item.id, item.client, { alias }, { state: "testing" });
  await queues.soon(queues.triage("change", change.id));
  return change;
}

/** If the cause is an unknown word and the correction names one thing in the contract, proposes the word as its alias. */
export async function proposeFromCorrection(item: ReviewItem, { note }: Verdict, deps: ProposeDeps): Promise<void> {
  const { phrase } = item.cause;
  const term = phrase && note ? termIn(note, await contextOf(item, deps.engine)) : undefined;
  if (phrase && term) await startTesting(item, { phrase: phrase.toLowerCase(), term }, deps);
}

/** Proposes the word that an item is about as a name for whatever a model first took it to mean. */
export async function proposeFromModel(itemId: number, deps: ProposeDeps & { items: ReviewItems }): Promise<void> {
  const { items, changes } = deps;
  const item = await items.find(itemId, "all");
  // A proposal that was rejected or declined is not made again each time that the word is used.
  if (!item || (await changes.on(itemId)).length > 0) return;
  const unflagged = (await items.reportsOf(itemId)).filter(({ flags }) => flags.length === 0);
  const aliases = unflagged.flatMap(({ evidence }) => evidence.answer.aliases ?? []);
  const alias = aliases.find(({ phrase }) => phrase === item.cause.phrase);
  if (alias) await startTesting(item, alias, deps);
}

/** A lead's own suggestion, which is tested like any other. */
export async function propose(item: ReviewItem, typed: string, means: string, deps: ProposeDeps): Promise<Change> {
  const phrase = storable(typed).replace(/\s+/g, " ").trim().toLowerCase();
  if (!phrase || phrase.length > MAX_PHRASE_LENGTH)
    throw new Declined(`Give the words that people use, in at most ${MAX_PHRASE_LENGTH} characters.`);
  const term = termIn(means, await contextOf(item, deps.engine));
  if (!term) throw new Declined(`"${means}" does not name exactly one metric, dimension or value of this client.`);
  return startTesting(item, { phrase, term }, deps);
}
