import { joinWords, wordsOf } from "../../../lib/text/spelling.ts";
import { Cursor, type Token, tokenise } from "../../../lib/text/tokens.ts";
import type { Calendar } from "../../calendar/days.ts";
import { readEarlier, readPeriod } from "../../calendar/phrases.ts";
import type { ClientContext } from "../../plan/client-context.ts";
import { inContext } from "./in-context.ts";
import { ABBREVIATIONS, MARKS } from "./keywords.ts";
import { type Match, matchName, type OtherReadings } from "./match-name.ts";
import { OCCASIONS } from "./small-talk.ts";
import type { Meaning, Span } from "./spans.ts";
import { ENGLISH, Vocabulary } from "./vocabulary.ts";

const LONGEST_PHRASE = 8;

export interface Tagged {
  spans: Span[];

  guesses: { typed: string; read: string }[];
}

/** Cuts a message into spans by longest match. Every token ends up in exactly one span. */
export function tag(message: string, vocabulary: Vocabulary, calendar: Calendar): Tagged {
  let tokens = tokenise(message);
  let spans = tagTokens(message, tokens, vocabulary, calendar);
  const respell = (spellingOf: (token: Token) => string | undefined): void => {
    const unknown = new Set(spans.filter((span) => span.kind === "unknown").map((span) => span.start));
    const respelt = tokens.flatMap((token) => {
      const spelling = token.kind === "word" && unknown.has(token.start) ? spellingOf(token) : undefined;
      return spelling ? wordsOf(spelling).map((word) => ({ ...token, text: word, key: word })) : token;
    });
    if (respelt.some((token, i) => token !== tokens[i])) spans = tagTokens(message, respelt, vocabulary, calendar);
    tokens = respelt;
  };
  const guesses: Tagged["guesses"] = [];
  respell((token) => ABBREVIATIONS.get(token.text));
  respell((token) => {
    const read = vocabulary.respell(token.text);
    if (read) guesses.push({ typed: token.raw, read });
    return read;
  });
  return { spans, guesses };
}

/** The same, with no word respelt. */
export function tagAsTyped(message: string, { contract, catalogue, calendar }: ClientContext): Span[] {
  return tagTokens(message, tokenise(message), Vocabulary.of(contract, catalogue), calendar);
}

function tagTokens(message: string, tokens: Token[], vocabulary: Vocabulary, calendar: Calendar): Span[] {
  const readings = new Map<number, Match | undefined>();
  const other: OtherReadings = (at) => {
    if (!readings.has(at)) readings.set(at, matchLanguage(tokens, at, vocabulary, calendar));
    return readings.get(at);
  };
  const nameAt = (at: number): Match | undefined =>
    tokens[at]?.kind === "mark" ? undefined : matchName(tokens, at, vocabulary, other);
  const spans: Span[] = [];
  for (let at = 0; at < tokens.length; ) {
    const { meaning, next } = nameAt(at) ??
      matchOccasion(tokens, at, other, nameAt) ??
      yielding(other(at), at) ?? { meaning: { kind: "unknown" }, next: at + 1 };
    const run = tokens.slice(at, next);
    const [start, end] = [run[0]?.start ?? 0, run.at(-1)?.end ?? 0];
    const words = run.map((token) => token.text).join(" ");
    // A hyphen inside a word ("non-brand") joins; it is not a pause.
    const joins = words === "-" && tokens[at - 1]?.end === start && tokens[next]?.start === end;
    const hyphenated = tokens[at - 1]?.raw === "-" && spans.at(-1)?.end === start - 1;
    if (!joins) spans.push({ ...meaning, text: message.slice(start, end), words, start, end, hyphenated });
    at = next;
  }
  return inContext(spans);

  /** A filler phrase gives up a word that begins something more important: "for us", "the account manager". */
  function yielding(match: Match | undefined, at: number): Match | undefined {
    if (match?.meaning.kind !== "filler" || match.next === at + 1) return match;
    for (let i = at + 1; i < match.next; i++) {
      const inner = nameAt(i) ?? other(i);
      const isOnlyName = inner?.meaning.kind === "name" && tokens[i]?.text === "us";
      const outlasts = inner && inner.next > match.next && inner.meaning.kind !== "filler";
      if (isOnlyName || outlasts || inner?.meaning.kind === "dimension" || inner?.meaning.kind === "period")
        return { meaning: match.meaning, next: i };
    }
    return match;
  }
}

