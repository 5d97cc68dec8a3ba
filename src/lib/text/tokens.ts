import { MOST_NUMBER_WORDS, readNumberWords } from "./number-words.ts";
import { fold, joinWords, keyOf } from "./spelling.ts";

/** A word, number, numeric date or punctuation mark in a person's message. */
export interface Token {
  kind: "word" | "number" | "date" | "mark";
  /** Folded, and for a word without its possessive: "October's" is "october". */
  text: string;
  /** Its letters and digits, for matching names: "Men's" is "mens". */
  key: string;
  raw: string;
  start: number;
  end: number;
  quantity?: Quantity;
}

export interface Quantity {
  value: number;
  unit?: "currency" | "percent" | "multiple" | "ordinal";
}

const TOKEN = new RegExp(
  [
    String.raw`(?<emoji>(?<!\S)(?::[a-z+-][\w+-]*:)+|[:;]-?[)(](?!\S)|\p{Extended_Pictographic}|\p{Emoji_Modifier})`,
    String.raw`(?<date>\d{4}[-/]\d\d?[-/]\d\d?|\d\d?(?<gap>[/.-])\d\d?\k<gap>(?:\d{4}|\d\d)|20\d\d-[01]\d|\d\d?/\d\d?)(?![\p{L}\d/])`,
    String.raw`(?<number>(?<sign>\p{Sc})?(?<digits>\d{1,3}(?:,\d{3})+(?:\.\d+)?|(?<!\d)\d+(?:\.\d+)?|(?<![\p{L}\d.])\.\d+)(?<suffix>st|nd|rd|th|k|m|x|×| ?%|\p{Sc})?)(?![\p{L}\d])`,
    String.raw`(?<word>[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:['’]\p{L}+)*)`,
    String.raw`(?<mark>>=|<=|\n|[^\s\p{M}\p{Cf}_*~])`,
  ].join("|"),
  "giu",
);

/** A full stop after one of these does not end the sentence. */
const ABBREVIATED = /\b(excl?|ex|incl?|vs?|approx|avg|prev|impr|conv|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)$/i;

/** The longest abbreviation, and a character more to show where it starts. */
const LOOK_BACK = 7;

export function tokenise(message: string): Token[] {
  const tokens = [...message.matchAll(TOKEN)].flatMap((match): Token[] => {
    const { emoji, date, number, word } = match.groups ?? {};
    if (emoji) return [];
    const [raw, start] = [match[0], match.index];
    if (raw === "." && ABBREVIATED.test(message.slice(Math.max(0, start - LOOK_BACK), start))) return [];
    const token = { text: fold(raw), key: keyOf(raw), raw, start, end: start + raw.length };
    if (date) return [{ ...token, kind: "date" }];
    if (number) return [{ ...token, kind: "number", quantity: quantityOf(match.groups ?? {}) }];
    if (!word) return [{ ...token, kind: "mark", key: "", text: raw.replace(/[–—−]/, "-").replace(/[“”`]/, '"') }];
    return [{ ...token, kind: "word", text: keyOf(raw.replace(/['’]s$/i, "")) }];
  });
  return withSpeltNumbers(tokens, message);
}

/** Gives number words their quantity. Those of one number, such as "twenty-one", become one token. */
function withSpeltNumbers(tokens: Token[], message: string): Token[] {
  const result: Token[] = [];
  for (const [at, token] of tokens.entries()) {
    if (token.start < (result.at(-1)?.end ?? 0)) continue;
    const words = wordsFrom(tokens, at);
    const number = readNumberWords(words.map(({ text }) => text));
    const parts = words.slice(0, number?.length ?? 0);
    const end = parts.at(-1)?.end ?? token.end;
    result.push(
      number
        ? {
            ...token,
            text: parts.map(({ text }) => text).join(" "),
            key: joinWords(parts.map(({ key }) => key)),
            raw: message.slice(token.start, end),
            end,
            quantity: number.isOrdinal ? { value: number.value, unit: "ordinal" } : { value: number.value },
          }
        : token,
    );
  }
  return result;
}

/** The words that run on from here, with only spaces or a hyphen between them. */
function wordsFrom(tokens: Token[], start: number): Token[] {
  const words: Token[] = [];
  for (let at = start; words.length < MOST_NUMBER_WORDS; at++) {
    const [token, next, after] = [tokens[at], tokens[at + 1], tokens[at + 2]];
    if (token?.kind !== "word") break;
    words.push(token);
    if (next?.raw === "-" && next.start === token.end && next.end === after?.start) at++;
  }
  return words;
}

function quantityOf({ sign, digits = "", suffix = "" }: Record<string, string | undefined>): Quantity {
  const ending = suffix.trim().toLowerCase();
  const value = Number(digits.replaceAll(",", "")) * (ending === "k" ? 1e3 : ending === "m" ? 1e6 : 1);
  if (sign || /\p{Sc}/u.test(ending)) return { value, unit: "currency" };
  if (ending === "%") return { value, unit: "percent" };
  if (ending === "x" || ending === "×") return { value, unit: "multiple" };
  return { value, unit: ending.length === 2 ? "ordinal" : undefined };
}

/** Reads tokens from left to right, and can go back when a reading does not work out. */
export class Cursor {
  constructor(
    readonly tokens: Token[],
    public at: number,
  ) {}

  get token(): Token | undefined {
    return this.tokens[this.at];
  }

  get previous(): Token | undefined {
    return this.tokens[this.at - 1];
  }

  /** Whether `reading` finds something here, or `offset` tokens from here. It steps over nothing. */
  sees(reading: () => unknown, offset = 0): boolean {
    const { at } = this;
    this.at += offset;
    const found = Boolean(reading());
    this.at = at;
    return found;
  }

  /** Steps over the first of the space-separated phrases that is next. A hyphen between words counts as a space. */
  take(...phrases: string[]): boolean {
    // Most phrases are ruled out by their first word, and this is the reader's hottest path.
    const first = this.token?.text === "-" ? "" : (this.token?.text ?? "");
    return phrases.some(
      (phrase) =>
        phrase.startsWith(first) &&
        this.attempt(() => phrase.split(" ").every((word) => this.read((token) => token.text === word || undefined))),
    );
  }

  /** Steps over the next token if `meaning` finds one in it. */
  read<T>(meaning: (token: Token) => T | undefined): T | undefined {
    const [before, here, after] = [this.tokens[this.at - 1], this.token, this.tokens[this.at + 1]];
    const joins = here?.text === "-" && before?.end === here.start && after?.start === here.end;
    for (const [token, step] of [
      [here, 1],
      [joins && !(before?.kind === "number" && after?.kind === "number") ? after : undefined, 2],
    ] as const) {
      const found = token && meaning(token);
      if (found === undefined) continue;
      this.at += step;
      return found;
    }
    return undefined;
  }

  /** Runs `reading`, and goes back if it finds nothing. */
  attempt<T>(reading: () => T | undefined | false): T | undefined {
    const { at } = this;
    const found = reading();
    if (found === undefined || found === false) this.at = at;
    return found === false ? undefined : found;
  }
}
