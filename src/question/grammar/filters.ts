import { groupBy, unique } from "../../collections.ts";
import { dimensionOf } from "../../contract/contract.ts";
import type { Filter } from "../../plan/plan.ts";
import { listOf, midSentence, pluralOf } from "../../text/english.ts";
import { is, type Span, type SpanOf } from "../tagging/spans.ts";
import { cannotFollow, Doubt, type Draft, gapAt } from "./sentence.ts";

const MOST_CHOICES = 8;

/** A name in the message, settled on real values. */
export interface Mention extends Filter {
  span: Span;
  /** "Including Meta" asks for no filter, and undoes an earlier exclusion. */
  readmit: boolean;
}

export function readMentions(draft: Draft): Mention[] {
  const mentions: Mention[] = [];
  for (const span of draft.sentence.unused("name")) {
    const previous = mentions.at(-1);
    mentions.push({ span, ...settle(draft, span), ...polarityOf(draft, span, previous) });
    if (previous) checkPair(draft, previous, mentions.at(-1) as Mention);
    draft.sentence.use(span);
  }
  return mentions;
}

function labelOf({ sentence }: Draft, span: SpanOf<"name">): SpanOf<"dimension"> | undefined {
  const fits = (other: Span | undefined): other is SpanOf<"dimension"> =>
    is(other, "dimension") && span.matches.some((match) => match.dimension === other.name);
  const [before, after] = [sentence.before(span), sentence.after(span)];
  if (fits(after) && sentence.glueBetween(span, after).every((word) => /^("|ads?)$/.test(word))) return after;
  const isIntroduced =
    fits(before) && sentence.glueBetween(before, span).every((word) => /^("|=|called|named)$/.test(word));
  return isIntroduced && !is(sentence.before(before), "by") ? before : undefined;
}

function settle(draft: Draft, span: SpanOf<"name">): Pick<Filter, "dimension" | "values"> {
  const { sentence, contract } = draft;
  const label = labelOf(draft, span);
  const exact = span.matches.filter((match) => match.exact);
  const labelled = span.matches.filter((match) => match.dimension === label?.name);
  // "Google campaigns" are the platform's campaigns, even if some have Google in their name.
  const labelApplies = label && (exact.length === 0 || exact.some((match) => match.dimension === label.name));
  const selects = is(sentence.before(span, "number"), "which", "rank", "by", "all");
  const takesAll = labelApplies && (label.plural || selects) && sentence.wordsNear(span, -1) !== '"';
  const pool = labelApplies ? labelled : span.matches;
  const candidates = takesAll || !pool.some((match) => match.exact) ? pool : pool.filter((match) => match.exact);
  const next = sentence.after(span);
  for (const word of [label, is(next, "dimension") && sentence.touching(span, next) ? next : undefined])
    if (word) draft.labels.add(word);

  const [only, ...others] = candidates;
  if (only && !span.doubtful && (takesAll || others.length === 0)) {
    return { dimension: only.dimension, values: candidates.flatMap((match) => match.values) };
  }
  const mixed = unique(candidates.map((match) => match.dimension)).length > 1;
  const choices = candidates.map(({ dimension, values }) =>
    mixed ? `${values[0]} ${midSentence(dimensionOf(contract, dimension).label)}` : `${values[0]}`,
  );
  const noun = pluralOf(midSentence(dimensionOf(contract, only?.dimension ?? "").label));
  const text =
    others.length === 0
      ? `By "${span.text}", do you mean ${choices[0]}? If not, ask again without that word.`
      : `"${span.text}" could be ${listOf(choices, "or", MOST_CHOICES)}. Which do you mean?${mixed ? "" : ` Say "all" to add those ${noun} up.`}`;
  const gap = { ...gapAt(span, "name"), all: mixed ? undefined : `${span.text} ${noun}` };
  throw new Doubt("ambiguous", text, choices.slice(0, MOST_CHOICES), gap);
}

/** What stands between two names, apart from their labels. */
function linksBetween({ sentence, labels }: Draft, first: Span, second: Span): Span[] {
  return sentence.between(first, second).filter((span) => !labels.has(span));
}

function polarityOf(draft: Draft, span: Span, previous: Mention | undefined): Pick<Mention, "exclude" | "readmit"> {
  const { sentence } = draft;
  const before = sentence.before(span, "dimension", "link", "all", "which");
  const after = sentence.after(span, "dimension");
  if (is(before, "exclude", "none", "include", "forget")) {
    sentence.use(before);
    return { exclude: before.kind !== "include", readmit: before.kind === "include" };
  }
  const last = sentence.after(span, "dimension", "name", "and", "comma");
  const first =
    sentence.spans
      .slice(0, sentence.spans.indexOf(span) + 1)
      .findLast((other) => is(other, "name") && !is(sentence.before(other), "and")) ?? span;
  const pulledOut =
    is(last, "out") &&
    /^(take|taking|leave|strip|filter|keep|pull)$/.test(
      sentence.wordsNear(first, sentence.wordsNear(first, -1) === "the" ? -2 : -1),
    );
  const dropped =
    is(before, "change") &&
    before.words === "drop" &&
    sentence.glueBetween(before, span).every((word) => word === "the");
  const allBut = is(sentence.before(span, "dimension"), "all", "by") && sentence.wordsNear(span, -1) === "but";
  if (
    pulledOut ||
    dropped ||
    allBut ||
    (is(last, "excluded") && !sentence.between(span, last).some((link) => is(link, "comma")))
  ) {
    sentence.use(dropped ? before : allBut ? undefined : last);
    return { exclude: true, readmit: false };
  }
  const links = previous ? linksBetween(draft, previous.span, span) : [];
  const continuesList = links.length > 0 && links.every((link) => is(link, "and", "or", "comma")) && !is(after, "only");
  const glue = previous ? sentence.glueBetween(previous.span, span) : [];
  if (previous && continuesList && glue.every((word) => /^(the|"|ads?)$/.test(word)))
    return { exclude: previous.exclude, readmit: previous.readmit };
  return { exclude: false, readmit: is(before, "also") && draft.plan.filters.some((filter) => filter.exclude) };
}

/** Filters on different dimensions must all hold, which is not what "Meta and Brand Search" says. */
function checkPair(draft: Draft, first: Mention, second: Mention): void {
  const links = linksBetween(draft, first.span, second.span);
  const runsOn = links.length === 0 && draft.sentence.glueBetween(first.span, second.span).length === 0;
  const listed = links.length === 1 && is(links[0], "and", "or", "versus");
  const crossesDimensions = first.dimension !== second.dimension;
  const excludesPastComma = second.exclude && crossesDimensions && is(links[0], "comma") && links.length === 1;
  if (
    (first.exclude && runsOn) ||
    excludesPastComma ||
    (listed && crossesDimensions && !first.exclude && !second.exclude)
  ) {
    throw cannotFollow(draft, first.span, second.span);
  }
}

/** One filter for each dimension. Naming values overrides excluding others. */
export function combine(mentions: Filter[]): Filter[] {
  return [...groupBy(mentions, (mention) => mention.dimension)].map(([dimension, all]) => {
    const valuesOf = (exclude: boolean): string[] =>
      unique(all.filter((one) => one.exclude === exclude).flatMap((one) => one.values));
    const kept = valuesOf(false).filter((value) => !valuesOf(true).includes(value));
    if (valuesOf(false).length > 0 && kept.length === 0) {
      throw new Doubt("ambiguous", `That both asks for and leaves out ${listOf(valuesOf(false))}. Which do you want?`);
    }
    return kept.length > 0
      ? { dimension, values: kept, exclude: false }
      : { dimension, values: valuesOf(true), exclude: true };
  });
}

/** Puts the message's names into the Plan. In a follow-up a name replaces the earlier ones of its dimension. */
export function applyFilters(draft: Draft, mentions: Mention[]): void {
  const { sentence, plan } = draft;
  const named = mentions.filter((mention) => !mention.readmit);
  const adds = (mention: Mention): boolean =>
    mention.exclude ||
    is(sentence.before(mention.span), "also") ||
    is(sentence.after(mention.span, "dimension"), "also") ||
    (named.length === 1 &&
      (is(sentence.before(mention.span, "with", "pronoun"), "versus", "compare") ||
        /^plus$/.test(sentence.before(mention.span)?.words ?? "")));
  const kept = plan.filters.filter((filter) => {
    const rivals = named.filter((mention) => mention.dimension === filter.dimension);
    const swapsSide = rivals.some(
      (mention) =>
        mention.values.some((value) => filter.values.includes(value)) && (filter.exclude || filter.values.length === 1),
    );
    return rivals.every(adds) && !swapsSide;
  });
  const readmitted = mentions.filter((mention) => mention.readmit);
  const widened = kept.flatMap((filter) => {
    const values = readmitted
      .filter((mention) => mention.dimension === filter.dimension)
      .flatMap((mention) => mention.values);
    const remaining = filter.exclude
      ? filter.values.filter((value) => !values.includes(value))
      : unique([...filter.values, ...values]);
    return remaining.length > 0 ? [{ ...filter, values: remaining }] : [];
  });
  for (const [dimension, group] of groupBy(
    named.filter((mention) => !mention.exclude),
    (mention) => mention.dimension,
  )) {
    const joined = widened.some((filter) => filter.dimension === dimension && !filter.exclude);
    if (unique(group.map((mention) => mention.values.join())).length > 1 || joined)
      noteSideBySide(draft, dimension, group);
  }
  plan.filters = combine([...widened, ...named]);
}

/** Several names of one dimension are shown apart, unless the message adds them up or splits by something else. */
export function noteSideBySide(draft: Draft, dimension: string, group: Mention[]): void {
  const { sentence } = draft;
  const [first, last] = [group[0]?.span, group.at(-1)?.span] as [Span, Span];
  const links = [sentence.before(first, "with", "pronoun"), ...sentence.between(first, last)];
  const versus = links.filter((link) => is(link, "versus"));
  const contrasted =
    versus.length > 0 ||
    (sentence.has("compare", "comparative", "rank") &&
      !sentence
        .all("dimension", "unit")
        .some((span) => !draft.labels.has(span) && !(is(span, "dimension") && span.name === dimension)));
  const splitOtherwise =
    sentence.all("dimension").some((span) => !draft.labels.has(span)) || sentence.has("share") || sentence.has("rank");
  // "On Saturdays and Sundays" is one set of days.
  const namesSomeDays =
    group.length < (dimensionOf(draft.contract, dimension).fromDate?.values.length ?? 0) && !sentence.has("split");
  const addedUp =
    (sentence.has("total") && !sentence.has("by") && sentence.all("split").every((span) => span.words === "across")) ||
    namesSomeDays ||
    sentence.between(first, last).some((link) => is(link, "or"));
  sentence.use(...versus);
  if (!contrasted && (addedUp || (splitOtherwise && !sentence.has("split")))) return;
  // A group of names ("the brand campaigns") would come apart into its members.
  if (contrasted && group.some((mention) => unique(mention.values.map((value) => value.toLowerCase())).length > 1)) {
    throw new Doubt(
      "not_understood",
      "I can compare single names, but not groups of them. Ask about each group in turn.",
    );
  }
  draft.sideBySide.push(dimension);
}
