import {
  CardFactory,
  type CloudAdapter,
  type ConversationReference,
  type TeamsChannelAccount,
  TeamsInfo,
  type TurnContext,
} from "botbuilder";
import { z } from "zod";
import type { Answer } from "../../src/engine/answer/answer.ts";
import { hasCsv } from "../../src/engine/answer/csv.ts";
import { partsOf } from "../../src/engine/answer/parts.ts";
import type { Audience } from "../../src/engine/ask/access/principal.ts";
import { present } from "../../src/lib/collections.ts";
import { untilAborted } from "../../src/lib/deadline.ts";
import type { Diagnosis } from "../../src/lib/diagnosis.ts";
import {
  type Address,
  type Chat,
  type ChatReply,
  RateLimited,
  Undeliverable,
  type Venue,
} from "../../src/service/chat/chat.ts";
import type { Contacts } from "../../src/service/chat/db/contacts.ts";
import { addressSchema, channelOf, type TeamsAddress } from "./activities.ts";
import { answerCard, PLACEHOLDER_CARD } from "./card.ts";
import { connectTeams, isTrusted, loginFor, type TeamsSettings } from "./connect.ts";
import { downloadUrl } from "./downloads.ts";

const TIMEOUT_MS = 10_000;

const contactSchema = addressSchema.extend({ user: z.string() });

type Failure = { statusCode?: number; response?: { headers?: { get(name: string): string | undefined } } };

class NotFound extends Undeliverable {}

/** By status, because Teams names the same failure in several ways. */
function translated(error: unknown): never {
  const { statusCode, response } = error as Failure;
  if (statusCode === 429) throw new RateLimited((Number(response?.headers?.get("retry-after")) || 2) * 1000);
  if (statusCode === 404) throw new NotFound(String(error));
  throw statusCode === 403 ? new Undeliverable(String(error)) : error;
}

/** A card and no text: with both, Teams splits the message and returns no id. */
const messageOf = (card: object): object => ({ type: "message", attachments: [CardFactory.adaptiveCard(card)] });

export class TeamsChat implements Chat {
  readonly adapter: CloudAdapter;

  constructor(
    readonly settings: TeamsSettings,
    private readonly contacts: Contacts,
  ) {
    this.adapter = connectTeams(settings);
  }

  async audienceOf(to: Address): Promise<Audience> {
    const address = addressSchema.parse(to);
    const isChannel = address.conversation.conversationType === "channel";
    if (address.shared) return { kind: "channel", external: true };
    const members = await this.membersOf(address);
    return isChannel
      ? { kind: "channel", external: !members.every((member) => this.isStaff(member)) }
      : { kind: "private", emails: members.map((member) => this.addressOf(member)) };
  }

  async emailOf(to: Address, asker: string): Promise<string | null> {
    const member = (await this.membersOf(addressSchema.parse(to))).find(({ id }) => id === asker);
    return member ? this.addressOf(member) : null;
  }

  async postPlaceholder(to: Address): Promise<string> {
    return this.post(to, PLACEHOLDER_CARD);
  }

  async showAnswer(reply: ChatReply): Promise<string> {
    try {
      await this.update(reply, []);
      return reply.messageId;
    } catch (error) {
      // Someone deleted the placeholder.
      if (!(error instanceof NotFound)) throw error;
      return this.post(reply.to, this.cardFor(reply, []));
    }
  }

  async showExtras(reply: ChatReply, charts: (Buffer | undefined)[]): Promise<void> {
    if (charts.some(Boolean)) await this.update(reply, charts);
  }

  /** Teams cannot find a person by e-mail address, so everyone in a conversation that gets the app is noted. */
  async rememberMembers(address: TeamsAddress): Promise<void> {
    if (address.conversation.conversationType === "channel")
      await this.contacts.remember("teams", channelOf(address.conversation.id), address);
    for (const member of await this.membersOf(address)) {
      const email = this.addressOf(member);
      if (email) await this.contacts.remember("teams", email, { ...address, user: member.id });
    }
  }

  async directChat(email: string): Promise<Venue | undefined> {
    const contact = await this.contacts.find("teams", email);
    return contact && this.directWith(contact, contactSchema.parse(contact).user);
  }

  async channelVenue(channel: string, seen: Venue | undefined): Promise<Venue | undefined> {
    const known = seen?.replyTo ?? (await this.contacts.find("teams", channel));
    if (!known) return undefined;
    const address = addressSchema.parse(known);
    return {
      platform: "teams",
      channel,
      conversation: `teams ${channel}`,
      replyTo: { ...address, conversation: { ...address.conversation, id: channel } },
    };
  }

