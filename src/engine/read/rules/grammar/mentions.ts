import { groupBy, unique } from "../../../../lib/collections.ts";
import { listOf, midSentence, pluralOf } from "../../../../lib/text/english.ts";
import { dimensionOf } from "../../../contract/contract.ts";
import type { Filter } from "../../../plan/plan.ts";
import { is, type Span, type SpanOf } from "../../lexicon/spans.ts";
import { cannotFollow, Doubt, type Draft, gapAt, twoQuestions } from "./sentence.ts";

const MOST_CHOICES = 8;

/** A name in the message, settled on real values. */
export interface Mention extends Filter {
  span: Span;
  /** "Including Meta" asks for no filter, and undoes an earlier exclusion. */
  readmit: boolean;
}

export function readMentions(draft: Draft): Mention[] {
  if (draft.sentence.says(/\b(with (and|or|vs) without|without (and|or|vs) with)\b/)) throw twoQuestions();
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

  // "Google campaigns" are the platform's campaigns, even if some have Google in their name.
  const labelApplies = label && (exact.length === 0 || exact.some((match) => match.dimension === label.name));
  const selects = is(sentence.before(span, "number"), "which", "rank", "by", "all");
  const takesAll = labelApplies && (label.plural || selects) && sentence.wordsNear(span, -1) !== '"';
  const pool = labelApplies ? span.matches.filter((match) => match.dimension === label.name) : span.matches;
  const candidates = takesAll || exact.length === 0 ? pool : pool.filter((match) => match.exact);
  const next = sentence.after(span);
  for (const word of [label, is(next, "dimension") && sentence.touching(span, next) ? next : undefined])
    if (word) draft.labels.add(word);

  const [only] = candidates;
  if (only && !span.doubtful && (takesAll || candidates.length === 1)) {
    return { dimension: only.dimension, values: candidates.flatMap((match) => match.values) };
  }
  const mixed = candidates.some((match) => match.dimension !== only?.dimension);
  const choices = candidates
    .slice(0, MOST_CHOICES)
    .map(({ dimension, values }) =>
      mixed ? `${values[0]} ${midSentence(dimensionOf(contract, dimension).label)}` : `${values[0]}`,
    );
  const noun = pluralOf(midSentence(dimensionOf(contract, only?.dimension ?? "").label));
  const text =
    candidates.length === 1
      ? `By "${span.text}", do you mean ${choices[0]}? If not, ask again without that word.`
      : `"${span.text}" could be ${listOf([...choices, ...(candidates.length > MOST_CHOICES ? [`${candidates.length - MOST_CHOICES} more`] : [])], "or", MOST_CHOICES + 1)}. Which do you mean?${mixed ? "" : ` Say "all" to add those ${noun} up.`}`;
  const gap = { ...gapAt(span, "name"), all: mixed ? undefined : `${span.text} ${noun}` };
  throw new Doubt("ambiguous", text, choices, gap);
}

/** What stands between two names, apart from their labels. */
function linksBetween({ sentence, labels }: Draft, first: Span, second: Span): Span[] {
  return sentence.between(first, second).filter((span) => !labels.has(span));
}

function polarityOf(draft: Draft, span: Span, previous: Mention | undefined): Pick<Mention, "exclude" | "readmit"> {
  const { sentence } = draft;
  const before = sentence.before(span, "dimension", "link", "all", "which");
  const after = sentence.after(span, "dimension");
  if (is(before, "swap") && sentence.all("name").length === 2) {
    sentence.use(before);
    return { exclude: true, readmit: false };
  }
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
  const continuesList =
    links.length > 0 &&
    links.every((link) => is(link, "and", "or", "comma")) &&
    !is(after, "only") &&
    !(is(links.at(-1), "comma") && is(after, "metric"));
  const glue = previous ? sentence.glueBetween(previous.span, span) : [];
  // "Not Bondi, Manly" corrects a question about Bondi.
  const corrects =
    previous?.exclude &&
    is(links[0], "comma") &&
    sentence.before(previous.span)?.words === "not" &&
    draft.plan.filters.some(({ exclude, values }) => !exclude && values.join() === previous.values.join());
  if (previous && continuesList && !corrects && glue.every((word) => /^(the|"|ads?)$/.test(word)))
    return { exclude: previous.exclude, readmit: previous.readmit };
  const isExcluded = draft.plan.filters.some(
    (filter) =>
      filter.exclude &&
      is(span, "name") &&
      span.matches.some((match) => match.values.some((value) => filter.values.includes(value))),
  );
  return { exclude: false, readmit: is(before, "also", "with") && isExcluded };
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
    const excluded = new Set(valuesOf(true));
    const kept = valuesOf(false).filter((value) => !excluded.has(value));
    if (valuesOf(false).length > 0 && kept.length === 0) {
      throw new Doubt("ambiguous", `That both asks for and leaves out ${listOf(valuesOf(false))}. Which do you want?`);
    }
    return kept.length > 0
      ? { dimension, values: kept, exclude: false }
      : { dimension, values: valuesOf(true), exclude: true };
  });
}
