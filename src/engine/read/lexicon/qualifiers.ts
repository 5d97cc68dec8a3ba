import { is, type Span } from "./spans.ts";

/** These narrow a metric when they stand before it: "good leads", "delivered orders". */
const ADJECTIVE =
  /^(\w{3,}ed|good|great|current|full|different|finance|urgent|possible|client|account|manager|media|used)$/;
const TIME_OF_DAY = /^(morning|afternoon|evening)$/;
/** Greetings and verbs that also name a part of the traffic. */
const SEGMENT = /^(morning|afternoon|evening|display|bot|team|pick( -)? up)$/;
const SPEAKER = /^(hi|hey|hello|hiya|heya|thanks|cheers|morning|good morning|please|pls|you|u|we)$/;
const BY_PHONE = /^on (the phone|a call|the call)$/;
const LITTLE = ["filler", "all", "also", "again", "link", "out"] as const;

/** Whether words that are small talk elsewhere may narrow the number here, so that they must not be skipped. */
export function isQualifier(spans: Span[], at: number): boolean {
  const [before, span, after] = [spans[at - 1], spans[at], spans[at + 1]];
  if (isCompound(before, span) || isCompound(span, after)) return true;
  if (!is(span, "filler")) return false;
  if (/^(limit|needed)$/.test(span.words)) return is(before, "metric") && after?.words !== "to";
  const previous = before?.words ?? "";
  const isBeforeMetric = is(after, "metric") && (!after.verb || /^(spend|costs?)$/.test(after.words));
  if (span.words === "through") return isBeforeMetric && /^(view|drive|run|see)$/.test(previous);
  if (BY_PHONE.test(span.words)) return is(before, "metric") || /^(came|come|made|taken|placed)$/.test(previous);
  if (SEGMENT.test(span.words))
    return (
      (isBeforeMetric && !SPEAKER.test(previous) && `${previous} ${span.words}` !== "the team") ||
      isPointedAt(spans, at)
    );
  return (
    ADJECTIVE.test(span.words) &&
    is(after, "metric") &&
    !after.verb &&
    !/^(we|weve|i|you|they|it)$/.test(previous) &&
    !is(before, "link", "name", "dimension", "which") &&
    !/^(ad|spend)/.test(after.words)
  );
}

/** "View-through" and "all-in" mean something that their halves do not. */
function isCompound(first: Span | undefined, second: Span | undefined): boolean {
  return Boolean(second?.hyphenated) && first?.words !== "re" && is(first, ...LITTLE) && is(second, ...LITTLE);
}

/** "Spend on display", "leads in the evening", "yesterday morning". */
function isPointedAt(spans: Span[], at: number): boolean {
  const [before, word] = [spans[at - 1], spans[at]?.words ?? ""];
  const lead = (before?.words === "the" ? spans[at - 2] : before)?.words ?? "";
  if (!TIME_OF_DAY.test(word)) return /^(on|in|from|via|through)$/.test(lead) || (lead === "for" && word !== "team");
  // With other dates given, "this afternoon" is when the answer is needed.
  if (lead === "this") return !spans.some((span) => is(span, "period"));
  return /^(in|during)$/.test(lead) || is(before, "period");
}
