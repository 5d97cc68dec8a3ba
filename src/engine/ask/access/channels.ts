import type { Contract } from "../../contract/contract.ts";
import type { Contracts } from "../../contract/load.ts";
import type { Platform } from "./principal.ts";

/** In a channel the client comes from where a question was asked, never from what it says. The chat page has a channel per client. */
export function clientOfChannel(platform: Platform, channel: string, contracts: Contracts): Contract | undefined {
  if (platform === "web") return contracts.get(channel);
  const [only, ...others] = [...contracts.values()].filter((contract) =>
    contract.access[`${platform}_channels`].includes(channel),
  );
  // An older version that is still live may claim a channel that has moved. Then it is nobody's.
  return others.length === 0 ? only : undefined;
}

/** The clients that every one of these people may ask about. Nobody at all may ask about none. */
export function clientsOfPeople(emails: (string | null)[], contracts: Contracts): Contract[] {
  const admits = ({ access }: Contract, email: string | null): boolean =>
    [...access.members, ...access.account_leads].some((listed) => listed.toLowerCase() === email?.toLowerCase());
  return [...contracts.values()].filter(
    (contract) => emails.length > 0 && emails.every((email) => admits(contract, email)),
  );
}

export function clientsLedBy(email: string, contracts: Contracts): Contract[] {
  return [...contracts.values()].filter(({ access }) =>
    access.account_leads.some((lead) => lead.toLowerCase() === email.toLowerCase()),
  );
}
