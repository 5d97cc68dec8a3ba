import type { Chat, Message, Venue } from "../../src/service/chat/chat.ts";

/** The chat page has a channel for each client, and a direct chat for each person. */
export function channelVenue(client: string, thread: string): Venue {
  return { platform: "web", channel: client, conversation: `web ${client} ${thread}`, replyTo: {} };
}

export function directVenue(email: string): Venue {
  return { platform: "web", channel: `@${email}`, conversation: `web @${email}`, replyTo: { email } };
}

/** A form that is sent twice has the same `key`, and asks once. */
export function webMessage(venue: Venue, asker: string, text: string, key: string): Message {
  return { ...venue, key: `${venue.conversation} ${key} ${text}`, asker, text, addressed: true };
}

/** The page reads delivered answers from the store, so delivering one only has to be recorded. */
export function webChat(startsDirectChats: boolean): Chat {
  return {
    audienceOf: async ({ email }) =>
      typeof email === "string" ? { kind: "private", emails: [email] } : { kind: "channel", external: false },
    emailOf: async (_, email) => email,
    postPlaceholder: async () => "page",
    showAnswer: async ({ messageId }) => messageId,
    directWith: async (_, email) => directVenue(email),
    // The page shows one thread at a time, so what is for the channel goes where it was asked for.
    channelVenue: async (_, seen) => seen,
    // A page alerts nobody, so outside the demo it does not count as reaching someone.
    directChat: async (email) => (startsDirectChats ? directVenue(email.toLowerCase()) : undefined),
  };
}
