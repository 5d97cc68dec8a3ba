import type { SavedQuestion } from "../../contract/contract.ts";
import type { ClientContext } from "../../plan/client-context.ts";
import { readByRules } from "./read.ts";
import { readSaved, Unanswerable } from "./read-saved.ts";

/** Each of a client's saved questions that the rules do not read for sure, and why. */
export function unreadIn(context: ClientContext): { question: SavedQuestion; why: string }[] {
  return context.contract.questions.flatMap((question) => {
    const read = readSaved(question, context, readByRules);
    return read instanceof Unanswerable ? [{ question, why: read.message }] : [];
  });
}

export function answerableIn(context: ClientContext): SavedQuestion[] {
  const unread = unreadIn(context).map(({ question }) => question);
  return context.contract.questions.filter((question) => !unread.includes(question));
}
