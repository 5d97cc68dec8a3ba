import { is, type Span } from "../../lexicon/spans.ts";
import type { Cue } from "../cues.ts";
import { WHY } from "./why.ts";
import { any, type Wording } from "./wording.ts";

const PACING = any(
  "budgets?",
  "pac(e|ing)",
  "(over|under)[- ]?(spen[dt]|spending|pacing|delivering)",
  "(run|burn)[- ]?rate",
  "(land|end up|finish|be)(?= (at |by )?(the )?(month[- ]?end|end of (the |this )?month|eom))",
  "(?<=where will .{0,200})(land|end up|finish)",
  "project(ed|ion|ing)",
  "forecast",
  "(on|off)[- ](track|target|plan)",
  "(?<=(on|off|to|against|vs|of|our|the|hit|hitting|meet|meeting|behind|over|under|above|below|monthly|miss|missed|missing|any|all) )(targets?|goals?)(?! (market|audience))",
);
const ABOUT_PACING = any(
  "(on|over|under|above|below|within|off|behind|ahead( of)?|against|vs|versus|to|of|or|inside|outside|any|all)(?=( (the|our|of|monthly|or|over|under))* (budget|pace|pacing|target|goal|plan|track))",
  "(ahead|behind|over|under) or (ahead|behind|over|under)|(?<=pacing )(ahead|behind)|miss(ed|ing)?|met",
  "(by |at |for )?(the )?(month[- ]?end|end of (the |this )?month|rest of (the |this )?month|eom)",
  "(per|a|each) day|daily|monthly|so far|right now|currently",
  "will|going to|gonna|land|left|remaining|remains|expected|meet(ing)?|hitting|stay|blow|through|used|go|run out|status|still|flights?|plan",
);

/** These name no budget, so in a thread they are about the one just discussed. */
const WHAT_IS_LEFT = any(
  "(?<=(how much|what)\\b.{0,200}(is|['’]s|have|got) )(left|remaining)",
  "(left|remaining) to(?= spend)",
  "(?<=(can|could) we )still(?= spend)",
  "(?<=(what|how much) do we )need(?=( to spend)? ((per|a|each) day|daily))",
);
const TARGET = any("targets?", "goals?");
const BUDGET = any("budgets?");
const PART_OF_BUDGET = /(%|\b(percent(age)?|share|proportion|fraction|how much)\b)(?= of (\S+ ){0,3}budget)/gi;
const NEXT_MONTH = any("next month(['’]?s)?");

/** "Are we on budget?", "are we hitting our targets?", "how much is left?" */
export function takePacing(wording: Wording): Omit<Cue, "pasteReady"> | undefined {
  const { spans } = wording;
  // "Our CPL target", and "the target CPL".
  const targets = wording.find(TARGET);
  const ofMetric = targets.filter(({ index, 0: text }) =>
    spans.some((span) => is(span, "metric") && (span.end + 1 === index || span.start === index + text.length + 1)),
  );
  const isNamed = wording.has(PACING) || ofMetric.length > 0;
  if (!isNamed && !wording.has(WHAT_IS_LEFT)) return undefined;
  const isAboutTargets = targets.length > 0 && (!wording.has(BUDGET) || /\band\b/i.test(wording.rest));
  // "What share of the budget is used?" is pacing, where "each platform's share" is not.
  const ofWhole = spans.some((span) => is(span, "dimension")) ? [] : [PART_OF_BUDGET];
  wording.take(PACING, ABOUT_PACING, WHAT_IS_LEFT, ...ofWhole);
  for (const { index, 0: text } of ofMetric) wording.put(index, text.length, "");
  const isNextMonth = wording.take(NEXT_MONTH);
  const notes = wording.take(WHY)
    ? ['This shows where things stand, not why. To see where a figure moved, ask "why did … change this month?".']
    : [];
  return { job: "pacing", leans: !isNamed, isAboutTargets, isNextMonth, notes };
}

const USING = any(
  "spen[dt]",
  "spending",
  "us(e[ds]?|ing)",
  "go(es|ing|ne)?(?! to \\w+ (the |our )?budget)",
  "went",
  "t(ook|akes?|aking)",
  "burn(ed|t|ing)?",
);
const EATING = any("(eat(s|ing|en)?|ate|consum(e[ds]?|ing))( up)?", "(?<=(used?|uses|using|took|takes?|taking) )up");
const AS_A_LIMIT = any(
  "(on|over|under|within|off|behind|ahead of|against|vs|versus|above|below|to|than|hit|meet|out of|through|its|their|all)( (the|our|of))*( monthly)? budgets?",
  "(?<=of (the|our) budget (has|have) .{0,200})(used|spent)",
  "left|remain(s|ing)?|still|should|will|can we|needs?|budgets? for",
);

/** In "where did the budget go?" the budget is the money itself. Says whether it was read so. */
export function readBudgetAsSpend(wording: Wording): boolean {
  const { spans } = wording;
  const [word, ...others] = wording.find(PACING);
  if (!word || others.length > 0 || !wording.has(BUDGET) || wording.has(AS_A_LIMIT)) return false;
  const [start, end] = [word.index, word.index + word[0].length];
  const outside = spans.filter((span) => span.end <= start || span.start >= end);
  const says = (...kinds: Span["kind"][]): boolean => outside.some((span) => is(span, ...kinds));
  const isOwned = outside.some(
    (span) => is(span, "name") && /^(['’]s)? $/.test(wording.message.slice(span.end, start)),
  );
  // A month's spend is in its pacing, with the budget beside it. No other period has a budget.
  const isOtherPeriod = outside.some(
    (span) => is(span, "period") && !("unit" in span.period && span.period.unit === "month"),
  );
  const asksWhere = says("dimension", "name", "rank", "which") || /\bwhere\b/i.test(wording.rest);
  const isSpend = [USING, EATING].some((verbs) => wording.rest.search(verbs) >= 0)
    ? asksWhere || (isOtherPeriod && !says("share"))
    : says("share") && says("dimension", "name");
  if (isOwned || !isSpend) return false;
  wording.take(EATING);
  wording.put(start, end - start, "spend");
  return true;
}
