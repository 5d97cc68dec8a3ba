import type { ClientContext } from "../../plan/client-context.ts";
import type { Element } from "./elements.ts";
import { parse } from "./parse.ts";
import { unknownPhrases } from "./unknown-words.ts";

/** What the review queue needs to know of some words, apart from what they ask. */

export function elementsIn(words: string, context: ClientContext): Element[] {
  return parse(words, context).parses[0]?.elements ?? [];
}

/** The first words of a question that the contract lacks, as they were typed. Remarks hold none. */
export function unknownWordsIn(question: string, context: ClientContext): string | undefined {
  const { parses, respelt } = parse(question, context);
  return unknownPhrases(parses[0]?.elements ?? [], question)[0]?.typed ?? respelt[0]?.typed;
}
