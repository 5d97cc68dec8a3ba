import { monthsBetween } from "../../../calendar/days.ts";
import { nextStartOf, rangeOf } from "../../../calendar/period.ts";
import type { SpanOf } from "../../lexicon/spans.ts";
import { Doubt, type Draft, gapAt } from "./sentence.ts";

/** From a question word up to the end of its clause. */
const ASKING = String.raw`\b(whats?|how much|how many|which|where)\b((?! (and|if|so|as|but) )[^.,;?!])*`;
const WISHES = [
  "(should|shall|can|could)(?! (you|u|i)\\b| we (see|split|break|show|pull)\\b)",
  "going to (spend|get|be|make|have|hit|do|cost|see|pay)",
  "(do|will) we (need|want|have to)",
  "by (the )?(month end|end of (the )?month)",
];
const WISHED = new RegExp(`${ASKING} (${WISHES.join("|")})\\b`);
const SUPPOSED = new RegExp(`${ASKING} would(?! (you|u|i)\\b)`);
const ONGOING = /\b(are we \w+ing|do we have|have we got|are (in|booked|due))\b/;
/** Further off than this, nobody means the month that is coming. */
const MOST_MONTHS_AHEAD = 3;

/** A plain figure is about what has happened, so it must not answer a question about what will, or should. */
export function checkTense(draft: Draft): void {
  const { sentence, plan } = draft;
  if (plan.job === "pacing") return;
  // "What would CPL be without Meta?" is only an exclusion.
  if (sentence.says(WISHED) || (sentence.says(SUPPOSED) && !sentence.has("exclude", "excluded", "out"))) {
    throw new Doubt(
      "not_understood",
      "I can tell you what has happened, and how that stands against a budget or target, but not what will or should.",
      ["are we on budget?"],
    );
  }
  const coming = sentence.says(ONGOING) && sentence.all("period").find((span) => mayBeComing(span, draft));
  if (coming) {
    const year = coming.period.kind === "named" ? rangeOf(coming.period, draft.calendar, draft.calendar.today) : null;
    const past = year ? `${coming.text} ${year.from.slice(0, 4)}` : `last ${coming.text}`;
    const text = `I have no figures for days that are still to come. Do you mean ${past}?`;
    throw new Doubt("ambiguous", text, [past], gapAt(coming, "period"));
  }
}

/** A bare weekday, or a bare month that is about to come round again. */
function mayBeComing({ period, words }: SpanOf<"period">, { calendar }: Draft): boolean {
  if (words.includes(" ")) return false;
  if (period.kind === "date") return !/\d/.test(words);
  if (period.kind !== "named" || period.unit !== "month") return false;
  return monthsBetween(calendar.today, nextStartOf(period, calendar)) <= MOST_MONTHS_AHEAD;
}
