import { type Element, is, isContent, type Kind } from "./elements.ts";

/** Tells the clauses that ask from the remarks around them. It ranks guesses, and never makes one sure. */

/** A word with which people turn to themselves or give a reason. */
const OPENS_REMARK =
  /^(?:i|i['’]?m|i['’]ve|ive|i['’]?ll|i['’]d|my|because|bc|cos|cause|since|as|but|so|while|he|she|they['’]re)$/i;
const NEGATES = /n['’]?t\b|\b(?:not|never|no longer|out|skip|drop|lose)\b/i;
const DATES: Kind[] = ["period", "earlier", "overTime", "vaguePeriod"];

export interface Clause {
  /** Up to and including its closing punctuation. */
  elements: Element[];
  /** `qualifier` has no question of its own, and may or may not narrow the one beside it. */
  role: "question" | "qualifier" | "remark";
}

const has = (elements: Element[], ...kinds: Kind[]): boolean => elements.some((element) => is(element, ...kinds));
const count = (elements: Element[], test: (element: Element) => boolean): number => elements.filter(test).length;
const isSkipped = (element: Element): boolean => element.kind === "skipped";
const wordsOf = (elements: Element[]): Element[] => elements.filter((one) => !is(one, "break", "courtesy", "and"));
const endsInQuestionMark = (elements: Element[]): boolean =>
  elements.some((one) => is(one, "break") && one.mark === "?");

function cut(elements: Element[], message: string): Element[][] {
  const clauses: Element[][] = [[]];
  for (const [at, element] of elements.entries()) {
    const current = clauses.at(-1) as Element[];
    const opensRemark = isSkipped(element) && OPENS_REMARK.test(message.slice(element.start, element.end));
    const opensQuestion = is(element, "ask") && has(current, "skipped") && !has(current, "metric", "rows");
    const isAfterBreak = is(elements[at - 1], "break") && !is(element, "break");
    if (isAfterBreak || ((opensRemark || opensQuestion) && wordsOf(current).length > 0)) clauses.push([element]);
    else current.push(element);
  }
  return clauses;
}

function isPersonal(elements: Element[], message: string): boolean {
  const [first] = wordsOf(elements);
  return (
    first !== undefined && isSkipped(first) && /^(?:i|my|im|ive|i['’]\w+)$/i.test(message.slice(first.start, first.end))
  );
}

/** "Google is down" and "that's odd" are made of known words, and still ask for nothing. */
function isStatement(elements: Element[], message: string): boolean {
  if (has(elements, "ask", "rows", "correction", "alert", "send", "only") || endsInQuestionMark(elements)) return false;
  const words = wordsOf(elements);
  const isReaction = words.some(
    (one) => is(one, "analysis") && one.of === "unusual" && !/any/i.test(message.slice(one.start, one.end)),
  );
  const verb = words.findIndex((one) => is(one, "verb") && one.tense !== "none");
  return (isReaction && !is(words[0], "verb")) || (verb > 0 && !has(words.slice(verb), "limit"));
}

function asksForSomething(elements: Element[]): boolean {
  return elements.some(
    (one) =>
      is(one, "metric", "command", "target", "alert") ||
      (is(one, "analysis") && !one.isWeak) ||
      (is(one, "limit") && one.metric),
  );
}

/** How much a clause looks like the question. */
function weightOf(elements: Element[], message: string): number {
  const skipped = count(elements, isSkipped);
  const core =
    has(elements, "metric") || (skipped === 0 && asksForSomething(elements)) ? 3 : Number(asksForSomething(elements));
  return (
    core +
    (has(elements, "ask", "again", "alert") ? 2 : 0) +
    Number(endsInQuestionMark(elements)) +
    Math.min(4, count(elements, isContent)) * 0.8 +
    (skipped === 0 ? 1 : -0.3 * skipped) -
    (isPersonal(elements, message) || isStatement(elements, message) ? 2 : 0)
  );
}

export function clausesOf(elements: Element[], message: string): Clause[] {
  const clauses = cut(elements, message);
  const candidates = clauses.filter((clause) => clause.some(isContent));
  const [main] = candidates.toSorted((a, b) => weightOf(b, message) - weightOf(a, message));
  return clauses.map((clause) => ({
    elements: clause,
    role: clause === main ? "question" : roleBeside(clause, message),
  }));
}

function roleBeside(clause: Element[], message: string): Clause["role"] {
  const [skipped, content] = [count(clause, isSkipped), count(clause, isContent)];
  if (isStatement(clause, message) && skipped === 0)
    return has(clause, "metric", "analysis", "change") ? "remark" : "qualifier";
  if (skipped === 0 || content === 0) return skipped === 0 ? "question" : "remark";
  const isAsked = has(clause, "ask") && has(clause, "metric") && (endsInQuestionMark(clause) || has(clause, ...DATES));
  if (isAsked && !isPersonal(clause, message)) return "question";
  const isMarked =
    has(clause, "only", "correction", "withoutDates") ||
    clause.some((one) => (is(one, "name") && one.role === "drop") || (is(one, "rows") && one.lead === "by"));
  if (
    isMarked &&
    !has(clause, "metric") &&
    !(isPersonal(clause, message) && !has(clause, "name", "rows", "correction"))
  )
    return "question";
  return "qualifier";
}

/** Whether the whole of a fully parsed message is asking, with nothing that may be only a remark. */
export function isAllQuestion(elements: Element[], message: string): boolean {
  const words = elements.filter((one) => !is(one, "break"));
  // "Google what we spent" and "thanks, April" use a name and a month as other words.
  const isBare = (one: Element | undefined): boolean => is(one, "name", "period") && one.lead === "";
  const isVerb =
    is(wordsOf(elements)[0], "name") &&
    isBare(wordsOf(elements)[0]) &&
    is(elements[elements.indexOf(wordsOf(elements)[0] as Element) + 1], "ask");
  const isAddressed = words.some((one, at) => {
    const next = elements[elements.indexOf(one) + 1];
    return (
      isBare(one) &&
      is(words[at - 1], "courtesy") &&
      (!next || is(next, "break")) &&
      count(words, isContent) > 1 &&
      !/\d/.test(message.slice(one.start, one.end)) &&
      /^\p{Lu}\p{Ll}+$/u.test(message.slice(one.start, one.end))
    );
  });
  return !isVerb && !isAddressed && clausesOf(elements, message).every(({ role }) => role === "question");
}

/** The sets of elements worth offering, likeliest first: the question with some or none of its qualifiers. */
export function likelyElements(elements: Element[], message: string): Element[][] {
  const clauses = clausesOf(elements, message);
  const asking = clauses.filter(({ role }) => role === "question").flatMap((clause) => clause.elements);
  const usable = (clause: Element[], isBold: boolean): Element[] => {
    const isTerse = count(clause, isSkipped) <= 2 * count(clause, isContent) + 1 && !isPersonal(clause, message);
    return clause.filter((one) => {
      if (is(one, "break")) return true;
      if (DATES.includes(one.kind)) return !has(asking, ...DATES) && (isBold || isTerse || !isOneDay(one));
      if (is(one, "name")) return isBold || (isTerse && count(clause, isSkipped) <= 2 && one.lead !== "");
      return is(one, "rows", "rank", "sort", "total") && isTerse && !has(clause, "metric");
    });
  };
  const withQualifiers = (boldness: "bold" | "likely" | "none"): Element[] =>
    clauses.flatMap(({ elements: own, role }) => {
      if (role === "question") return withNegation(own, message, has(own, "metric"));
      if (role === "remark" || boldness === "none") return own.filter((one) => is(one, "break"));
      const isNegated = has(own, "name") && !isPersonal(own, message) && withNegation(own, message, false) !== own;
      return usable(withNegation(own, message, false), boldness === "bold" || isNegated);
    });
  return (["likely", "none", "bold"] as const).map((boldness) =>
    withQualifiers(boldness).filter((one) => !isSkipped(one)),
  );
}

const isOneDay = (element: Element): boolean =>
  is(element, "period") &&
  (element.period.kind === "date" || (element.period.kind === "ago" && element.period.unit === "day"));

/** "Meta doesn't count" leaves Meta out, in words that no production reads. */
function withNegation(clause: Element[], message: string, isQuestion: boolean): Element[] {
  const isNegated =
    !isQuestion && clause.some((one) => isSkipped(one) && NEGATES.test(message.slice(one.start, one.end)));
  return isNegated
    ? clause.map((one) => (is(one, "name") && one.role === "keep" ? { ...one, role: "drop" } : one))
    : clause;
}
