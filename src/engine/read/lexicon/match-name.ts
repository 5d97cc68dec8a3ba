import { joinWords, wordsOf } from "../../../lib/text/spelling.ts";
import type { Token } from "../../../lib/text/tokens.ts";
import type { Meaning, NameMatch } from "./spans.ts";
import { GLUE, type Vocabulary } from "./vocabulary.ts";

/** A reading of the tokens from some point up to, and not including, `next`. */
export interface Match {
  meaning: Meaning;
  next: number;
}

/** What else the tokens could mean, position by position. */
export type OtherReadings = (at: number) => Match | undefined;

const INTRODUCES_NAME = /^(for|on|from|in|just|only|excluding|except|without|vs|versus|about)$/;
const ORDERS_TIME = /^(last|past|next|first|second|since|after|before|early|late|off)$/;
/** "Us" after one of these is the people asking. */
const TAKES_US =
  /^(cost|costs|costing|give|gave|gives|show|tell|get|got|gets|send|let|made|make|bring|brought|earned|won|remind)$/;

/** The longest real name that starts at `at`, where it is a better reading than `other(at)`. */
export function matchName(
  tokens: Token[],
  at: number,
  vocabulary: Vocabulary,
  other: OtherReadings,
): Match | undefined {
  const { names } = vocabulary;
  const window: number[] = [];
  for (let i = at; i < tokens.length && window.length < names.longest + 2; i++) {
    if (tokens[i]?.kind !== "mark") window.push(i);
  }
  for (let size = window.length; size > 0; size--) {
    const run = window.slice(0, size).flatMap((i) => tokens[i] ?? []);
    const next = (window[size - 1] ?? at) + 1;
    const keys = run.map((token) => token.key);
    const unpossessed = joinWords([
      ...keys.slice(0, -1),
      run.at(-1)?.kind === "word" ? (run.at(-1)?.text ?? "") : (keys.at(-1) ?? ""),
    ]);
    const exact = [joinWords(keys), unpossessed].map((key) => names.exact(key)).find((found) => found.length > 0) ?? [];
    const words = run.flatMap((token) => (token.kind === "word" ? token.key : wordsOf(token.raw)));
    const partial = names.containing(words);
    const isOther = (match: NameMatch): boolean => !exact.some(({ values }) => values === match.values);
    const matches =
      exact.length === 0
        ? partial
        : [...exact, ...partial.filter(isOther).map((match) => ({ ...match, exact: false }))];
    if (matches.length === 0) continue;
    const verdict = judge({ tokens, at, next, run, matches, other }, exact.length > 0);
    if (verdict) return { meaning: { kind: "name", matches, doubtful: verdict === "doubtful" }, next };
  }
  return undefined;
}

interface Candidate {
  tokens: Token[];
  at: number;
  next: number;
  run: Token[];
  matches: NameMatch[];
  other: OtherReadings;
}

function judge(candidate: Candidate, spelledOut: boolean): "name" | "doubtful" | undefined {
  const { tokens, at, next, matches, other } = candidate;
  const rival = other(at);
  if (tokens[at - 1]?.text === '"' && tokens.slice(next, next + 2).some((token) => token.text === '"')) return "name";
  if (rival && rival.next > next) return undefined;
  if (spelledOut && rival?.next !== next) return "name";
  if (rival?.next === next) return judgeAgainst(rival.meaning, candidate);
  if (
    candidate.run.length > 1 &&
    matches.some((match) => match.exact) &&
    !isGlue(tokens[at]) &&
    !isGlue(tokens[next - 1])
  )
    return "name";
  return isPartOfName(candidate) ? "name" : undefined;
}

const isGlue = (token: Token | undefined): boolean =>
  token !== undefined && (GLUE.has(token.text) || token.text === "and");

function labelledByDimension({ next, matches, other }: Candidate): boolean {
  const after = other(next)?.meaning;
  return after?.kind === "dimension" && matches.some((match) => match.dimension === after.name);
}

/** The same words are both a name and ordinary language, so the sentence around them decides. */
function judgeAgainst(rival: Meaning, candidate: Candidate): "name" | "doubtful" | undefined {
  const { tokens, at, next, run, matches, other } = candidate;
  const [first] = run;
  const exact = matches.some((match) => match.exact);
  const before = tokens[at - 1]?.text ?? "";
  if (run.length === 1 && first && isGlue(first)) {
    if (!exact) return undefined;
    const shouting = tokens.every((token) => token.raw === token.raw.toUpperCase()) && tokens.length > 4;
    if (first.raw.length > 1 && first.raw === first.raw.toUpperCase() && !shouting) return "name";
    if (first.text !== "us" || TAKES_US.test(before)) return undefined;
    return /^(for|to|with)$/.test(before) ? "doubtful" : "name";
  }
  if (rival.kind === "filler") {
    if (exact || labelledByDimension(candidate)) return "name";
    // "For finance" is who is asking, but "on finance" may be part of a campaign's name.
    return /^(on|from|in|excluding|except|without)$/.test(before) ? "doubtful" : undefined;
  }
  const selects = [
    "rank",
    "which",
    "by",
    "all",
    "total",
    "split",
    "number",
    "link",
    "count",
    "and",
    "with",
    "only",
    "pronoun",
    "again",
    "compare",
    "sort",
  ];
  if (
    labelledByDimension(candidate) &&
    (exact
      ? rival.kind !== "number"
      : !selects.includes(rival.kind) && !["period", "metric", "grain"].includes(rival.kind))
  ) {
    return exact && selects.includes(rival.kind) ? "doubtful" : "name";
  }
  if (!exact || ["metric", "dimension", "period", "number"].includes(rival.kind)) return undefined;
  if (run.length > 1 || INTRODUCES_NAME.test(before) || isNameAt(candidate, next + 1) || isNameAt(candidate, at - 2))
    return "name";
  return rival.kind === "grain" && other(next)?.meaning.kind === "metric" ? "doubtful" : undefined;
}

/** Whether a neighbour in a list ("annual vs monthly") has no ordinary meaning, and so must be a name. */
function isNameAt({ tokens, at, next, other }: Candidate, index: number): boolean {
  const joiner = tokens[index > at ? next : at - 1]?.text ?? "";
  return /^(vs|v|versus|and|or)$/.test(joiner) && tokens[index]?.kind === "word" && other(index) === undefined;
}

/** Part of a name needs a word that means nothing else, and must not swallow the words around it. */
function isPartOfName({ tokens, at, next, run, other }: Candidate): boolean {
  const inside = tokens.slice(at, next);
  if (inside.some((token) => /^[,?;\n]$/.test(token.text))) return false;
  if (!inside.some((token, i) => token.kind === "word" && other(at + i) === undefined)) return false;
  if (run.length === 1) return !ORDERS_TIME.test(run[0]?.text ?? "");
  const last = other(next - 1);
  const isShouted = (token: Token | undefined): boolean =>
    /^\p{Lu}{2,}$/u.test(token?.raw ?? "") || token?.text === "us";
  if (isGlue(run[0]) && !isShouted(run[0])) return false;
  if (isGlue(run.at(-1)) && !isShouted(run.at(-1))) return false;
  return !(last && (last.next > next || last.meaning.kind === "metric" || last.meaning.kind === "dimension"));
}
