import { groupBy, unique } from "../../../../lib/collections.ts";
import { dimensionOf } from "../../../contract/contract.ts";
import { type Filter, isPinned } from "../../../plan/plan.ts";
import { is, type Span } from "../../lexicon/spans.ts";
import { combine, type Mention } from "./mentions.ts";
import { Doubt, type Draft } from "./sentence.ts";

/** Puts the message's names into the Plan. In a follow-up a name replaces the earlier ones of its dimension. */
export function applyFilters(draft: Draft, mentions: Mention[]): void {
  const { plan } = draft;
  if (mentions.length === 0) checkBoth(draft);
  const byDimension = groupBy(mentions, (mention) => mention.dimension);
  const untouched = plan.filters.filter((filter) => !byDimension.has(filter.dimension));
  const edited = [...byDimension].flatMap(([dimension, group]) => {
    const old = plan.filters.find((filter) => filter.dimension === dimension);
    const named = group.filter((mention) => !mention.readmit);
    const readmitted = group.filter((mention) => mention.readmit).flatMap((mention) => mention.values);
    const filters = old ? editFilter(draft, readmit(old, readmitted), named) : named;
    const included = filters.filter((filter) => !filter.exclude);
    const added = named.filter((mention) => !mention.exclude);
    const isSwap = draft.sentence.has("swap");
    if (added.length > 0 && !isSwap && unique(included.map((filter) => filter.values.join())).length > 1)
      noteSideBySide(draft, dimension, added);
    return combine(filters);
  });
  plan.filters = [...untouched, ...edited];
}

/** After "Google" and "and Meta?", the thread holds only the second of "both". */
function checkBoth({ plan, previous, sentence }: Draft): void {
  const isOneName =
    previous?.metrics.length === 1 &&
    !previous.comparison &&
    plan.filters.some(({ dimension }) => isPinned(plan, dimension));
  const saysOfWhat = sentence.has("metric") || sentence.all("dimension").some(({ plural }) => plural);
  if (isOneName && !saysOfWhat && sentence.says(/^(\w+ ){0,2}both\b/))
    throw new Doubt("ambiguous", "Both of which? Please name them.");
}

function readmit(filter: Filter, values: string[]): Filter {
  return {
    ...filter,
    values: filter.exclude
      ? filter.values.filter((value) => !values.includes(value))
      : unique([...filter.values, ...values]),
  };
}

/** What a follow-up's names do to the thread's filter on the same dimension. */
function editFilter({ sentence }: Draft, old: Filter, named: Mention[]): Filter[] {
  const [first] = named;
  if (old.values.length === 0 || !first) return old.values.length === 0 ? named : [old];
  const before = sentence.before(first.span, "with", "pronoun");
  const saysAlso =
    is(before, "also") || before?.words === "plus" || is(sentence.after(first.span, "dimension"), "also");
  const isInOld = first.values.every((value) => old.values.includes(value));
  const unclear = (...choices: string[]): Doubt =>
    new Doubt("ambiguous", `Do you mean ${choices.map((choice) => `"${choice}"`).join(" or ")}?`, choices);

  if (old.exclude) {
    if (first.exclude) return [old, ...named];
    if (isInOld || !(saysAlso || is(before, "and"))) return named;
    if (saysAlso) return [old, ...named.map((mention) => ({ ...mention, exclude: true }))];
    throw unclear(`also excluding ${first.span.text}`, `just ${first.span.text}`);
  }
  if (!first.exclude)
    return saysAlso || (named.length === 1 && is(before, "versus", "compare")) ? [old, ...named] : named;
  if (!isInOld && named.length === 1 && is(before, "none"))
    throw unclear(`just ${first.span.text}`, `all but ${first.span.text}`);
  if (!isInOld) return named;
  if (old.values.length > first.values.length) return [old, ...named];
  // "Forget Bondi", after a question about Bondi, lifts the filter and does not reverse it.
  const lifts = sentence.says(/\b(filter|forget|remove|take off|get rid of|drop|ignore)\b/);
  return lifts ? named.slice(1) : named;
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
