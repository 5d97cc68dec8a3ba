import { isEnglishWord } from "../../../lib/text/dictionary.ts";
import { MONTHS } from "../../calendar/days.ts";
import { is, type Span, type SpanOf } from "./spans.ts";

const FOLLOWS_A_VERB = /^(a|an|the|my|our|this|that|about|of|with|one|through|to)\b/;
const INTRODUCES_NAME =
  /^(for|on|in|from|at|to|of|just|only|and|or|vs|v|versus|with|compare|compared (to|with)|against|than|what about|how about|is|was|are|were|did|does|swap|replace)$/;
const DEGREE = /^(high|low|big|small|large|cheap|expensive|strong|weak|poor|bad|old|new|slow|fast)$/;
const SEASON = /^(spring|summer|autumn|fall|winter)$/;
const INTRODUCES_TIME = /^(over|during|around|this|last|since|before|after)$/;
const DATED = new RegExp(`\\b(${MONTHS.join("|")})\\b`, "i");

/** Whether words that match a real name may have been meant in their everyday sense, so that it is worth asking. */
export function mayBePlainEnglish(span: SpanOf<"name">, before: Span | undefined, after: Span | undefined): boolean {
  return readsAsPlainEnglish(span, before, after) || isChancePart(span, before, after);
}

/** "High CPC" is not about a campaign called High Intent, nor "by brand" about Brand Search. */
function isChancePart(span: SpanOf<"name">, before: Span | undefined, after: Span | undefined): boolean {
  const previous = before?.words ?? "";
  if (span.matches.some((match) => match.exact) || previous === '"') return false;
  // "The September intake" is not June Intake.
  if (is(before, "period") && span.matches.some(({ values }) => DATED.test(values[0] ?? ""))) return true;
  if (is(after, "dimension")) return false;
  if (SEASON.test(span.words)) return previous !== "on";
  return DEGREE.test(span.words) || INTRODUCES_TIME.test(previous) || previous === "by";
}

/** A client may have an office in Reading. "I'm reading the report" is not about it. */
function readsAsPlainEnglish(span: Span, before: Span | undefined, after: Span | undefined): boolean {
  const [previous, next] = [before?.words ?? "", after?.words ?? ""];
  const isVerb =
    FOLLOWS_A_VERB.test(next) &&
    !is(after, "period", "earlier") &&
    !is(before, "exclude", "metric", "name") &&
    !(INTRODUCES_NAME.test(previous) && !/^(about|one)$/.test(next));
  const isNoun =
    (/^(a|an|i|im)$/.test(previous) || is(before, "count") || (previous === "per" && !is(after, "dimension"))) &&
    !is(after, "metric", "name", "dimension");
  const isExclaimed = before === undefined && next === "!";
  const isTheRest = span.words === "other" && is(after, "dimension") && after.plural;
  const isCapitalised = before !== undefined && /^\p{Lu}/u.test(span.text);
  return (isVerb || isNoun || isExclaimed || isTheRest) && !isCapitalised && isEnglishWord(span.words);
}
