import { is, SUBJECTS } from "../../lexicon/spans.ts";
import { any, type Wording } from "./wording.ts";

const ODD = "(unusual|odd|weird|strange|abnormal|unexpected|out of the ordinary)";
const BROKEN = "(anything|something)(['’]s| is)? ((looks?|seems?) )?(wrong|broken|off)";

export const UNUSUAL = any(
  `(anything|something|any|nothing)? ?${ODD}( (days?|activity|happen(s|ed)?|going on))?`,
  "(any )?(anomal(y|ies)|outliers?)",
  "any ((big|sudden|unusual|odd|weird|strange) )?(spikes?|dips)( (or|and) (spikes|dips|drops))?",
  "any (issues|problems|red flags)",
  BROKEN,
  "(?<=^\\W*(is|was|are|were|does|did|do) .*)(normal|typical)(?=\\W*$| (for )?(yesterday|last|this|on|in)\\b)",
);

const REMARK = any(
  `((may|might|will) )?((sounds?|seems?|feels?|looks?) )?((a bit|a little|kind of|kinda|slightly) )?${ODD}( request)?`,
  BROKEN,
);
const CLAUSE_BREAK = /[,.;:!?\n—–]| - |\bbut\b|(?=\b(how (many|much)|what (was|were|is|are|did)|what['’]?s)\b)/gi;
const ASKS =
  /\bany(thing)?\b|^\W*((and|so) )?(is|was|are|were|does|did|do|which|what\w*|how|when|show|list|flag|find|check|tell|if)\b/i;

/** In "that's odd, what was spend?" the first clause is a reaction, and the question is in the other. */
export function dropRemarks(wording: Wording): void {
  const { message } = wording;
  const breaks = [...message.matchAll(CLAUSE_BREAK)];
  const subjects = wording.spans.filter((span) => is(span, ...SUBJECTS));
  for (const { index, 0: text } of wording.find(REMARK)) {
    const [opening, closing] = [breaks.findLast((one) => one.index <= index), breaks.find((one) => one.index > index)];
    const [from, to] = [opening ? opening.index + opening[0].length : 0, closing?.index ?? message.length];
    const clause = message.slice(from, to);
    const isAsked = ASKS.test(clause) || (closing?.[0] === "?" && !/\b(question|one|request)\b/i.test(clause));
    const isElsewhere = subjects.some((span) => span.end <= from || span.start >= to);
    const hasOwnSubject = subjects.some((span) => span.start >= from && span.start < to);
    const asksForNumber = /\b(how (many|much)|what (was|were|did))\b/i.test(message);
    if (!isAsked && isElsewhere && (!hasOwnSubject || asksForNumber)) wording.put(index, text.length, "");
  }
}
