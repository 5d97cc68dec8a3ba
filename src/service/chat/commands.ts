import { type Answer, answerOf, type Content } from "../../engine/answer/answer.ts";
import type { Audience } from "../../engine/ask/access/principal.ts";
import type { Outcome } from "../../engine/ask/answer-question.ts";
import type { RememberedAnswer } from "./db/answers.ts";
import type { Question } from "./db/questions.ts";

/** A stored message, with who can read the reply and the answer that it follows. */
export interface HeardMessage {
  question: Question;
  audience: Audience;
  last: RememberedAnswer | undefined;
}

/** The one person in a direct chat. */
export function personIn(audience: Audience): string | undefined {
  const [only, ...others] = audience.kind === "private" ? audience.emails : [];
  return only && others.length === 0 ? only.toLowerCase() : undefined;
}

/** A command's reply leaves the thread as it was. */
export function replyWith(
  content: Omit<Content, "status"> & Partial<Content>,
  client: Answer["client"] = null,
): Outcome {
  return { answer: answerOf({ status: "answered", ...content }, client), thread: null };
}
