import { DATE_KINDS, type Element, has, is, isContent } from "./elements.ts";

/** Tells the clauses that ask from the remarks around them. It ranks guesses, and never makes one sure. */

/** A word with which people turn to themselves or give a reason. */
const OPENS_REMARK =
  /^(?:i|i['’]?m|i['’]ve|ive|i['’]?ll|i['’]d|my|because|bc|cos|cause|since|as|but|so|while|he|she|they['’]re)$/i;
const NEGATES = /n['’]t$|^(?:dont|doesnt|shouldnt|isnt|arent|wasnt|werent|not|never|out|skip|drop|lose|minus)$/i;

export interface Clause {
  /** Up to and including its closing punctuation. */
  elements: Element[];
  /** `qualifier` has no question of its own, and may or may not narrow the one beside it. */
  role: "question" | "qualifier" | "remark";
}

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
  if (is(words[0], "analysis") && words[0].of === "why") return false;
  const isReaction = words.some(
    (one) => is(one, "analysis") && one.of === "unusual" && !/any/i.test(message.slice(one.start, one.end)),
  );
  const verb = words.findIndex((one) => is(one, "verb") && one.tense !== "none");
  return (isReaction && !is(words[0], "verb")) || (verb > 0 && !has(words.slice(verb), "limit"));
}

function asksForSomething(elements: Element[]): boolean {
  return elements.some(
    (one) =>
      is(one, "metric", "command", "target", "alert", "saved") ||
      (is(one, "analysis") && !one.isWeak) ||
      (is(one, "limit") && one.metric),
  );
}

/** How much a clause looks like the question. */
function weightOf(elements: Element[], message: string): number {
  const skipped = count(elements, isSkipped);
  const core =
    has(elements, "metric", "saved") || (skipped === 0 && asksForSomething(elements))
      ? 3
      : Number(asksForSomething(elements));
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
  return clauses.map((clause, at) => ({
    elements: clause,
    role: clause === main ? "question" : roleBeside(clause, clauses[at + 1], message),
  }));
}

function roleBeside(clause: Element[], next: Element[] | undefined, message: string): Clause["role"] {
  const [skipped, content] = [count(clause, isSkipped), count(clause, isContent)];
  // "That's why I ask" is cut in two, and its first half is no question.
  const leadsIntoRemark = !has(clause, "break", "metric", "name", "rows") && next && isPersonal(next, message);
  if (leadsIntoRemark && has(clause, "period")) return "qualifier";
  if (leadsIntoRemark || (content === 0 && skipped > 0)) return "remark";
  if (skipped === 0 && isStatement(clause, message))
    return has(clause, "metric", "analysis", "change") ? "remark" : "qualifier";
  if (skipped === 0) return "question";
  if (isPersonal(clause, message)) return "qualifier";
  const isAsked =
    has(clause, "ask") && has(clause, "metric") && (endsInQuestionMark(clause) || has(clause, ...DATE_KINDS));
  return isAsked || content >= 3 * skipped ? "question" : "qualifier";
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

type Boldness = "likely" | "none" | "bold";

/** The sets of elements worth offering, likeliest first: the question with some, none or all of its qualifiers. */
export function likelyElements(elements: Element[], message: string): Element[][] {
  const clauses = clausesOf(elements, message);
  const asking = clauses.filter(({ role }) => role === "question").flatMap((clause) => clause.elements);
  const askingFrom = asking[0]?.start ?? 0;
  const keptOf = ({ elements: own, role }: Clause, boldness: Boldness): Element[] => {
    if (role === "question") return withNegations(own, message).filter((one) => !isSkipped(one));
    // People set the scene before they ask, and narrow the question after it.
    const isScene = (own[0]?.start ?? 0) < askingFrom && count(own, isSkipped) > 1 && !has(own, "only");
    if (isScene && boldness === "likely" && !own.some((one) => is(one, "name") && one.role !== "keep"))
      return has(asking, ...DATE_KINDS)
        ? own.filter((one) => is(one, "break"))
        : qualifiersIn(
            own.filter((one) => !is(one, "name")),
            message,
            false,
            false,
          );
    if (role === "remark" || boldness === "none") return own.filter((one) => is(one, "break"));
    return qualifiersIn(own, message, has(asking, ...DATE_KINDS), boldness === "bold");
  };
  return (["likely", "none", "bold"] as const).map((boldness) => clauses.flatMap((clause) => keptOf(clause, boldness)));
}

/** In "leads that weren't from Google", a word that was not read still turns the name round. */
function withNegations(clause: Element[], message: string): Element[] {
  return clause.map((one, at) => {
    const before = clause[at - 1];
    const isNegated = before && isSkipped(before) && NEGATES.test(message.slice(before.start, before.end));
    return is(one, "name") && one.role === "keep" && isNegated ? { ...one, role: "drop" } : one;
  });
}

/** What a partly read clause may add to the question: "only the Bondi ones", but not "I'm in Bondi today". */
function qualifiersIn(clause: Element[], message: string, isDated: boolean, isBold: boolean): Element[] {
  const textOf = ({ start, end }: Element): string => message.slice(start, end);
  const [skipped, personal] = [count(clause, isSkipped), isPersonal(clause, message)];
  const isShort = skipped <= (personal ? 2 : 4);
  const corrects = has(clause, "correction");
  // "Just" also means a moment ago.
  const restricts = clause.some(
    (one, at) =>
      is(one, "only") && (!/just/i.test(textOf(one)) || is(clause[at + 1] ?? one, "name", "period", "break", "only")),
  );
  // "Google keeps logging me out" is about Google, and does not leave it out.
  const isSubject = is(clause[0], "name") && skipped > 3;
  const isNegated = !personal && !isSubject && clause.some((one) => isSkipped(one) && NEGATES.test(textOf(one)));
  const isMarked = corrects || restricts || isNegated;

  return clause.flatMap((one): Element[] => {
    if (is(one, "name") && one.role === "keep") {
      const isLikely =
        isMarked || (isShort && !personal && /^(?:for|on|in|from|at|of)$/.test(one.lead) && one.mention.typed !== "us");
      // "An emergency" is not the Emergency campaign.
      const isCommonNoun = /\ban? $/i.test(message.slice(Math.max(0, one.mention.start - 4), one.mention.start));
      return isBold || (isLikely && !isCommonNoun) ? [{ ...one, role: isNegated && !corrects ? "drop" : "keep" }] : [];
    }
    if (DATE_KINDS.includes(one.kind))
      return corrects || (!isDated && (isBold || (!isAboutNow(one) && (isShort || !personal)))) ? [one] : [];
    const isShape =
      is(one, "rank", "sort", "total", "chart", "split", "share") ||
      (is(one, "rows") && (one.lead === "by" || one.lead === "each" || has(clause, "rank")));
    if (isShape)
      return isBold || (!personal && (isShort || has(clause, "split")) && !has(clause, "metric")) ? [one] : [];
    if (is(one, "metric")) return corrects ? [one] : [];
    return is(one, "break", "correction", "name", "withoutDates", "only", "again") ? [one] : [];
  });
}

/** "Today", "yesterday" and weekdays are mostly about the asker's own week. */
const isAboutNow = (element: Element): boolean =>
  is(element, "period") && /^(?:last |this )?[a-z]+day$/.test(element.words);
