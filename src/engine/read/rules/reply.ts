import { wordsOf } from "../../../lib/text/spelling.ts";
import { is } from "../lexicon/spans.ts";
import type { Gap, Sentence } from "./grammar/sentence.ts";

const POLITE =
  /^(the|one|please|pls|thanks|i|mean|meant|sorry|oh|ah|just|that|is|it|its|use|go|with|option|number|lets|ok|of|them|those)$/;
const ORDINALS = ["first 1st 1 former", "second 2nd 2", "third 3rd 3", "fourth 4th 4", "fifth 5th 5"];

const essentials = (text: string): string[] => wordsOf(text).filter((word) => !POLITE.test(word));

/** The offered choice that a reply picks: by its words, by its place in the list, or by "yes" when there is one. */
export function chosenBy(reply: string, choices: string[]): string | undefined {
  const words = essentials(reply);
  const [only, ...rest] = words;
  if (only === undefined) return undefined;
  const matching = choices.filter((choice) => words.every((word) => wordsOf(choice).includes(word)));
  const byWords =
    matching.length === 1 ? matching[0] : matching.find((choice) => essentials(choice).length === words.length);
  if (byWords || rest.length > 0) return byWords;
  if (/^(yes|yeah|yep|yup|y|sure|correct)$/.test(only)) return choices.length === 1 ? choices[0] : undefined;
  return only === "latter"
    ? choices.at(-1)
    : choices[ORDINALS.findIndex((spellings) => spellings.split(" ").includes(only))];
}

/** What a reply offers for the gap in the original message, and whatever else it asks for. */
export function fillingOf(gap: Gap, reply: Sentence): { filling: string; rest: string } | undefined {
  if (
    gap.all &&
    /^((both|all)( combined| together| added up)?|combined|together)$/.test(essentials(reply.message).join(" "))
  ) {
    return { filling: gap.all, rest: "" };
  }
  const wanted = reply.all(...gap.wants);
  const [first, last] = [wanted[0], wanted.at(-1)];
  if (!first || !last || reply.has("unknown", "exclude", "none", "again") || reply.says(/\bbut\b/)) return undefined;
  const [before, after] = [reply.before(first), reply.after(last)];
  const start = is(first, "unit") && is(before, "by") && gap.start === gap.end ? before.start : first.start;
  const end = is(last, "name") && is(after, "dimension") ? after.end : last.end;
  const text = reply.message.slice(start, end);
  // Quotation marks make it a name even where it is also an ordinary word.
  const filling = is(first, "name") && end === first.end ? `"${text}"` : text;
  return { filling, rest: reply.message.slice(0, start) + reply.message.slice(end) };
}
