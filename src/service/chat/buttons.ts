import type { Answer } from "../../engine/answer/answer.ts";
import { choicesOf } from "../../engine/answer/parts.ts";
import { shortened } from "../../lib/text/english.ts";

/** Slack refuses a longer label, and Teams cuts one off. */
const LONGEST_LABEL = 75;

/**
 * Where a choice is too long for a button, the choices are listed in full, and each button gets its number and the
 * words in which it differs. A click sends a choice's place in the list, so the stored answer keeps the full words.
 */
export function withShortButtons(reply: Answer): Answer {
  const choices = choicesOf(reply);
  if (choices.every((choice) => choice.length <= LONGEST_LABEL)) return reply;
  const { notes, text, further } = reply;
  // The parts of a reply share one row of buttons.
  const answer = { ...reply, further: further?.map((part) => ({ ...part, choices: [] })) };
  const [first = "", ...others] = choices;
  if (others.length === 0)
    return {
      ...answer,
      choices: [shortened(first, LONGEST_LABEL)],
      notes: text.includes(first) ? notes : [...notes, first],
    };

  const split = choices.map((choice) => choice.split(" "));
  const differsAt = first
    .split(" ")
    .findIndex((word, at) => split.some((words) => words[at] !== word || at === words.length - 1));
  const ending = (words: string[]): string => `${differsAt > 0 ? "…" : ""}${words.slice(differsAt).join(" ")}`;
  return {
    ...answer,
    choices: split.map((words, at) => shortened(`${at + 1}. ${ending(words)}`, LONGEST_LABEL)),
    notes: [...notes, ...choices.map((choice, at) => `${at + 1}. ${choice}`)],
  };
}
