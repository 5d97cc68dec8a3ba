import { mayBePlainEnglish } from "./plain-english.ts";
import { isQualifier } from "./qualifiers.ts";
import { is, type Meaning, type Span } from "./spans.ts";

const ASKS = /^(needs|wants|asks|asked|asking|(is|was|has) ask\w+|would like)\b/;

/** Corrects the spans whose meaning depends on their neighbours. */
export function inContext(spans: Span[]): Span[] {
  return spans.map((span, i) => {
    const meaning =
      reconsider(span, spans[i - 1], spans[i + 1], spans.slice(i + 1, i + 4)) ??
      (isQualifier(spans, i) ? { kind: "unknown" as const } : undefined);
    return meaning ? { ...meaning, text: span.text, words: span.words, start: span.start, end: span.end } : span;
  });
}

function reconsider(span: Span, before: Span | undefined, after: Span | undefined, ahead: Span[]): Meaning | undefined {
  const previous = before?.words ?? "";
  const opensClause = before === undefined || is(before, "stop", "comma") || /^(the|our|my|hi|hey)$/.test(previous);
  // "Priya needs …", and "June asked for …".
  if (
    is(span, "unknown", "period") &&
    !span.words.includes(" ") &&
    opensClause &&
    ASKS.test(ahead.map((next) => next.words).join(" "))
  )
    return { kind: "filler" };
  if (is(span, "dimension") && /^(i|we)$/.test(previous)) return { kind: "filler" };
  if (
    is(span, "share") &&
    span.words === "share" &&
    (before === undefined || /^(please|pls)$/.test(previous)) &&
    after?.words !== "of" &&
    !is(after, "by", "stop") &&
    after
  )
    return { kind: "filler" };
  // The season.
  if (
    span.words === "fall" &&
    is(span, "change") &&
    /^(this|last|the|)$/.test(previous) &&
    !/^(in|of)$/.test(after?.words ?? "")
  )
    return { kind: "unknown" };
  if (is(span, "operator") && span.words.endsWith(" than") && !is(after, "number")) return { kind: "versus" };
  if (
    is(span, "versus") &&
    /^(up|down) on$/.test(span.words) &&
    (is(after, "metric") || (is(after, "name") && /^(going|gone|went)$/.test(previous)))
  )
    return { kind: "change", direction: span.words === "up on" ? "highest" : "lowest" };
  if (is(span, "comparative") && /^(get|gets|got|gotten|getting)$/.test(previous) && !is(after, "metric"))
    return { kind: "change", direction: span.direction };
  if (is(span, "name") && !span.doubtful && mayBePlainEnglish(span, before, after)) return { ...span, doubtful: true };
  return undefined;
}
