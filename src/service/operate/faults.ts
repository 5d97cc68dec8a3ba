import type { Contract } from "../../engine/contract/contract.ts";
import type { Runtime } from "../runtime.ts";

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
export async function clientFaults({ engine, stores }: Pick<Runtime, "engine" | "stores">): Promise<ClientFault[]> {
  const [reach, canaries] = await Promise.all([stores.contacts.reach(), stores.canaries.all()]);
  const tests: Record<ClientFault["fault"], (contract: Contract) => boolean> = {
    no_reachable_lead: ({ access }) =>
      access.account_leads.every((email) => reach.get(email.toLowerCase())?.reachable === false),
    canary_failing: ({ client }) => canaries.some((canary) => canary.client === client && canary.failure),
    not_live: ({ standing }) => standing === "failed",
  };
  return [...engine.contracts.values()].flatMap((contract) =>
    (Object.keys(tests) as ClientFault["fault"][])
      .filter((fault) => tests[fault](contract))
      .map((fault) => ({ client: contract.client, fault })),
  );
}
