import { keyOf, wordsOf } from "../../../lib/text/spelling.ts";
import { tokenise } from "../../../lib/text/tokens.ts";
import type { ClientContext } from "../../plan/client-context.ts";
import type { Gap } from "../reading.ts";
import { type Element, is, isContent, type Kind } from "./elements.ts";
import { parse } from "./parse.ts";

/** Reads the reply to a question back. */

const AROUND_A_CHOICE = new Set(
  "the one please pls thanks i mean meant sorry oh ah just that is it its thats use go with option number lets of them those do ahead".split(
    " ",
  ),
);
const YES = new Set("yes yeah yep yup y sure correct right ok okay exactly".split(" "));
const NO = new Set("no nope nah n neither none cancel".split(" "));
/** What 0.1 called the kinds that a gap can want. */
const RELEASED_KINDS: Record<string, Kind> = { dimension: "rows", unit: "rows", grain: "rows" };

const essentials = (text: string): string[] => wordsOf(text).filter((word) => !AROUND_A_CHOICE.has(word));

export function saysYes(reply: string): boolean {
  const words = essentials(reply);
  if (words.length > 0) return words.every((word) => YES.has(word));
  return (
    /👍|✅|:\+1:|:thumbsup:|:white_check_mark:/u.test(reply) ||
    /^(?:go ahead|do it|that one|thats it)/.test(wordsOf(reply).join(" "))
  );
}

export const opensWithYes = (reply: string): boolean => /^(?:yes|yeah|yep|yup)$/.test(wordsOf(reply)[0] ?? "");

export function saysNo(reply: string): boolean {
  const words = essentials(reply);
  return words.length > 0 && words.every((word) => NO.has(word));
}

/**
 * The offered choice that a reply picks: by its words, by its place in the list, or by "yes".
 * A guess is a whole question, so only all of its words pick it.
 */
export function chosenBy(reply: string, choices: string[], isGuess: boolean): string | undefined {
  const same =
    choices.find((choice) => choice === reply.trim()) ?? choices.find((choice) => keyOf(choice) === keyOf(reply));
  if (same) return same;
  if (saysYes(reply)) return isGuess || choices.length === 1 ? choices[0] : undefined;

  const words = essentials(reply);
  const matching =
    isGuess || words.length === 0
      ? []
      : choices.filter((choice) => words.every((word) => wordsOf(choice).includes(word)));
  const byWords =
    matching.length === 1 ? matching[0] : matching.find((choice) => essentials(choice).length === words.length);
  const [only = "", ...rest] = words;
  if (byWords || rest.length > 0) return byWords;
  if (only === "former" || only === "latter" || only === "last") return choices.at(only === "former" ? 0 : -1);
  return choices[(tokenise(only)[0]?.quantity?.value ?? 0) - 1];
}

/** The words of a reply that belong in the gap, and whatever else it asks for. Undefined if it is no such reply. */
export function fillingOf(
  gap: Gap,
  reply: string,
  isChoice: boolean,
  context: ClientContext,
): { filling: string; rest: string } | undefined {
  if (
    gap.all &&
    /^(?:(?:both|all)(?: combined| together| added up)?|combined|together)$/.test(essentials(reply).join(" "))
  )
    return { filling: gap.all, rest: "" };
  const wants = gap.wants.map((kind) => RELEASED_KINDS[kind] ?? (kind as Kind));
  // Quotation marks make it a name even where it is also an ordinary word.
  const readings = [...(wants.includes("name") ? [`"${reply}"`] : []), reply].map((text) => ({
    text,
    best: parse(text, context).parses[0],
  }));
  const { text, best } =
    readings.find((one) => one.best && !one.best.elements.some((element) => is(element, "skipped"))) ?? {};
  if (!text || !best) return isChoice ? { filling: reply, rest: "" } : undefined;

  const wanted = best.elements.filter((one) => is(one, ...wants) && !(is(one, "name") && one.role !== "keep"));
  const others = best.elements.filter((one) => isContent(one) && !wanted.includes(one) && !is(one, "correction", "or"));
  const [first, last] = [wanted[0], wanted.at(-1)];
  const isNewQuestion = others.some((one) => is(one, "metric")) || (wants.includes("metric") && others.length > 0);
  if (
    !first ||
    !last ||
    isNewQuestion ||
    best.elements.some((one) => is(one, "again") || (is(one, "and") && one.start < first.start))
  )
    return undefined;
  const isInsertion = gap.start === gap.end;
  const [start, end] = [isInsertion ? first.start : coreOf(first, text).start, last.end];
  return {
    filling: text.slice(start, end),
    rest: others.length > 0 ? text.slice(0, first.start) + text.slice(end) : "",
  };
}

/** A phrase without its preposition, which the original message already has. */
function coreOf(element: Element, text: string): { start: number } {
  if (is(element, "name") && element.lead)
    return { start: text[element.mention.start - 1] === '"' ? element.mention.start - 1 : element.mention.start };
  if (is(element, "rows") && element.lead === "by") return { start: text.indexOf(" ", element.start) + 1 };
  return element;
}
