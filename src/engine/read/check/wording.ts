import { isEnglishWord } from "../../../lib/text/dictionary.ts";
import { keyOf } from "../../../lib/text/spelling.ts";
import { tokenise } from "../../../lib/text/tokens.ts";
import { type Clause, clausesOf } from "../rules/clauses.ts";
import { type Element, type ElementOf, type Extent, is, isContent, type Kind } from "../rules/elements.ts";
import { GRAMMAR_WORDS } from "../rules/grammar/grammar.ts";
import { overlap } from "./evidence.ts";

/** `asked` must be honoured, and a `remark` must not be. What is `open` is left to the reader. */
export type RoleInMessage = "asked" | "open" | "remark";

/** None of these lists lets a word be dropped. Each only decides whether the asker is asked to confirm. */
const SPEAKER = /^(?:i|im|ive|i['’]\w+|my|he|she|his|her|because|bc|cos|cause|while)$/;
const WANTS =
  /^(?:need|needs|want|wants|wanted|after|care|cares|interested|asking|asked|wondering|curious|mean|meant|talking|use|stick|focus|limit|restrict|keep|scope|filter|narrow)$/;
const NEGATES =
  /n['’]t$|^(?:(?:ca|do|wo|did|does|is|are|should)nt|not|no|never|non|out|skip|drop|lose|bar|barring|sans|less|aside|scrap|ditch|park|bin|axe|strip|forget|disregard|discount|discounting|exclud\w+|except|ignor\w+|remov\w+|omit\w*|without|minus|apart|other|rid|rest|else)$/;
const TAKES_BACK = /^(?:sorry|actually|wait|meant|mean|oops|rather|scratch|correction|hang|instead|no)$/;
const NARROWS = /^(?:from|in|for|with|via|through|among|that|who|which)$/;
/** Tags that are as often small talk, or that change no figure. */
const SOFT: Kind[] = ["or", "money", "total", "split", "chart", "forClient", "here", "correction", "command"];

/** What the asker wrote, as the rules' grammar sees it: its elements, and which of them ask. */
export class Wording {
  private readonly clauses: Clause[];

  constructor(
    readonly text: string,
    readonly elements: Element[],
    /** Where the newest message begins, after any that it replies to. */
    private readonly replyStart = 0,
  ) {
    this.clauses = clausesOf(elements, text);
  }

  with(elements: Element[]): Wording {
    return new Wording(this.text, elements, this.replyStart);
  }

  textOf({ start, end }: Extent): string {
    return this.text.slice(start, end);
  }

  /** Whether the number is in the text, as itself or as a percentage. */
  says(value: number): boolean {
    const said = tokenise(this.text).flatMap(({ quantity }) => quantity?.value ?? []);
    return said.some((one) => [one, one / 100].some((size) => Math.abs(size - Math.abs(value)) < 1e-9));
  }

  clauseAt(extent: Extent): Clause {
    const found = this.clauses.find(({ elements }) => (elements.at(-1)?.end ?? 0) > extent.start);
    return found ?? { elements: [], role: "remark" };
  }

  /** The elements that a reading must honour. */
  asked(): Element[] {
    return this.elements.filter((one) => isContent(one) && this.standingOf(one) === "asked");
  }

  standingOf(element: Element): RoleInMessage {
    const { role, elements } = this.clauseAt(element);
    if (this.isRemark(element)) return "remark";
    if (!this.isFirm(element, elements)) return "open";
    if (role === "question") return "asked";
    // Beside the question, a short clause that is mostly a name, a date or a breakdown narrows it.
    const unknown = elements.filter((one) => this.isUnknown(one)).length;
    const isBrief = unknown <= 1 || (unknown <= 3 && (this.wants(elements) || this.negates(elements)));
    const hasRival = is(element, "period") && this.questionHas("period");
    const isOtherSubject = elements.some((one) => is(one, "metric", "analysis", "target"));
    const narrows = is(element, "name", "period", "withoutDates", "earlier", "overTime", "rank") || isSplit(element);
    const isPointed = this.wants(elements) || this.negates(elements) || !elements.some((one) => is(one, "verb"));
    return narrows && isBrief && isPointed && !hasRival && !isOtherSubject ? "asked" : "open";
  }

  /** Whether these words are in a clause that only tells of something, and asks for nothing. */
  isRemark(extent: Extent): boolean {
    const { role, elements } = this.clauseAt(extent);
    if (role === "question" || this.wants(elements)) return false;
    const words = elements.filter((one) => !is(one, "break", "courtesy", "and"));
    if (words[0] && SPEAKER.test(this.wordOf(words[0]))) return true;
    const isQuestion = elements.some((one) => is(one, "ask", "again") || (is(one, "break") && one.mark === "?"));
    if (isQuestion && !this.questionHas("metric")) return false;
    const unknown = elements.filter((one) => this.isUnknown(one)).length;
    const skipped = elements.filter((one) => is(one, "skipped")).length;
    if (this.negates(elements) && unknown <= 2 && (skipped <= 3 || !is(words[0], "name"))) return false;
    // "Our designer just moved to Bondi" has a subject and a verb of its own.
    const [subject, verb] = words.filter((one) => !is(one, "only"));
    if (is(subject, "skipped") && is(verb, "verb", "change")) return true;
    return unknown >= 2 || (role === "remark" && elements.some(isContent)) || this.isVerbLike(extent);
  }

  /** Whether a later element of its kind takes this one back: "August? Sorry, July". */
  isTakenBack(element: Element, later: Element): boolean {
    if (later.kind !== element.kind || later.start < element.end) return false;
    if (element.end <= this.replyStart && later.start >= this.replyStart) return true;
    return this.elements.some(
      (one) =>
        one.start >= element.end &&
        (one.end <= later.start || this.clauseAt(one) === this.clauseAt(later)) &&
        (is(one, "correction", "again") || TAKES_BACK.test(this.wordOf(one))),
    );
  }

  /** Whether words that no production reads leave this name out: "Meta doesn't count". */
  isNegated(extent: Extent): boolean {
    const { elements } = this.clauseAt(extent);
    if (!elements.some((one) => is(one, "metric"))) return this.negates(elements);
    const at = elements.findIndex((one) => overlap(one, extent));
    const near = elements.slice(Math.max(0, at - 2), at + 1).filter((one) => !/n['’]?t$/.test(this.wordOf(one)));
    return this.negates(near);
  }

  /** Unknown words that stand where they would narrow a metric: "organic leads", "revenue from members". */
  modifiersOf(metric: ElementOf<"metric">): Element[] {
    const { elements } = this.clauseAt(metric);
    const at = elements.indexOf(metric);
    const touches = (a: Extent, b: Extent): boolean => /^[ -]?$/.test(this.text.slice(a.end, b.start));
    const first = elements.slice(0, at).findLast((one) => !(is(one, "name") && one.lead === ""));
    const next = first && elements[elements.indexOf(first) + 1];
    const isBareNoun =
      metric.role === "asked" && metric.form !== "verb" && !/^(?:a|an|with) /i.test(this.textOf(metric));
    // In "what did we even spend" the metric is a verb, and the word before it narrows nothing.
    const isVerb =
      first && is(elements[elements.indexOf(first) - 1], "we") && is(elements[elements.indexOf(first) - 2], "verb");
    const before = first && next === metric && isBareNoun && !isVerb && this.isUnknown(first) && touches(first, metric);

    // "That" after a metric is read by a production that gives no element, so the words are taken from the text.
    const after = elements.slice(at + 1, at + 5).find((one) => this.isUnknown(one));
    const between = after ? this.text.slice(metric.end, after.start).toLowerCase().trim().split(/\s+/) : [];
    const isLinked =
      NARROWS.test(between[0] ?? "") &&
      !between.some((word) => /^(?:the|my|our|a|this|me|us)$/.test(word)) &&
      !elements.some((one) => isContent(one) && one.start >= metric.end && one.end <= (after?.start ?? 0));
    return [before && first, isLinked && after].flatMap((one) => one || []);
  }

  /** A word that neither the lexicon nor the grammar has. */
  isUnknown(element: Element): boolean {
    const key = keyOf(this.textOf(element));
    return is(element, "skipped") && /\p{L}/u.test(key) && !GRAMMAR_WORDS.has(key) && !SPEAKER.test(key);
  }

  private isFirm(element: Element, clause: Element[]): boolean {
    // "The top 3 combined" is one figure, and "the top 3" three.
    if (is(element, "total") && !/total/i.test(this.textOf(element))) return this.questionHas("rank");
    if (SOFT.includes(element.kind) || (is(element, "analysis") && element.isWeak)) return false;
    if (is(element, "vaguePeriod")) return !element.isOptional;
    if (is(element, "rows"))
      return (
        isSplit(element) ||
        clause.some((one) => is(one, "split")) ||
        (element.lead === "bare" && clause.some((one) => is(one, "rank", "limit")))
      );
    if (is(element, "name")) return !this.isVerbLike(element.mention);
    if (is(element, "metric", "period", "limit")) return true;
    // Among unknown words, "up", "mean" and "best" are as likely to belong to those: "dig up", "I mean".
    const at = clause.indexOf(element);
    const isOneWord = !/\s/.test(this.textOf(element));
    const isIdiom = is(element, "change", "comparative", "compare", "versus", "average", "share", "sort", "target");
    return !(isOneWord && isIdiom && is(clause[at - 1], "skipped") && !is(clause[at + 1], "metric", "period", "limit"));
  }

  /** "Can you google it" and "good weekend" use a name as an ordinary word. */
  private isVerbLike(extent: Extent): boolean {
    const { elements } = this.clauseAt(extent);
    const at = elements.findIndex((one) => is(one, "name") && overlap(one.mention, extent));
    const name = elements[at];
    if (!is(name, "name") || name.role !== "keep" || name.mention.label || !/^(?:|to)$/.test(name.lead)) return false;
    const { typed } = name.mention;
    const isPlainWord = typed === typed.toLowerCase() && (isEnglishWord(typed) || is(elements[at + 1], "pronoun"));
    const isBesideSubject = [elements[at - 1], elements[at + 1]].some((one) =>
      is(one, "metric", "rows", "verb", "versus", "name", "only", "period", "or"),
    );
    return isPlainWord && !isBesideSubject && elements.some((one) => is(one, "skipped"));
  }

  private wants(elements: Element[]): boolean {
    return elements.some(
      (one, at) =>
        (is(one, "skipped") && WANTS.test(this.wordOf(one))) ||
        is(one, "correction", "withoutDates") ||
        (is(one, "name") && one.role === "drop") ||
        (is(one, "only") && [elements[at - 1], elements[at + 1]].some((next) => is(next, "name", "period"))),
    );
  }

  private negates(elements: Element[]): boolean {
    return elements.some((one) => is(one, "skipped") && NEGATES.test(this.wordOf(one)));
  }

  private questionHas(kind: Kind): boolean {
    return this.clauses.some(({ role, elements }) => role === "question" && elements.some((one) => is(one, kind)));
  }

  private wordOf(element: Element): string {
    return this.textOf(element).toLowerCase();
  }
}

const isSplit = (element: Element): boolean => is(element, "rows") && /^(?:by|each|which|count)$/.test(element.lead);
