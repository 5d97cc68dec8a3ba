import type { Answer } from "../answer/answer.ts";

export type Platform = "slack" | "web";

/** Where a reply goes. Only the adapter that made it looks inside. */
export type Address = Record<string, unknown>;

/** What a person said, on any platform. */
export interface Message {
  platform: Platform;
  /** The same for every delivery, retry and edit of one message. */
  key: string;
  /** Decides the client. */
  channel: string;
  /** The thread. Its questions are answered in order and follow on from each other. */
  conversation: string;
  asker: string;
  text: string;
  /** False for a message in a thread that does not mention the bot, and may be talk between people. */
  addressed: boolean;
  replyTo: Address;
}

/** How workers speak on one platform. Each method returns the id of the message that now holds the reply. */
export interface Chat {
  postPlaceholder(to: Address): Promise<string>;
  showAnswer(to: Address, messageId: string, questionId: string, answer: Answer): Promise<string>;
}

/** The platform will never take this message: the channel is gone, or the bot was removed from it. */
export class Undeliverable extends Error {}

export class RateLimited extends Error {
  constructor(readonly retryAfterMs: number) {
    super(`Rate limited for ${retryAfterMs} ms`);
  }
}
