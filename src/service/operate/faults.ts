import type { Contract } from "../../engine/contract/contract.ts";
import type { Contracts } from "../../engine/contract/load.ts";
import type { Contacts } from "../chat/db/contacts.ts";
import type { Canaries } from "./db/canaries.ts";

/** Something about one client that a person needs to put right. */
export interface ClientFault {
  client: string;
  fault: keyof typeof FAULTS;
}

export const FAULTS = {
  no_reachable_lead: "no account lead can be reached, so nobody will read its thumbs-downs",
  canary_failing: "its test question is not being answered",
  not_live: "its contract has not passed its exam",
};

/** A lead who has not been looked for yet is not counted as lost. */
export async function clientFaults(
  contracts: Contracts,
  contacts: Contacts,
  canaries: Canaries,
): Promise<ClientFault[]> {
  const [reach, tests] = await Promise.all([contacts.reach(), canaries.all()]);
  const has: Record<ClientFault["fault"], (contract: Contract) => boolean> = {
    no_reachable_lead: ({ access }) =>
      access.account_leads.every((email) => reach.get(email.toLowerCase())?.reachable === false),
    canary_failing: ({ client }) => tests.some((canary) => canary.client === client && canary.failure),
    not_live: ({ standing }) => standing === "failed",
  };
  return [...contracts.values()].flatMap((contract) =>
    (Object.keys(has) as ClientFault["fault"][])
      .filter((fault) => has[fault](contract))
      .map((fault) => ({ client: contract.client, fault })),
  );
}
