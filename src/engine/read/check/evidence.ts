import { fold } from "../../../lib/text/spelling.ts";
import type { ClientContext } from "../../plan/client-context.ts";
import type { Check } from "../../plan/verify/checks.ts";
import { type Element, type Extent, is } from "../rules/elements.ts";
import type { Thread } from "../thread.ts";
import type { Claim } from "./claims.ts";

/** A claim about one part of a Request, and the words that it came from. */
export interface Citation {
  part: number;
  claim: Claim;
  /** Quoted from what the asker wrote. Empty for a claim that is kept from the thread. */
  words: string[];
}

export interface ReadingEvidence {
  citations: Citation[];
  /** Quotations that the reading takes for remarks. */
  setAside: string[];
}

/** How a reader took words that the lexicon does not know. */
export interface Gloss {
  words: string;
  claim: Claim;
  part: number;
}

/** What a reading is a reading of. */
export interface MessageInThread {
  message: string;
  /** Messages before it that no Request sums up yet, which it may complete. */
  pending: string[];
  /** What a follow-up keeps from. It holds no guess. */
  thread: Pick<Thread, "request" | "picked" | "pickedDates">;
  context: ClientContext;
}

/** A reason not to state the answer. `words` are the asker's, where some were left out. */
export interface Doubt {
  check: Check;
  words?: string;
}

const WORD = /[\p{L}\p{M}\p{N}]+/gu;

/** Every place where a quotation stands in the text. Case, accents and punctuation need not be copied exactly. */
export function placesOf(quotation: string, text: string): Extent[] {
  const wanted = (quotation.match(WORD) ?? []).map(fold);
  if (wanted.length === 0) {
    const start = quotation.trim() ? text.indexOf(quotation.trim()) : -1;
    return start < 0 ? [] : [{ start, end: start + quotation.trim().length }];
  }
  const words = [...text.matchAll(WORD)].map(({ 0: word, index }) => ({
    key: fold(word),
    start: index,
    end: index + word.length,
  }));
  return words.flatMap(({ start }, at) =>
    wanted.every((key, i) => words[at + i]?.key === key) ? { start, end: words[at + wanted.length - 1]?.end ?? 0 } : [],
  );
}

export const overlap = (a: Extent, b: Extent): boolean => a.start < b.end && b.start < a.end;

/** An element's own words. One phrase can hold several elements, as "excluding Google and Meta" does. */
export function coreOf(element: Element): Extent {
  if (is(element, "name")) return element.mention;
  return is(element, "period") && element.at.end > 0 ? element.at : element;
}

export const isWithin = (element: Element, extents: Extent[]): boolean =>
  extents.some((extent) => overlap(extent, coreOf(element)));
