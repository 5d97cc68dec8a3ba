import type { WebClient } from "@slack/web-api";
import { z } from "zod";
import type { Audience } from "../../src/engine/ask/access/principal.ts";
import { present } from "../../src/lib/collections.ts";
import type { DirectoryEntry, DirectoryStore } from "../../src/service/chat/db/directory.ts";
import {
  channelSchema,
  type Installation,
  lookUpChannel,
  lookUpChannels,
  lookUpDirectChat,
  lookUpEveryone,
  lookUpInstallation,
  lookUpMembers,
  lookUpPerson,
  type Person,
  personSchema,
} from "./look-ups.ts";
import { SCOPE_WITH_EVENTS } from "./manifest.ts";

const MINUTE_MS = 60_000;
/** Events keep the directory current. These bound the harm of one that is lost. */
const OLDEST_MS = { members: 5 * MINUTE_MS, others: 60 * MINUTE_MS };
/** With no events, only a person's being a guest is remembered, since a large channel cannot be looked up each time. */
const OLDEST_WITHOUT_EVENTS_MS = 10 * MINUTE_MS;
/** For more unknown people than this, one call lists the whole workspace. */
const MOST_LOOKED_UP_ALONE = 8;

export type DirectoryKey = `${"channel" | "members" | "person" | "direct"} ${string}`;

const ago = (ms: number): Date => new Date(Date.now() - ms);
/** Later than any look-up that has been made. */
const afresh = (): Date => ago(-MINUTE_MS);
const later = (a: Date, b: Date): Date => (a > b ? a : b);

/** Who is who in the workspace, and who is where. */
export class Directory {
  private readonly inFlight = new Map<string, Promise<unknown>>();
  private installed?: Installation & { at: Date };

  constructor(
    private readonly client: WebClient,
    private readonly store: DirectoryStore,
  ) {}

  /** Who was in a channel at `askedAt` or later, with any change that Slack has reported since. */
  async audienceOf(id: string, knownShared: boolean, askedAt: Date | undefined): Promise<Audience> {
    const hasEvents = (await this.installation()).scopes.includes(SCOPE_WITH_EVENTS);
    const recently = hasEvents && askedAt ? later(askedAt, ago(OLDEST_MS.members)) : afresh();
    const [channelKey, membersKey] = [`channel ${id}`, `members ${id}`] as const;
    const known = await this.store.read(
      new Map([
        [channelKey, hasEvents ? ago(OLDEST_MS.others) : afresh()],
        [membersKey, recently],
      ]),
    );
    if (hasEvents && known.get(channelKey)?.value === undefined)
      await this.addList("channel", known, () => lookUpChannels(this.client));
    const channel = await this.valueOf(channelKey, known, channelSchema, () => lookUpChannel(this.client, id));
    const isShared = knownShared || channel.isShared;
    if (isShared)
      return channel.kind === "channel" ? { kind: "channel", external: true } : { kind: "private", emails: [null] };

    const members =
      channel.kind === "direct"
        ? [present(channel.user, "user")]
        : await this.valueOf(membersKey, known, z.array(z.string()), () => lookUpMembers(this.client, id));
    if (channel.kind === "channel") {
      // A channel with a guest in it is not "shared" to Slack, so the members decide too.
      const people = await this.people(members, ago(hasEvents ? OLDEST_MS.others : OLDEST_WITHOUT_EVENTS_MS));
      return { kind: "channel", external: people.some(({ isOutsider }) => isOutsider) };
    }
    const people = await this.people(members, recently);
    return { kind: "private", emails: people.filter(({ isBot }) => !isBot).map(({ email }) => email) };
  }

  async person(id: string): Promise<Person> {
    return present((await this.people([id], afresh()))[0], "person");
  }

  /** It may be an hour old. That shows nobody anything, since who reads a chat is checked before each post. */
  async directChatWith(email: string): Promise<string | undefined> {
    const key = `direct ${email.toLowerCase()}` as const;
    const known = await this.store.read(new Map([[key, ago(OLDEST_MS.others)]]));
    return this.valueOf(key, known, z.string().optional(), () => lookUpDirectChat(this.client, email));
  }

  async noteChange(key: DirectoryKey): Promise<void> {
    await this.store.noteChange(key);
  }

  private async people(ids: string[], since: Date): Promise<Person[]> {
    const keyOf = (id: string): DirectoryKey => `person ${id}`;
    const known = await this.store.read(new Map(ids.map((id) => [keyOf(id), since])));
    const { team } = await this.installation();
    const unknown = ids.filter((id) => known.get(keyOf(id))?.value === undefined);
    if (unknown.length > MOST_LOOKED_UP_ALONE)
      await this.addList("person", known, () => lookUpEveryone(this.client, team));
    const people: Person[] = [];
    for (let at = 0; at < ids.length; at += MOST_LOOKED_UP_ALONE) {
      const some = ids.slice(at, at + MOST_LOOKED_UP_ALONE);
      const lookUp = (id: string): Promise<Person> =>
        this.valueOf(keyOf(id), known, personSchema, () => lookUpPerson(this.client, id, team));
      people.push(...(await Promise.all(some.map(lookUp))));
    }
    return people;
  }

  /** Adds all of a kind to `known`, and keeps them for every process. One call in place of many saves the morning's limit. */
  private async addList(
    kind: "person" | "channel",
    known: Map<string, DirectoryEntry>,
    list: () => Promise<Map<string, unknown>>,
  ): Promise<void> {
    const entries = await this.once(kind, async () => {
      const [changes, lookedAt] = [await this.store.changesOf(kind), new Date()];
      const found = [...(await list())].map(([id, value]): [string, DirectoryEntry] => [
        `${kind} ${id}`,
        { value, changes: changes.get(`${kind} ${id}`) ?? 0 },
      ]);
      await this.store.save(new Map(found), lookedAt);
      return found;
    });
    // A list that was already under way may have missed a change.
    for (const [key, entry] of entries) if (entry.changes >= (known.get(key)?.changes ?? 0)) known.set(key, entry);
  }

  /** What is known, or else what `lookUp` finds, which is then kept for every process. */
  private async valueOf<T>(
    key: DirectoryKey,
    known: Map<string, DirectoryEntry>,
    schema: z.ZodType<T>,
    lookUp: () => Promise<T>,
  ): Promise<T> {
    const { value, changes = 0 } = known.get(key) ?? {};
    if (value !== undefined) return schema.parse(value);
    // A look-up that began before the latest change is not joined.
    return this.once(`${key} ${changes}`, async () => {
      const lookedAt = new Date();
      const found = await lookUp();
      if (found !== undefined) await this.store.save(new Map([[key, { value: found, changes }]]), lookedAt);
      return found;
    });
  }

  private async installation(): Promise<Installation> {
    if (!this.installed || this.installed.at < ago(OLDEST_WITHOUT_EVENTS_MS))
      this.installed = { ...(await this.once("installation", () => lookUpInstallation(this.client))), at: new Date() };
    return this.installed;
  }

  private once<T>(key: string, work: () => Promise<T>): Promise<T> {
    const running =
      (this.inFlight.get(key) as Promise<T> | undefined) ?? work().finally(() => this.inFlight.delete(key));
    this.inFlight.set(key, running);
    return running;
  }
}
