import type { Chat } from "../../src/chat/chat.ts";

/** The page reads delivered answers from the store, so delivering one only has to be recorded. */
export const webChat: Chat = {
  audienceOf: async () => ({ kind: "channel", external: false }),
  postPlaceholder: async () => "page",
  showAnswer: async ({ messageId }) => messageId,
};
