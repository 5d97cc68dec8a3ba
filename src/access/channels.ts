import type { Platform } from "../chat/chat.ts";
import type { Contract } from "../contract/contract.ts";
import type { Contracts } from "../contract/load.ts";
import { Refusal } from "../outcomes.ts";

/** The client comes from where a question was asked, never from what it says. The chat page has a channel per client. */
export function clientOfChannel(platform: Platform, channel: string, contracts: Contracts): Contract | undefined {
  if (platform === "web") return contracts.get(channel);
  return [...contracts.values()].find((contract) => contract.access.slack_channels.includes(channel));
}

export function unmappedChannel(channel: string): Refusal {
  return new Refusal(
    "no_access",
    `This channel is not linked to a client, so I cannot answer here. Ask whoever looks after me to add ${channel} to access.slack_channels in the client's contract.`,
  );
}
