import type { ClientContext } from "../../plan/client-context.ts";
import { SUBJECTS } from "../lexicon/spans.ts";
import type { Thread } from "../thread.ts";
import { toPlanThread } from "./plan-thread.ts";
import { parse, readMessage } from "./read.ts";
import { chosenBy } from "./reply.ts";

const SOUNDS_LIKE_A_REQUEST =
  /^\W*((ok|okay|thanks|cool|nice|great|hmm|so|now|also)\W+)*(and|what|whats|how|which|by|per|just|only|same|show|give|split|break|compare|excluding|without)\b/i;
const SOUNDS_LIKE_A_REMARK =
  /\b(i|ill|im|ive|we ll|looks|looking|seems|is up|is down|are up|are down|was good|is good|is fine|is great)\b|!/;

/** Whether a message in the bot's thread, with no mention, is a follow-up and not talk between people. */
export function isForTheBot(message: string, remembered: Thread, context: ClientContext): boolean {
  const thread = toPlanThread(remembered);
  if (thread.waiting && chosenBy(message, thread.waiting.choices)) return true;
  const { sentence } = parse(message, context);
  if (sentence.says(/\byour\b/)) return false;
  // Until the client's first question has been answered no names are known, so any word might be one.
  const mayBeName = context.catalogue.data.sources.length === 0 && sentence.has("unknown");
  const hasSubject = mayBeName || sentence.has(...SUBJECTS, "rank", "share", "total");
  if (SOUNDS_LIKE_A_REQUEST.test(message))
    return (
      hasSubject ||
      (sentence.has("unknown", "unit") &&
        /^\W*(and for|what about|how about|by|same for)\b/i.test(message) &&
        sentence.spans.length <= 5 &&
        !sentence.says(/\b(you|me|us)\b/))
    );
  if (
    !message.includes("?") &&
    sentence.says(SOUNDS_LIKE_A_REMARK) &&
    !sentence.says(/\b(i need|i want|i mean|i meant|id like|can i|could i)\b/)
  )
    return false;
  // What a model asked back may be answered in any words.
  if (thread.withModel && (hasSubject || (thread.waiting && sentence.has("unknown")))) return true;
  const reading = readMessage(message, thread, context);
  const isUnderstood =
    reading.kind === "plan" ||
    reading.kind === "definition" ||
    (reading.kind === "ask" && reading.question.reason === "ambiguous" && hasSubject);
  return (
    isUnderstood ||
    (reading.kind === "help" && sentence.has("help")) ||
    (message.includes("?") && sentence.has("metric") && sentence.all("unknown").length <= 1)
  );
}
