import type { Contracts } from "../../engine/contract/load.ts";
import { unique } from "../../lib/collections.ts";
import type { Contacts } from "./db/contacts.ts";
import type { Messenger } from "./messenger.ts";

/** Few enough to stay inside Slack's limit on looking people up. */
const LEADS_AT_A_TIME = 4;

/** Looks for a few account leads, so that the health report knows of a lost one before a flag needs them. */
export async function findLeads(contracts: Contracts, contacts: Contacts, messenger: Messenger): Promise<void> {
  const leads = unique([...contracts.values()].flatMap(({ access }) => access.account_leads));
  for (const email of (await contacts.toLookFor(leads)).slice(0, LEADS_AT_A_TIME)) await messenger.find(email);
}
