import type { WebClient } from "@slack/web-api";
import type { Audience } from "../../src/engine/ask/access/principal.ts";
import { present } from "../../src/lib/collections.ts";

/** Looking up every member of a channel for every question would pass Slack's rate limit. */
const MEMBER_CACHE_MS = 10 * 60_000;
const LOOK_UPS_AT_ONCE = 8;

interface Person {
  isBot: boolean;
  isOutsider: boolean;
  /** Verified, and only for a full member of the workspace. */
  email: string | null;
}

/** Who is who in the workspace. */
export class Directory {
  private readonly seen = new Map<string, { person: Person; at: number }>();

  constructor(private readonly client: WebClient) {}

  async person(id: string, maxAgeMs = 0): Promise<Person> {
    const seen = this.seen.get(id);
    if (seen && Date.now() - seen.at < maxAgeMs) return seen.person;
    const user = present((await this.client.users.info({ user: id })).user, "user");
    const isOutsider = Boolean(user.is_restricted || user.is_ultra_restricted || user.is_stranger);
    const isVerified = !isOutsider && !user.deleted && user.is_email_confirmed !== false;
    const person = {
      isBot: Boolean(user.is_bot),
      isOutsider: isOutsider && !user.deleted,
      email: (isVerified && user.profile?.email) || null,
    };
    this.seen.set(id, { person, at: Date.now() });
    return person;
  }

  async audienceOf(id: string, knownShared: boolean): Promise<Audience> {
    const channel = present((await this.client.conversations.info({ channel: id })).channel, "channel") as Record<
      string,
      unknown
    >;
    const isShared = knownShared || Boolean(channel.is_ext_shared || channel.is_pending_ext_shared);
    if (!channel.is_im && !channel.is_mpim) {
      // A channel with a guest in it is not "shared" to Slack, so the members decide too.
      return {
        kind: "channel",
        external: isShared || (await this.membersOf(id, MEMBER_CACHE_MS)).some((member) => member.isOutsider),
      };
    }
    if (isShared) return { kind: "private", emails: [null] };
    const people = channel.is_im ? [await this.person(String(channel.user))] : await this.membersOf(id, 0);
    return { kind: "private", emails: people.filter((person) => !person.isBot).map((person) => person.email) };
  }

  private async membersOf(channel: string, maxAgeMs: number): Promise<Person[]> {
    const people: Person[] = [];
    let cursor: string | undefined;
    do {
      const { members = [], response_metadata } = await this.client.conversations.members({
        channel,
        cursor,
        limit: 1000,
      });
      for (let i = 0; i < members.length; i += LOOK_UPS_AT_ONCE) {
        people.push(
          ...(await Promise.all(members.slice(i, i + LOOK_UPS_AT_ONCE).map((id) => this.person(id, maxAgeMs)))),
        );
      }
      cursor = response_metadata?.next_cursor;
    } while (cursor);
    if (people.length === 0) throw new Error("Slack listed no members.");
    return people;
  }
}
