import { is, type Span, SUBJECTS } from "../lexicon/spans.ts";

/** How a remark about the asker, or their day, begins. */
const OPENS_ASIDE =
  /^((hi|hey|ok|okay|so|sorry|and|but|as|because|since|just|the|a|our|my) )*(i|im|ive|ill|id|we|weve|were|(?!(using|counting|assuming|filtering|targeting|covering|starting|ending|looking|talking))\w{2,}ing|my|our|client|the client|boss|finance|they|theyre|he|she|it|its|that|thats|this|hope|happy|sorry|apologies|thanks|thank you|cheers|need|needs|needed|got|have|back|heading|no|not|dont|one|someone|meeting|call|good|long)\b/;

/** Words with which a remark narrows the question, or tells the bot to do something. */
const MIGHT_MATTER =
  /\b(you|your|only|about|regarding|interested|looking at|look at|mean|meant|focus|focusing|care|specifically|ones|net|gross|(before|after|until)(?! (the|my|our|i|lunch)\b)|tax|vat|gst|fees?|markup|currency|should|must|want|wants|prefer|filter|count|from|in [a-z]{3}$)\b/;

/**
 * People wrap questions in remarks: "I lost my spreadsheet. What was spend?". A clause with unknown words is set
 * aside only if it reads as such a remark and holds nothing that could narrow the question. The answer quotes it.
 */
export function withoutAsides(message: string, spans: Span[]): { spans: Span[]; asides: string[] } {
  const clauses: Span[][] = [[]];
  for (const span of spans) {
    clauses.at(-1)?.push(span);
    if (is(span, "stop") || (is(span, "comma") && span.words === ",")) clauses.push([]);
  }
  const asides = clauses.filter(isAside);
  if (!clauses.some((clause) => clause.some((span) => is(span, ...SUBJECTS)))) return { spans, asides: [] };
  return {
    spans: clauses.filter((clause) => !asides.includes(clause)).flat(),
    asides: asides.map((clause) =>
      message.slice(clause[0]?.start, clause.at(-1)?.end).replace(/(?<![\s,.;:!?(-])[\s,.;:!?(-]+$/, ""),
    ),
  };
}

function isAside(clause: Span[]): boolean {
  const words = clause.map((span) => span.words).join(" ");
  const unknown = clause.filter((span) => is(span, "unknown"));
  const isNeeded = clause.some(
    (span) =>
      is(span, ...SUBJECTS, "exclude", "excluded", "include", "rank", "by", "share", "average", "versus") &&
      !/^(not|isnt)$/.test(span.words),
  );
  const hasName = unknown.some((span) => span !== clause[0] && /^\p{Lu}\p{Ll}|\d/u.test(span.text));
  const isFragment = /^(no|not)\b/.test(words) && clause.length < 5;
  return (
    unknown.length > 0 && !isNeeded && !hasName && !isFragment && OPENS_ASIDE.test(words) && !MIGHT_MATTER.test(words)
  );
}
