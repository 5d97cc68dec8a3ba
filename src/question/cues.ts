import type { Plan } from "../plan/plan.ts";
import { is, type Span } from "./tagging/spans.ts";

/** Words that ask for one of the daily jobs. They are taken out, and the rest is read as any other question is. */

export interface Cue {
  job: Plan["job"];
  forClient: boolean;
  /** "How did Meta do?" is a summary on its own, and a follow-up in a thread. */
  isWeak?: boolean;
}

const any = (...phrases: string[]): RegExp => new RegExp(`\\b(${phrases.join("|")})\\b`, "gi");

const FOR_CLIENT = any(
  "(write|word|draft|reword|rewrite|phrase|put|turn|make)( (this|that|it|these))?( up)?( (an?|some|something|into|in))*( (short|quick|brief|plain|simple))*( (note|email|update|summary|paragraph|recap|text|write-?up|words|english|message))? (for|to) (the |our |a )?client",
  "(something|text|a (note|version|summary|paragraph)) (that )?(i|we) can (send|paste|share|forward)( (to|with))?( (the |our )?client)?",
  "(make (this|that|it) )?(client[- ](ready|friendly|facing)|paste[- ]ready)( (version|summary|text|update|note))?",
  "(write )?(an? )?client (write-?up|update|summary|version)|write (this|that|it) up",
);

const WHY = any(
  "why",
  "how come",
  "what(['’]?s| is| has| was| are)? (drove|driving|driven|caused|causing|behind|explains|happened (to|with)|going on with)",
  "(reasons?|causes?|drivers?) (for|of|behind)",
  "explain the(?= (rise|drop|fall|increase|decrease|jump|spike|dip|change|decline))",
);
const ROSE = any(
  "(go(es|ne|ing)?|went|shot|shoot|crept|creep(ing)?) up",
  "up",
  "r(ise[ns]?|ose|ising)",
  "increas(e[ds]?|ing)",
  "(jump|climb|surg|spik|soar)(e|ed|s|ing)?",
  "gr(ow(n|th|ing)?|ew)",
  "doubled?",
  "(so |too |much )*(high(er)?|expensive)",
  "more expensive",
);
const FELL = any(
  "(go(es|ne|ing)?|went|come|came) down",
  "(?<!(break|broken|it|that|this) )down",
  "f(all(en|ing|s)?|ell)( off)?",
  "(drop|dip)(ped|ping|s)?( off)?",
  "(decreas|declin)(e[ds]?|ing)",
  "(tank|slump|crash|plummet)(ed|ing)?",
  "halved?",
  "(so |too |much )*(low(er)?|cheap(er)?)",
);
const BETTER = any("improv(e[ds]?|ing|ement)", "(get|got|gotten|getting) better", "better", "so good");
const WORSE = any("(get|got|gotten|getting) worse", "wors(e|ened?|ening)", "so (bad|poor)");
const MOVED = any(
  "chang(e[ds]?|ing)",
  "mov(e[ds]?|ement)",
  "shift(ed)?",
  "different",
  "happen(ed|ing)?",
  "so much",
  "that much",
  "suddenly",
  "sharply",
  "this|that(?= *\\W*$)",
);

const PACING = any(
  "budgets?",
  "pac(e|ing)",
  "(over|under)[- ]?(spen[dt]|spending|pacing|delivering)",
  "run[- ]?rate",
  "project(ed|ion|ing)",
  "forecast",
  "(on|off)[- ](track|target|plan)",
  "(?<=(on|off|to|against|vs|of|our|the|hit|hitting|meet|meeting|behind|over|under|above|below|monthly) )(targets?|goal)",
);
const ABOUT_PACING = any(
  "(on|over|under|within|off|behind|ahead( of)?|against|vs|versus|to|of|or|inside|outside)(?=( (the|our|monthly|or|over|under))* (budget|pace|pacing|target|goal|plan|track))",
  "(by |at |for )?(the )?(month[- ]?end|end of (the |this )?month|rest of (the |this )?month|eom)",
  "(per|a|each) day|daily|monthly|so far|right now|currently",
  "will|going to|gonna|land|left|remaining|remains|expected|meet(ing)?|hitting|stay|blow|through|used|go|run out|status|still|flights?|plan",
);

const UNUSUAL = any(
  "(anything|something|any|nothing)? ?(unusual|odd|weird|strange|abnormal|unexpected|out of the ordinary)( (days?|activity|happen(s|ed)?|going on))?",
  "(any )?anomal(y|ies)",
  "any (issues|problems|red flags)",
  "(anything|something) (looks? )?(wrong|broken|off)",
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
  "getting on",
);
const HOW_ARE_WE = /\bhow\W*(\w+ )?(we|things|everything|the account)\b(?! (count|measure|work|define|calculate))/i;
const HOW_IS_IT =
  /\bhow\b(?! (much|many))[^.?!]*\b(doing|do|done|going|go|look|looking|perform\w*|tracking)\b|\bhow (was|is|were|are)\b|\bperformance\b/i;

/** The cue, and the message with its words blanked, so that every other word keeps its place. */
export function takeCue(message: string, spans: Span[]): { cue?: Cue; rest: string } {
  // The client's own names come first: a campaign may be called "Budget Frames", and a metric "Goals".
  const own = spans.filter(
    (span, i) =>
      is(span, "metric", "dimension", "period") ||
      (is(span, "name") &&
        (span.matches.some((match) => match.exact) ||
          !/^(on|over|under|of|to|our|off|within|against|much)$/.test(spans[i - 1]?.words ?? "on"))),
  );
  let rest = message;
  const find = (pattern: RegExp): RegExpExecArray[] =>
    [...rest.matchAll(pattern)].filter(
      ({ index, 0: text }) =>
        !own.some(({ start, end }) => start <= index + text.search(/\S/) && index + text.length <= end),
    );
  const take = (...patterns: RegExp[]): boolean => {
    const found = patterns.flatMap(find);
    for (const { index, 0: text } of found)
      rest = rest.slice(0, index) + " ".repeat(text.length) + rest.slice(index + text.length);
    return found.length > 0;
  };
  const forClient = take(FOR_CLIENT);
  const cued = (job: Plan["job"], isWeak = false): { cue: Cue; rest: string } => ({
    cue: { job, forClient, isWeak },
    rest,
  });

  if (find(PACING).length > 0 && take(PACING, ABOUT_PACING)) return cued("pacing");
  if (take(WHY)) {
    const premises = [
      [ROSE, "why_up"],
      [FELL, "why_down"],
      [BETTER, "why_better"],
      [WORSE, "why_worse"],
    ] as const;
    const [premise, ...others] = premises.filter(([pattern]) => take(pattern));
    take(MOVED);
    return cued(premise && others.length === 0 ? premise[1] : "why");
  }
  if (take(UNUSUAL)) return cued("unusual");
  const asksForMore = spans.some((span) =>
    is(span, "metric", "rank", "which", "share", "grain", "by", "split", "define", "help"),
  );
  if (!asksForMore && (take(SUMMARY) || HOW_ARE_WE.test(rest))) return cued("summary");
  if (!asksForMore && HOW_IS_IT.test(rest) && !/\bhow (are|r) (you|u)\b/i.test(rest)) return cued("summary", true);
  return forClient ? cued(null) : { rest };
}
