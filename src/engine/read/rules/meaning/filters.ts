import { groupBy, unique } from "../../../../lib/collections.ts";
import { dimensionOf } from "../../../contract/contract.ts";
import type { Filter } from "../../../plan/request.ts";
import { type Element, is } from "../elements.ts";
import { combine, type Named } from "./names.ts";
import type { ParsedQuestion } from "./question.ts";

/** The thread's filters with the message's names. In a follow-up a name replaces the earlier ones of its dimension. */
export function filtersOf(question: ParsedQuestion, names: Named[], inherited: Filter[]): Filter[] {
  checkNamesFit(question, names);
  const byDimension = groupBy(names, ({ dimension }) => dimension);
  const edited = [...byDimension].flatMap(([dimension, group]) =>
    combine(
      edit(
        question,
        inherited.filter((filter) => filter.dimension === dimension),
        group,
      ),
    ),
  );
  return [...inherited.filter(({ dimension }) => !byDimension.has(dimension)), ...edited];
}

function edit(question: ParsedQuestion, old: Filter[], names: Named[]): Filter[] {
  const { doubts } = question;
  const withRole = (role: Named["element"]["role"]): Named[] => names.filter(({ element }) => element.role === role);
  const isIn = (filter: Filter, { values }: Named): boolean => values.every((value) => filter.values.includes(value));
  // After "excluding Meta", "now with Meta" puts it back.
  const back = withRole("keep").filter(
    (name) => name.element.lead === "with" && old.some((filter) => filter.exclude && isIn(filter, name)),
  );
  const [kept, dropped] = [withRole("keep").filter((name) => !back.includes(name)), withRole("drop")];

  let current = old;
  for (const name of [...withRole("readmit"), ...back])
    current = current.map((filter) => ({
      ...filter,
      values: filter.exclude
        ? filter.values.filter((value) => !name.values.includes(value))
        : unique([...filter.values, ...name.values]),
    }));
  // "Forget Bondi" lifts a filter on Bondi, and otherwise leaves Bondi out.
  for (const name of [...withRole("forget"), ...dropped]) {
    const lifts = name.element.role === "forget" || /^(?:remove|ignore)$/.test(name.element.lead);
    const target = current.find(
      (filter) => isIn(filter, name) && (filter.exclude ? name.element.role === "forget" : lifts),
    );
    const isOnlyOne = current.some(
      (filter) => !filter.exclude && isIn(filter, name) && filter.values.length === name.values.length,
    );
    if (target)
      current = current.map((filter) =>
        filter === target
          ? { ...filter, values: filter.values.filter((value) => !name.values.includes(value)) }
          : filter,
      );
    else if (isOnlyOne) current = kept.length > 0 ? [] : [{ ...name, exclude: true }];
    else current = [...current, { ...name, exclude: true }];
  }
  current = current.filter(({ values, pattern }) => values.length > 0 || pattern);
  const [first] = kept;
  if (!first) return current;

  const fresh = current.filter((filter) => !old.includes(filter) && filter.exclude && dropped.length > 0);
  const exclusion = old.find(({ exclude }) => exclude);
  const isAdded =
    question.has("also") || (kept.length === 1 && is(question.before(first.element), "versus", "compare"));
  if (exclusion && !isIn(exclusion, first) && !question.has("only")) {
    if (question.has("correction")) return kept.map((name) => ({ ...name, exclude: true }));
    if (question.has("also")) return [exclusion, ...kept.map((name) => ({ ...name, exclude: true }))];
    // After "excluding Meta", "and Google?" may leave out Google too.
    if (is(question.before(first.element), "and")) doubts.raise();
  }
  if (question.has("correction") && old.some(({ values }) => values.length > 1) && kept.length === 1) doubts.raise();
  return isAdded && !exclusion ? [...current, ...kept] : [...fresh, ...kept];
}

/** Raises a doubt where names stand together in a way that one set of filters cannot say. */
function checkNamesFit(question: ParsedQuestion, names: Named[]): void {
  for (const [i, name] of names.entries()) {
    const earlier = names[i - 1];
    if (!earlier) continue;
    const links = question.between(earlier.element, name.element).filter((link) => !is(link, "courtesy"));
    const isKept = name.element.role === "keep" && name.element.lead !== "rows";
    // "Excluding Google mobile" may leave out both, either, or only where they meet.
    if (earlier.exclude && isKept && links.length === 0 && !name.element.lead) question.doubts.raise();
    // "Meta and Brand Search" are two things, where filters on two dimensions would give what they have in common.
    const isListed =
      links.length > 0 &&
      links.every((link) => is(link, "and", "or", "versus", "metric")) &&
      links.some((link) => !is(link, "metric"));
    if (isKept && !earlier.exclude && earlier.dimension !== name.dimension && isListed) question.doubts.raise();
    if (isKept && earlier.exclude && isListed && !question.has("only")) question.doubts.raise();
    // Two names of one kind must be joined as a list. In "Bondi leads, er, Manly" the second may replace the first.
    const isJoined =
      links.some((link) => is(link, "and", "or", "versus", "also", "comparative")) ||
      (links.length > 0 && links.every((link) => is(link, "break")) && question.has("and", "or", "versus"));
    if (
      isKept &&
      earlier.dimension === name.dimension &&
      !isJoined &&
      !earlier.exclude &&
      !question.has("compare", "share") &&
      earlier.element.lead !== "rows"
    )
      question.doubts.raise();
  }
}

/** The dimensions whose names are to be shown apart, as in "Google vs Meta", and not added up. */
export function sideBySide(
  question: ParsedQuestion,
  names: Named[],
  filters: Filter[],
  isSplitOtherwise: boolean,
): string[] {
  const kept = names.filter(({ element, pattern }) => element.role === "keep" && !pattern);
  return [...groupBy(kept, ({ dimension }) => dimension)].flatMap(([dimension, group]) => {
    const [first, last] = [group[0], group.at(-1)] as [Named, Named];
    const all = filters.find((filter) => filter.dimension === dimension && !filter.exclude)?.values ?? [];
    const isExtended = all.length > unique(group.flatMap(({ values }) => values)).length;
    if (unique(group.map(({ values }) => values.join())).length < 2 && !isExtended) return [];

    const links = [question.before(first.element), ...question.between(first.element, last.element)];
    const versus = links.filter((link): link is Element => is(link, "versus"));
    const either = links.filter((link): link is Element => is(link, "or"));
    question.use(...versus, ...either);
    const isContrasted = versus.length > 0 || (question.has("compare", "comparative", "rank") && !isSplitOtherwise);
    if (isContrasted) {
      question.take("compare");
      // A group of names ("the brand campaigns") would come apart into its members.
      if (group.some(({ values }) => unique(values.map((value) => value.trim().toLowerCase())).length > 1))
        question.doubts.raise();
      return dimension;
    }
    // "On Saturdays and Sundays" is one set of days.
    const isSomeDays = group.length < (dimensionOf(question.context.contract, dimension).fromDate?.values.length ?? 0);
    const isAddedUp =
      question.has("total") || isSomeDays || either.length > 0 || isSplitOtherwise || question.has("share");
    return isAddedUp && !question.has("split") ? [] : dimension;
  });
}
