import type { ClientContext } from "../../plan/client-context.ts";
import type { Thread } from "../thread.ts";
import { clausesOf } from "./clauses.ts";
import { type Element, is, isContent } from "./elements.ts";
import { parse } from "./parse.ts";
import { readByRules } from "./read.ts";
import { chosenBy } from "./reply.ts";

const LONGEST_FRAGMENT = 5;

/** Whether a message in the bot's thread, with no mention, is a follow-up and not talk between people. */
export function isForTheBot(message: string, thread: Thread, context: ClientContext): boolean {
  const { waiting } = thread;
  if (waiting && chosenBy(message, waiting.choices, waiting.setAside !== undefined)) return true;
  const elements = parse(message, context).parses[0]?.elements ?? [];
  const words = elements.filter((one) => !is(one, "courtesy", "break"));
  const isSkipped = (one: Element): boolean => is(one, "skipped");
  if (words.some((one) => isSkipped(one) && /^(?:you|your|me|us)$/i.test(message.slice(one.start, one.end))))
    return false;

  const [first] = words;
  const opensRequest =
    is(first, "ask", "again", "and", "only", "split", "compare", "send", "alert") ||
    (is(first, "rows") && first.lead !== "bare") ||
    (is(first, "name") && first.role !== "keep");
  // Until the client's first question has been answered no names are known, so any word might be one.
  const mayBeName =
    context.catalogue.data.sources.length === 0 || (words.length <= LONGEST_FRAGMENT && is(first, "again", "and"));
  if (opensRequest) return words.some(isContent) || (mayBeName && words.some(isSkipped));
  // What a model asked back may be answered in any words.
  if (thread.withModel && waiting && words.length > 0 && words.length <= LONGEST_FRAGMENT) return true;

  const isAsked = message.includes("?");
  if (words.some(isSkipped)) {
    const asking = clausesOf(elements, message)
      .filter(({ role }) => role === "question")
      .flatMap((clause) => clause.elements);
    return (
      asking.some((one) => is(one, "metric", "correction")) &&
      asking.filter(isSkipped).length <= 1 &&
      (isAsked || asking.some((one) => is(one, "ask", "correction")))
    );
  }
  // "Spend is up!" is made of known words, and is still a remark.
  if (!isAsked && (message.includes("!") || words.slice(1).some((one) => is(one, "verb", "change")))) return false;
  const read = readByRules(message, thread, context);
  return words.some(isContent) && (read.kind !== "sure" || read.reading.intent.kind !== "thanks");
}
