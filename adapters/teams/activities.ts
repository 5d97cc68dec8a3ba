import { z } from "zod";
import type { Message } from "../../src/service/chat/chat.ts";
import type { Vote } from "../../src/service/chat/db/votes.ts";
import type { Target } from "../../src/service/chat/interactions.ts";

const account = z.object({ id: z.string(), role: z.string().optional() });
const conversation = z.object({
  id: z.string(),
  tenantId: z.string().optional(),
  conversationType: z.string().optional(),
});
const reactions = z.array(z.object({ type: z.string() })).default([]);

export const activitySchema = z.object({
  type: z.string(),
  // Other channel ids skip checks in the SDK, or make it call Microsoft.
  channelId: z.literal("msteams"),
  id: z.string().default(""),
  timestamp: z.coerce.date().optional(),
  serviceUrl: z.string(),
  from: account,
  recipient: account,
  conversation,
  channelData: z
    .object({
      tenant: z.object({ id: z.string() }).optional(),
      team: z.object({ id: z.string().optional() }).optional(),
      channel: z.object({ id: z.string().optional(), type: z.string().optional() }).optional(),
    })
    .default({}),
  text: z.string().default(""),
  entities: z
    .array(
      z.object({
        type: z.string(),
        text: z.string().optional(),
        mentioned: account.optional(),
        quotedReply: z.object({ messageId: z.string().optional() }).optional(),
      }),
    )
    .default([]),
  value: z.unknown().optional(),
  replyToId: z.string().optional(),
  reactionsAdded: reactions,
  reactionsRemoved: reactions,
});

export type Activity = z.infer<typeof activitySchema>;

/** A conversation reference, cut down to what replying needs. */
export const addressSchema = z.object({
  serviceUrl: z.string(),
  bot: account,
  conversation,
  shared: z.boolean().default(false),
  team: z.string().optional(),
  channelType: z.string().optional(),
});
export type TeamsAddress = z.infer<typeof addressSchema>;

export function addressOf({ serviceUrl, recipient, conversation: where, channelData }: Activity): TeamsAddress {
  const { channel, team } = channelData;
  // An event about one channel can arrive in another.
  const channelType = !channel?.id || channel.id === channelOf(where.id) ? channel?.type : undefined;
  return {
    serviceUrl,
    bot: recipient,
    conversation: { ...where, tenantId: where.tenantId ?? channelData.tenant?.id },
    shared: channelType === "shared",
    team: team?.id,
    channelType,
  };
}

/** A thread's id is its channel's, followed by ";messageid=…". */
export const channelOf = (conversationId: string): string => conversationId.split(";")[0] ?? "";

/** The message that Reply was used on. */
function quotedIn({ text, entities }: Activity): string | undefined {
  const entity = entities.find(({ type }) => type === "quotedReply");
  return entity?.quotedReply?.messageId ?? /<quoted messageId="([^"<>]*)"/.exec(text)?.[1];
}

/** What the person typed, without any mention or quotation. `&amp;` is decoded last, so that typed entities stay as typed. */
function textOf({ text, entities }: Activity): string {
  return entities
    .reduce(
      (rest, entity) => (entity.type === "mention" && entity.text ? rest.replaceAll(entity.text, " ") : rest),
      text,
    )
    .replace(/<at\b[^<>]*>[^<]*<\/at>/g, " ")
    .replace(/<\/?quoted\b[^<>]*>/g, " ")
    .replace(
      /&(nbsp|lt|gt|quot|#39|amp);/g,
      (_, name: string) => ({ nbsp: " ", lt: "<", gt: ">", quot: '"', "#39": "'", amp: "&" })[name] ?? "",
    )
    .replace(/[ \t\u00a0]+/g, " ")
    .trim();
}

const pressed = z.discriminatedUnion("action", [
  z.object({ action: z.literal("choice"), question: z.string(), index: z.int() }),
  z.object({ action: z.enum(["up", "down"]), question: z.string(), reason: z.string().optional() }),
]);

export type ActivityMeaning =
  | { kind: "message"; message: Message }
  | { kind: "choice"; target: Target; index: number; asker: string }
  | { kind: "vote"; target: Target; vote: Vote };

export function meaningOf(activity: Activity): ActivityMeaning | undefined {
  const { type, id, from, recipient, conversation: where, entities, replyToId, timestamp: at = new Date() } = activity;
  const place = { platform: "teams", channel: channelOf(where.id) } as const;
  if (from.role === "bot" || from.id.startsWith("28:")) return undefined;
  if (type === "messageReaction" && replyToId) {
    const hasThumbsDown = (some: { type: string }[]): boolean =>
      some.some((reaction) => /^no(-tone\d)?$/.test(reaction.type));
    const vote = hasThumbsDown(activity.reactionsAdded)
      ? "down"
      : hasThumbsDown(activity.reactionsRemoved)
        ? "withdrawn"
        : undefined;
    return vote && { kind: "vote", target: { ...place, messageId: replyToId }, vote: { voter: from.id, vote, at } };
  }
  if (type !== "message" || !id) return undefined;
  if (activity.value !== undefined) {
    const press = pressed.safeParse(activity.value).data;
    if (!press) return undefined;
    const target = { ...place, questionId: press.question };
    if (press.action === "choice") return { kind: "choice", target, index: press.index, asker: from.id };
    return { kind: "vote", target, vote: { voter: from.id, vote: press.action, reason: press.reason, at } };
  }
  const addressed =
    where.conversationType === "personal" || entities.some((entity) => entity.mentioned?.id === recipient.id);
  if (!addressed) return undefined;
  const quoted = quotedIn(activity);
  const message = {
    ...place,
    key: `${where.id} ${id}`,
    conversation: `teams ${where.id}`,
    asker: from.id,
    text: textOf(activity),
    addressed,
    // Questions with one address count as one thread under a message. Each quotation stands alone, so its address is its own.
    replyTo: { ...addressOf(activity), ...(quoted && { quotedBy: id }) },
    ...(quoted && { under: { key: `${where.id} ${quoted}`, messageId: quoted } }),
  };
  return { kind: "message", message };
}
