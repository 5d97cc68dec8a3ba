import type { Contracts } from "../../engine/contract/load.ts";
import type { Log } from "../../lib/log.ts";
import { ageOf, counted, shortened } from "../../lib/text/english.ts";
import type { Messenger, Notice } from "../chat/messenger.ts";
import type { ReviewItem, ReviewItems } from "./db/review-items.ts";

/** How long an unclaimed item waits, from when the leads were told. */
export interface Patience {
  chaseMs: number;
  escalateMs: number;
}

export interface ChaseDeps {
  items: ReviewItems;
  messenger: Messenger;
  contracts: Contracts;
  log: Log;
}

/** A claimed item waits this many times longer than an unclaimed one before it is escalated. */
const CLAIM_FACTOR = 3;
const LOOK_AGAIN_MS = 10 * 60_000;

/** Takes a due item one step on: tell its leads, remind them, then tell the operator. */
export async function chase(
  item: ReviewItem,
  { items, messenger, contracts, log }: ChaseDeps,
  { chaseMs, escalateMs }: Patience,
): Promise<void> {
  const { id, client, stage, claimed_by } = item;
  const contract = contracts.get(client);
  const name = contract?.name ?? client;
  const ageMs = Date.now() - item.opened_at.getTime();
  if (claimed_by && ageMs < escalateMs * CLAIM_FACTOR)
    return items.chased(id, "chased", escalateMs * CLAIM_FACTOR - ageMs);

  // The key holds the opening time, so that a reopened item sends its messages afresh.
  const key = `item ${id} ${item.opened_at.getTime()}`;
  const isForLeads = !claimed_by && (stage === "new" || stage === "told");
  const leads = contract?.access.account_leads ?? [];
  if (isForLeads && (await messenger.tell(`${key} ${stage}`, leads, await noticeOf(item, name, items)))) {
    return stage === "new" ? items.chased(id, "told", chaseMs) : items.chased(id, "chased", escalateMs - chaseMs);
  }
  const why = isForLeads
    ? "no account lead can be reached"
    : `${claimed_by ? `${claimed_by} claimed it and has not resolved it` : "nobody has claimed it"} in ${ageOf(item.opened_at)}`;
  const text = `Review item ${id} for ${name} needs someone: ${why}.`;
  const isTold = await messenger.tellOperator(`${key} escalated`, text, [`To read it: plumbline triage show ${id}`]);
  if (!isTold) log.error({ client, item: id }, `${text} No operator can be reached either`);
  // Leads who could not be reached are still looked for.
  return isTold && !isForLeads ? items.chased(id, "escalated") : items.chased(id, stage, LOOK_AGAIN_MS);
}

async function noticeOf(item: ReviewItem, name: string, items: ReviewItems): Promise<Notice> {
  const { id, client, stage, cause } = item;
  const reports = (await items.reportsOf(id)).filter((report) => !report.withdrawn);
  const report = reports.find(({ flags }) => flags.length > 0) ?? reports[0];
  const what = report?.flags.length
    ? "an answer was flagged"
    : `${counted(reports.length, "question")} could not be read from the contract alone`;
  const quote = (label: string, text?: string | null): string[] => (text ? [`${label}: ${shortened(text, 400)}`] : []);
  return {
    client,
    text: `${stage === "new" ? "" : `Still unclaimed after ${ageOf(item.opened_at)}. `}${name}: ${what} (item ${id}).`,
    notes: [
      ...quote("Asked", report?.evidence.question),
      ...quote("Answered", report?.evidence.answer.text),
      ...quote("Their reason", report?.flags.find(({ reason }) => reason)?.reason),
      cause.text,
      ...(report?.evidence.request ? [report.evidence.rerun.text] : []),
    ],
    choices: [`Claim item ${id}`, `Resolve item ${id}`],
    link: { label: "See the evidence", url: `/review/${id}` },
  };
}
