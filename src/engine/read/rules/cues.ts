import type { Period } from "../../calendar/period.ts";
import { ago } from "../../calendar/point-phrases.ts";
import type { Plan } from "../../plan/plan.ts";
import { is, type Span } from "../lexicon/spans.ts";
import { readBudgetAsSpend, takePacing } from "./cue-words/budget.ts";
import { dropRemarks, UNUSUAL } from "./cue-words/unusual.ts";
import { takeWhy } from "./cue-words/why.ts";
import { any, Wording } from "./cue-words/wording.ts";

/** Words that ask for one of the daily jobs. They are taken out, and the rest is read as any other question is. */

export interface Cue {
  job: Plan["job"];
  pasteReady: boolean;
  /** "How did Meta do?" is a summary on its own, and a follow-up in a thread. */
  isWeak?: boolean;
  /** "How much is left?" goes on from the last question, where "are we on budget?" starts afresh. */
  leans?: boolean;
  /** "Lower" describes the period named first, where "fell" runs from the earlier to the later. */
  isAboutLevel?: boolean;
  /** Every target is meant, and not only the budget. */
  isAboutTargets?: boolean;
  isNextMonth?: boolean;
  /** What the cue's words imply, if no dates are given. */
  period?: Period;
  notes?: string[];
}

const FOR_CLIENT = any(
  "(write|word|draft|reword|rewrite|phrase|put|turn|make)( (this|that|it|these))?( up)?( (an?|some|something|into|in))*( (short|quick|brief|plain|simple))*( (note|email|update|summary|paragraph|recap|text|write-?up|words|english|message))? (for|to) (the |our |a )?client",
  "((turn|make|put) (this|that|it|these) (into |in )?)?(something|text|a (note|version|summary|paragraph)) (that )?(i|we) can (send|paste|share|forward)( (to|with))?( (the |our )?client)?",
  "(make (this|that|it) )?(client[- ](ready|friendly|facing)|paste[- ]ready)( (version|summary|text|update|note))?",
  "(write )?(an? )?client (write-?up|update|summary|version)|write (this|that|it) up",
  "(write|draft)([- ]up)?(?= .* (for|to) (the|our) client)",
);

const SUMMARY = any(
  "summar(y|i[sz]e)",
  "overview",
  "recap",
  "snapshot",
  "rundown",
  "scorecard",
  "kpis",
  "top[- ]?line",
  "(headline|key) (numbers|figures|metrics)",
  "(things|everything|business)(?= (been )?(going|doing|looking|tracking|go)\\b|\\W*$)",
  "headlines|highlights",
  "getting on",
);
const HOW_ARE_WE = /\bhow\W*(\w+ )?(we|things|everything|the account)\b(?! (count|measure|work|define|calculate))/i;
const HOW_IS_IT =
  /\bhow\b(?! (much|many))[^.?!]*\b(doing|do|done|going|go|look|looking|perform\w*|tracking)\b|\bhow (was|is|were|are)\b|\bperformance\b|\bwhat(\W?s| has)? (changed|moved)\b/i;

/** "Is that normal?" is about the figure just given. */
const POINTS_BACK = /\b(is|was|does|are|were) (that|this|it|these|those)\b(?! (week|month|quarter|year))/i;
const REPORT = any(
  "(?<!\\b(for|in) (the|my|our|a) )(week|month|quarter)ly (report|update|summary|recap|review|round-?up|overview)",
);

/** The cue, and the message with its words blanked, so that every other word keeps its place. */
export function takeCue(message: string, spans: Span[]): { cue?: Cue; rest: string; notes: string[] } {
  const wording = new Wording(message, spans);
  const pasteReady = wording.take(FOR_CLIENT);
  dropRemarks(wording);
  const notes = readBudgetAsSpend(wording) ? ['I read "budget" as the money that was spent.'] : [];
  const found =
    takePacing(wording) ??
    takeWhy(wording) ??
    (wording.take(UNUSUAL) ? { job: "unusual" as const, leans: POINTS_BACK.test(message) } : takeSummary(wording));
  const cue: Cue | undefined = found || pasteReady ? { job: null, ...found, pasteReady } : undefined;
  return { cue, rest: wording.rest, notes: [...notes, ...(cue?.notes ?? [])] };
}

function takeSummary(wording: Wording): Omit<Cue, "pasteReady"> | undefined {
  const { spans } = wording;
  const [report] = wording.find(REPORT);
  const unit = (["week", "month", "quarter"] as const).find((one) => report?.[0].toLowerCase().startsWith(one));
  // A weekly report for a whole month may well want a row for each week.
  const isReport =
    unit &&
    spans.every(
      (span) =>
        !is(span, "period") || ("unit" in span.period && span.period.unit === unit && span.period.kind !== "last"),
    );
  const asksForMore = spans.some(
    (span) =>
      is(span, "metric", "rank", "which", "share", "grain", "by", "split", "define", "help") &&
      !(isReport && span.start === report?.index),
  );
  if (asksForMore) return undefined;
  if (isReport && wording.take(REPORT, SUMMARY)) return { job: "summary", period: ago(1, unit) };
  if (wording.take(SUMMARY) || HOW_ARE_WE.test(wording.rest)) return { job: "summary" };
  const isAsked = HOW_IS_IT.test(wording.rest) && !/\bhow (are|r) (you|u)\b/i.test(wording.rest);
  return isAsked ? { job: "summary", isWeak: true } : undefined;
}
