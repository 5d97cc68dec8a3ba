import { joinWords, wordsOf } from "../../../lib/text/spelling.ts";
import { Cursor, type Token, tokenise } from "../../../lib/text/tokens.ts";
import { isWordedAsCadence, readCadence } from "../../calendar/cadence.ts";
import type { Calendar } from "../../calendar/days.ts";
import { readEarlier, readPeriod } from "../../calendar/phrases.ts";
import type { ClientContext } from "../../plan/client-context.ts";
import { matchNames } from "./match-names.ts";
import { ABBREVIATIONS, clearSpelling, looseSpelling } from "./respell.ts";
import type { Respelling, Span, Tagged } from "./spans.ts";
import { Vocabulary } from "./vocabulary.ts";

const LONGEST_TERM = 8;
const LONGEST_CADENCE = 20;
const BEGINS_CADENCE = /^(?:every|each|daily|weekly|monthly|on|at|\w+days|\d\d?(?:am|pm)?)$/;

export interface TagOptions {
  /** The words that the grammar knows, which are neither respelt nor taken for part of a name. */
  grammarWords: ReadonlySet<string>;
  /** `clear` corrects only slips that leave no doubt. */
  spelling: "as typed" | "clear" | "loose";
}

/** A message is screened, and tried as a command, before it is read. */
const lastTagged = new WeakMap<ClientContext, Tagged>();

/** Finds every term, name and date that a message may hold. It does not choose between them. */
export function tag(message: string, context: ClientContext, { grammarWords, spelling }: TagOptions): Tagged {
  const vocabulary = Vocabulary.of(context.contract, context.catalogue);
  const tagTokens = (tokens: Token[], respelt: Respelling[]): Tagged => ({
    message,
    tokens,
    respelt,
    ...findSpans(message, tokens, vocabulary, context.calendar, grammarWords),
  });
  const last = lastTagged.get(context);
  const typed = last?.message === message ? last : tagTokens(tokenise(message), []);
  lastTagged.set(context, typed);
  if (spelling === "as typed") return typed;

  const covered = new Set(
    typed.spans.flat().flatMap(({ from, to }) => Array.from({ length: to - from }, (_, i) => from + i)),
  );
  const respelt: Respelling[] = [];
  const tokens = typed.tokens.flatMap((token, at) => {
    if (token.kind !== "word" || token.quantity || covered.has(at) || grammarWords.has(token.text)) return token;
    const expanded = ABBREVIATIONS.get(token.text);
    const read =
      expanded ??
      clearSpelling(token.text, vocabulary) ??
      (spelling === "loose" ? looseSpelling(token.text, vocabulary, grammarWords) : undefined);
    if (!read) return token;
    if (!expanded) respelt.push({ typed: token.raw, read });
    return wordsOf(read).map((word) => ({ ...token, text: word, key: word }));
  });
  return tokens.every((token, at) => token === typed.tokens[at]) ? typed : tagTokens(tokens, respelt);
}

/** For what needs no client, such as "my digests". */
export function untagged(message: string): Tagged {
  return { message, tokens: tokenise(message), spans: [], claimed: new Set(), respelt: [] };
}

function findSpans(
  message: string,
  tokens: Token[],
  vocabulary: Vocabulary,
  calendar: Calendar,
  grammarWords: ReadonlySet<string>,
): Pick<Tagged, "spans" | "claimed"> {
  const startsAt = (find: (at: number) => Span[]): Span[][] =>
    tokens.map((token, at) => (token.kind === "mark" ? [] : find(at)));
  const others = startsAt((at) => [...termsAt(tokens, at, vocabulary), ...datesAt(tokens, at, calendar)]);
  const search = { message, tokens, others, names: vocabulary.names, grammarWords };
  const found = [...others.flat(), ...startsAt((at) => matchNames(search, at)).flat()];

  const claimed = new Set<number>();
  const spans: Span[][] = tokens.map(() => []);
  for (const span of found) spans[span.from]?.push(span);
  for (const outer of found.filter(isWhole)) {
    const isLonger = (span: Span): boolean => span.to <= outer.to && span.to - span.from < outer.to - outer.from;
    for (let at = outer.from; at < outer.to; at++) {
      for (const span of spans[at] ?? []) if (isLonger(span) && hides(outer, span, tokens)) span.isInner = true;
      if (outer.to - outer.from > 1 && isExact(outer) && !mayBeCount(outer, tokens)) claimed.add(at);
    }
  }
  for (const [at, token] of tokens.entries())
    if (BEGINS_CADENCE.test(token.text)) spans[at]?.push(...cadenceAt(message, tokens, at));
  return { spans, claimed };
}

const isExact = (span: Span): boolean => span.kind !== "name" || span.matches.some((match) => match.exact);
const isWhole = (span: Span): boolean => span.kind !== "name" || span.rival === "none";

function hides(outer: Span, inner: Span, tokens: Token[]): boolean {
  // Part of a name hides only shorter parts: "lenses leads" may be in a campaign's name, and still ask for leads.
  if (!isExact(outer)) return inner.kind === "name" && !isExact(inner);
  return !(mayBeCount(outer, tokens) && inner.from === outer.from + 1);
}

/** In "top 3 October campaigns" the number may not be part of the date. */
const mayBeCount = ({ kind, from }: Span, tokens: Token[]): boolean =>
  kind === "period" && tokens[from]?.kind === "number";

function termsAt(tokens: Token[], from: number, { terms }: Vocabulary): Span[] {
  const found: Span[] = [];
  const run: Token[] = [];
  for (let at = from; at < tokens.length && run.length < LONGEST_TERM; at++) {
    const token = tokens[at] as Token;
    if (token.kind === "mark" && !/^[-/&%():]$/.test(token.text)) break;
    if (token.kind === "mark") continue;
    run.push(token);
    const term =
      terms.get(joinWords(run.map(({ kind, text, key }) => (kind === "word" ? text : key)))) ??
      terms.get(joinWords(run.map(({ key }) => key)));
    // A label may end in a bracket, as "Spend (gross)" does.
    const closes = tokens[at + 1]?.text === ")" && tokens.slice(from, at).some(({ text }) => text === "(");
    if (term) found.push({ ...term, from, to: at + (closes ? 2 : 1) });
  }
  return found;
}

function datesAt(tokens: Token[], from: number, calendar: Calendar): Span[] {
  const [dates, relative] = [new Cursor(tokens, from), new Cursor(tokens, from)];
  const [period, earlier] = [readPeriod(dates, calendar), readEarlier(relative)];
  return [
    ...(period ? [{ kind: "period" as const, period, from, to: dates.at }] : []),
    ...(earlier ? [{ kind: "earlier" as const, ...earlier, from, to: relative.at }] : []),
  ];
}

function cadenceAt(message: string, tokens: Token[], from: number): Span[] {
  for (let to = Math.min(tokens.length, from + LONGEST_CADENCE); to > from; to--) {
    const words = message.slice(tokens[from]?.start, tokens[to - 1]?.end).replace(/\s+/g, " ");
    if (isWordedAsCadence(words)) return [{ kind: "cadence", cadence: readCadence(words) ?? null, from, to }];
  }
  return [];
}
