import { z } from "zod";
import type { Message } from "../../src/chat/chat.ts";
import { fromSlack, mentions, mentionsSomeoneElse } from "./text.ts";

const envelope = z.object({
  event: z.object({
    type: z.enum(["app_mention", "message"]),
    // Edits, unfurls and joins arrive as other subtypes, and none of them is a new question.
    subtype: z.enum(["thread_broadcast", "file_share"]).optional(),
    bot_id: z.undefined().optional(),
    user: z.string(),
    channel: z.string(),
    text: z.string().default(""),
    ts: z.string(),
    thread_ts: z.string().optional(),
  }),
});

export const addressSchema = z.object({ channel: z.string(), thread_ts: z.string() });

/** The message in an event, or undefined for an event that cannot be a question. */
export function messageIn(body: unknown, botUserId: string): Message | undefined {
  const event = envelope.safeParse(body).data?.event;
  if (!event) return undefined;
  const { channel, user, text, ts, thread_ts = ts } = event;
  const addressed = event.type === "app_mention" || mentions(text, botUserId);
  if (!addressed && (thread_ts === ts || mentionsSomeoneElse(text, botUserId))) return undefined;
  return {
    platform: "slack",
    // Not event_id: a mention comes as two events, and again with a new id when it is edited.
    key: `${channel} ${ts}`,
    channel,
    conversation: `slack ${channel} ${thread_ts}`,
    asker: user,
    text: fromSlack(text),
    addressed,
    replyTo: { channel, thread_ts },
  };
}
