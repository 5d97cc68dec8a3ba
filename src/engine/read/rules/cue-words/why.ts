import { is, type Span } from "../../lexicon/spans.ts";
import type { Cue } from "../cues.ts";
import { any, type Wording } from "./wording.ts";

export const WHY = any(
  "why",
  "how come",
  "what(['’]?s| is| has| was| are)? (drove|driving|driven|caused|causing|behind|explains|happened (to|with)|going on with)",
  "(drove|caused|explains|(is|was) (driving|behind))(?= (the|that|this)( \\w+){0,3}? (growth|rise|increase|drop|fall|decline|change|jump|dip|spike))",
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
  "(much |far )?more( expensive)?",
);
const FELL = any(
  "(go(es|ne|ing)?|went|come|came) down",
  "(?<!(break|broken|it|that|this) )down",
  "f(all(en|ing|s)?|ell)( off)?",
  "(drop|dip)(ped|ping|s)?( off)?",
  "(decreas|declin)(e[ds]?|ing)",
  "(tank|slump|crash|plummet)(ed|ing)?",
  "halved?",
  "(so |too |much )*(low(er)?|cheap(er)?|fewer|less)",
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
  "this|that(?=\\W*$)",
);

const PREMISES = [
  [ROSE, "why_up"],
  [FELL, "why_down"],
  [BETTER, "why_better"],
  [WORSE, "why_worse"],
] as const;
/** Words for where a figure stands, as opposed to which way it travelled. */
const LEVEL =
  /^((so|too|much|far|more) )*(up|down|high(er)?|low(er)?|cheap(er)?|expensive|more|fewer|less|better|worse|good|bad|poor)$/i;
const DENIAL = any("(?<=why )(did|do|does|is|are|was|were|has|have)(n['’]?t| not)", "not(?= {2})");

/** "Why did it go up?", and what the asker takes for granted. */
export function takeWhy(wording: Wording): Omit<Cue, "pasteReady"> | undefined {
  if (!wording.has(WHY)) return undefined;
  const said = PREMISES.filter(([pattern]) => wording.has(pattern));
  const words = wording.find(...said.map(([pattern]) => pattern));
  const moves = [...words, ...wording.find(MOVED).filter(([text]) => !/^th(is|at)$/i.test(text))];
  markBaselines(wording, Math.min(...moves.map(({ index }) => index)));
  wording.take(...said.map(([pattern]) => pattern));
  // "Why didn't it go up?" allows that it fell or stood still, so there is no direction to check.
  const isDenied = said.length > 0 && wording.take(DENIAL);
  wording.take(WHY, MOVED);
  const [premise, ...others] = said;
  return {
    job: premise && others.length === 0 && !isDenied ? premise[1] : "why",
    isAboutLevel: words.length > 0 && words.every(([text]) => LEVEL.test(text)),
  };
}

/** After a word of movement, "on last month", "from last month" and "since last month" all say "vs last month". */
function markBaselines(wording: Wording, movedAt: number): void {
  for (const span of wording.spans.filter(({ start }) => start > movedAt)) {
    const lead = /\b(on|from)\s+(the\s+)?$/i.exec(wording.rest.slice(0, span.start));
    if (lead?.[1] && canBeBaseline(span, lead[1].toLowerCase())) wording.put(lead.index, lead[1].length, "vs");
    const isSince = is(span, "period") && span.period.kind === "between" && span.period.from.kind !== "date";
    if (isSince && /^since (?!.*\b(start|beginning)\b)/.test(span.words)) wording.put(span.start, "since".length, "vs");
  }
}

/** Things happen "on" a day, so there only "from" points back. */
function canBeBaseline(span: Span, lead: string): boolean {
  if (!is(span, "period")) return is(span, "earlier");
  const { period } = span;
  if (period.kind === "between" || period.kind === "all_time") return false;
  if (period.kind === "date") return lead === "from" && !/\d/.test(span.words);
  return period.kind !== "ago" || (period.count > 0 && (period.unit !== "day" || lead === "from"));
}