  threadUnder(to: Address, messageId: string): string | undefined {
    const { id, conversationType } = addressSchema.parse(to).conversation;
    return conversationType === "channel" && id === channelOf(id) ? `teams ${id};messageid=${messageId}` : undefined;
  }

  async directWith(to: Address, user: string): Promise<Venue> {
    const {
      serviceUrl,
      bot,
      conversation: { tenantId },
    } = addressSchema.parse(to);
    const parameters = {
      isGroup: false,
      bot: { ...bot, name: "" },
      members: [{ id: user, name: "" }],
      tenantId,
      channelData: { tenant: { id: tenantId } },
    };
    const id = await this.call(
      { serviceUrl, conversation: { tenantId } },
      (logic) =>
        this.adapter.createConversationAsync(this.settings.appId, "msteams", serviceUrl, "", parameters, logic),
      async (context) => context.activity.conversation.id,
    );
    const replyTo = { serviceUrl, bot, conversation: { id, tenantId, conversationType: "personal" } };
    return { platform: "teams", channel: id, conversation: `teams ${id}`, replyTo };
  }

  render(answer: Answer): object {
    return answerCard(answer, "canary", []);
  }

  async check(): Promise<Diagnosis[]> {
    await loginFor(this.settings).acquireTokenByClientCredential({ scopes: ["https://api.botframework.com/.default"] });
    return [{ status: "ok", text: "Microsoft accepts the app's id, password and tenant." }];
  }

  private isStaff({ userRole, tenantId, userPrincipalName }: TeamsChannelAccount): boolean {
    const isGuest = /guest|anonymous/i.test(userRole ?? "") || /#EXT#/i.test(userPrincipalName ?? "");
    return !isGuest && this.settings.allowedTenants.includes(tenantId?.toLowerCase() ?? "");
  }

  private addressOf(member: TeamsChannelAccount): string | null {
    return (this.isStaff(member) && (member.email || member.userPrincipalName)) || null;
  }

  private async membersOf(address: TeamsAddress): Promise<TeamsChannelAccount[]> {
    const members: TeamsChannelAccount[] = [];
    let token: string | undefined;
    do {
      const page = await this.within(address, (context) =>
        TeamsInfo.getPagedTeamMembers(context, channelOf(address.conversation.id), 500, token),
      );
      members.push(...page.members);
      token = page.continuationToken;
    } while (token);
    if (members.length === 0) throw new Error("Teams listed no members.");
    return members;
  }

  private cardFor({ to, questionId, answer }: ChatReply, charts: (Buffer | undefined)[]): object {
    const channel = channelOf(addressSchema.parse(to).conversation.id);
    const extras = partsOf(answer).map((one, part) => ({
      chart: charts[part],
      csvUrl: hasCsv(one, answer) ? downloadUrl({ questionId, channel, part }, this.settings, Date.now()) : undefined,
    }));
    return answerCard(answer, questionId, extras);
  }

  private async post(to: Address, card: object): Promise<string> {
    return present(
      (await this.within(addressSchema.parse(to), (context) => context.sendActivity(messageOf(card))))?.id,
      "message id",
    );
  }

  private async update(reply: ChatReply, charts: (Buffer | undefined)[]): Promise<void> {
    await this.within(addressSchema.parse(reply.to), (context) =>
      context.updateActivity({ ...messageOf(this.cardFor(reply, charts)), id: reply.messageId }),
    );
  }

  private within<T>(address: TeamsAddress, work: (context: TurnContext) => Promise<T>): Promise<T> {
    // The type asks for names, which replying does not need.
    const reference = { ...address, channelId: "msteams" } as unknown as Partial<ConversationReference>;
    return this.call(
      address,
      (logic) => this.adapter.continueConversationAsync(this.settings.appId, reference, logic),
      work,
    );
  }

  /** The SDK hands a context to a callback, has no timeout, and would send our token anywhere. */
  private async call<T>(
    { serviceUrl, conversation }: { serviceUrl: string; conversation: { tenantId?: string } },
    start: (logic: (context: TurnContext) => Promise<void>) => Promise<void>,
    work: (context: TurnContext) => Promise<T>,
  ): Promise<T> {
    if (!isTrusted(this.settings, serviceUrl, [conversation.tenantId]))
      throw new Undeliverable("That tenant or service URL is not allowed.");
    const done = new Promise<T>((resolve, reject) =>
      start((context) => work(context).then(resolve, reject)).catch(reject),
    );
    return untilAborted(done, AbortSignal.timeout(TIMEOUT_MS)).catch(translated);
  }
}