/** The longest reading that is not a name. At equal length the contract's words come first. */
function matchLanguage(tokens: Token[], at: number, vocabulary: Vocabulary, calendar: Calendar): Match | undefined {
  const token = tokens[at];
  if (!token) return undefined;
  const found: Match[] = [];
  const add = (meaning: Meaning | undefined, next: number): void => {
    if (meaning) found.push({ meaning, next });
  };
  const run: Token[] = [];

  for (let i = at; token.kind !== "mark" && i < tokens.length && run.length < LONGEST_PHRASE; i++) {
    const next = tokens[i] as Token;
    if (next.kind === "mark" && !/^[-/&%()]$/.test(next.text)) break;
    if (next.kind === "mark") continue;
    run.push(next);
    const key = joinWords(run.map(({ kind, text, key }) => (kind === "word" ? text : key)));
    add(vocabulary.terms.get(key) ?? vocabulary.terms.get(joinWords(run.map((part) => part.key))), i + 1);
    const unbroken = tokens
      .slice(at, i)
      .every((part, j) => part.kind !== "mark" || (part.text === "-" && part.end === tokens[at + j + 1]?.start));
    if (unbroken) add(ENGLISH.get(run.map((part) => part.text).join(" ")), i + 1);
  }
  if (!isQuantityHere(tokens, at, calendar)) {
    const [dates, earlier] = [new Cursor(tokens, at), new Cursor(tokens, at)];
    const period = token.text === "-" ? undefined : readPeriod(dates, calendar);
    const relative = token.text === "-" ? undefined : readEarlier(earlier);
    add(period && { kind: "period", period }, dates.at);
    add(relative && { kind: "earlier", ...relative }, earlier.at);
  }
  if (token.quantity && !(token.text === "one" && !/^(top|bottom|least|than)$/.test(tokens[at - 1]?.text ?? ""))) {
    found.unshift({ meaning: { kind: "number", ...token.quantity }, next: at + 1 });
    if (found.some((match) => match.meaning.kind === "period" && match.next === at + 1)) found.shift();
  }
  if (token.kind === "mark") add(MARKS.get(token.text) ?? { kind: "filler" }, at + 1);
  return found.reduce<Match | undefined>((best, match) => (best && best.next >= match.next ? best : match), undefined);
}

/** In "top 3 October" and "over 2000" the number is not part of a date, though "over 2025" is one. */
function isQuantityHere(tokens: Token[], at: number, calendar: Calendar): boolean {
  const before = tokens[at - 1]?.text ?? "";
  const value = tokens[at]?.quantity?.value;
  if (value === undefined || tokens[at]?.quantity?.unit === "ordinal") return false;
  const yearsAgo = Number(calendar.today.slice(0, 4)) - value;
  if (yearsAgo >= 0 && yearsAgo <= 5) return /^(above|below|under|least|<|>|<=|>=)$/.test(before);
  return /^(top|bottom|best|worst|over|under|above|below|than|least|most|exceeded|exceeding|<|>|<=|>=)$/.test(before);
}

/** "For the monthly report": what the answer is for. Dates, names and metrics inside it still count. */
function matchOccasion(tokens: Token[], at: number, other: OtherReadings, nameAt: OtherReadings): Match | undefined {
  if (
    !/^(the|my|our|a|an|their|this|tomorrow|today|monday|tuesday|wednesday|thursday|friday)$/.test(
      tokens[at]?.text ?? "",
    )
  )
    return undefined;
  if (other(at)?.meaning.kind === "period" && other(at)?.next !== at + 1) return undefined;
  for (let i = at + 1; i <= at + 3 && tokens[i]?.kind === "word"; i++) {
    const kind = nameAt(i)?.meaning.kind ?? other(i)?.meaning.kind ?? "unknown";
    if (OCCASIONS.has(tokens[i]?.text ?? "") && (kind === "filler" || kind === "unknown")) {
      return OCCASIONS.has(tokens[i + 1]?.text ?? "") && !other(i + 1)
        ? { meaning: { kind: "filler" }, next: i + 2 }
        : { meaning: { kind: "filler" }, next: i + 1 };
    }
    const describesOccasion =
      kind === "filler" ||
      kind === "grain" ||
      /^(annual|board|exec|executive|status|friday|monday|upcoming|next)$/.test(tokens[i]?.text ?? "");
    if (!describesOccasion) return undefined;
  }
  return undefined;
}
