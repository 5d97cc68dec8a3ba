import { unique } from "../../../../lib/collections.ts";
import {
  type Analysis,
  type Filter,
  figures,
  inOrder,
  isPinned,
  keysOf,
  type Step,
  stepOf,
} from "../../../plan/request.ts";
import { is } from "../elements.ts";
import { bucketsOf } from "./buckets.ts";
import { changesOf, havingOf } from "./conditions.ts";
import type { When } from "./dates.ts";
import { datesLeftOut } from "./dates-left-out.ts";
import { filtersOf, sideBySide } from "./filters.ts";
import { limitsOf } from "./limits.ts";
import { namesOf } from "./names.ts";
import type { ParsedQuestion } from "./question.ts";
import { orderingOf } from "./ranking.ts";
import { reductionOf } from "./reduction.ts";
import { dimensionsForWhere, type Group, groupsOf } from "./rows.ts";
import { shareOf } from "./share.ts";

export interface Figures {
  /** With every step but the comparison. */
  analysis: Analysis;
  /** Whether it needs an earlier period, even if none was named. */
  isComparing: boolean;
  /** Dimensions whose names stand side by side. */
  contrasted: string[];
}

/** What a question selects, and the steps that it takes. `namedBy` are the metrics that decide between names. */
export function figuresOf(question: ParsedQuestion, metrics: string[], when: When, namedBy: string[]): Figures {
  const { previous, doubts } = question;
  const names = namesOf(question, namedBy);
  const share = shareOf(question, names);
  const { named: groups, widened } = groupsOf(question, names);
  const named = unique(groups.filter(({ unit }) => !unit).map(({ key }) => key));
  const hasPicked = previous?.steps.some(
    (step) => step.kind === "having" || (step.kind === "rank" && (step.limit ?? 1) > 1),
  );
  const addsUp =
    previous !== null && !hasPicked && question.has("total") && groups.length === 0 && !question.has("share");
  // After one name, "both" and "all of them" are about names that the thread no longer holds.
  if (
    previous?.filters.length &&
    question.has("all") &&
    names.length + widened.length === 0 &&
    !stepOf(previous, "rank")
  )
    doubts.raise();

  // After "Meta spend", "by platform" and "all platforms" want every platform.
  const isLifted = ({ dimension, values, exclude }: Filter): boolean =>
    widened.includes(dimension) ||
    (!exclude &&
      values.length === 1 &&
      (named.includes(dimension) || (question.has("rank") && Boolean(previous?.dimensions.includes(dimension)))));
  const inherited = addsUp
    ? afterTotal(question, share.inherited)
    : share.inherited.filter((filter) => !isLifted(filter));
  const filters = filtersOf(question, share.rest, inherited);
  const isSplitOtherwise =
    named.some((key) => !names.some(({ dimension }) => dimension === key)) ||
    (question.has("rank") && groups.some(({ unit }) => unit));
  const contrasted = sideBySide(question, names, [...filters, ...(share.part ?? [])], isSplitOtherwise);

  const dimensions = unique([
    ...keptDimensions(question, named, widened, addsUp, share.part ?? [], groups),
    ...named,
    ...contrasted,
  ]);
  if (dimensions.length + groups.length === 0) dimensions.push(...dimensionsForWhere(question, metrics[0], filters));

  const selection = { metrics, dimensions, filters, period: when.period };
  const { grain, steps: overTime } = bucketsOf(question, { ...selection, grain: when.grain ?? null }, groups, addsUp);
  const keys = keysOf({ dimensions, grain });

  const limits = limitsOf(question, metrics);
  const changes = changesOf(question, metrics, groups, contrasted, keys);
  const isComparing =
    when.against.length > 0 || [...limits, ...changes].some(({ of }) => of === "change" || of === "relative_change");
  const hasOneRow = keys.every((key) => isPinned({ filters }, key));
  const ordering =
    addsUp || (hasOneRow && !question.has("rank", "sort"))
      ? undefined
      : orderingOf(question, { metrics, keys, groups, contrasted }, isComparing);
  // In "did any campaign beat Brand Search?" the name is a yardstick. As a filter it would win a race of one.
  if (ordering && hasOneRow) doubts.raise();
  // "5 campaigns" with no ranking does not say which five.
  if (!ordering) doubts.leaveOut(...question.all("rows").filter(({ limit }) => limit));
  const having = addsUp ? [] : havingOf(question, [...limits, ...changes], groups, keys);

  const steps: Step[] = [
    ...overTime,
    ...(share.part && !addsUp ? [{ kind: "share" as const, part: share.part }] : []),
    ...having,
    ...(ordering ? [ordering] : []),
  ];
  const without = datesLeftOut(question, when.period);
  const analysis = figures({ ...selection, grain, steps, ...(without.length > 0 && { without }) });
  const reduce = addsUp ? undefined : reductionOf(question, analysis, groups);
  return {
    analysis: { ...analysis, steps: inOrder(reduce ? [...steps, reduce] : steps) },
    isComparing: wantsChange(question, analysis, contrasted, isComparing) || Boolean(ordering?.byChange),
    contrasted,
  };
}

/** "In total" undoes a breakdown. After a single figure it can only be about more names than the thread remembers. */
function afterTotal(question: ParsedQuestion, filters: Filter[]): Filter[] {
  const { previous } = question;
  if (!previous || question.has("name") || keysOf(previous).length > 0 || previous.steps.length > 0) return filters;
  if (question.says("total", /overall|whole/i)) return [];
  if (filters.length > 0 && !question.has("period")) question.doubts.raise();
  return question.has("period", "metric") ? filters : [];
}

/** The thread's breakdown, where the message does not replace it. */
function keptDimensions(
  question: ParsedQuestion,
  named: string[],
  widened: string[],
  addsUp: boolean,
  part: Filter[],
  groups: Group[],
): string[] {
  const earlier = question.previous?.dimensions ?? [];
  const isInstead = question.says("again", /instead/i);
  const isReplaced =
    named.length > 0 || (groups.length > 0 && (isInstead || groups.some(({ isSubject }) => isSubject)));
  if (addsUp || (isReplaced && !question.has("also"))) return [];
  const removed = question
    .all("rows")
    .filter(({ lead }) => lead === "without")
    .map(({ key }) => key.dimension);
  return earlier.filter(
    (name) =>
      !(widened.includes(name) && removed.includes(name)) &&
      !(question.has("share") && isPinned({ filters: part }, name)),
  );
}

/** "Is spend up?" asks for the previous period. "Compare Google and Meta" does not. */
function wantsChange(
  question: ParsedQuestion,
  { grain, dimensions, metrics }: Analysis,
  contrasted: string[],
  isComparing: boolean,
): boolean {
  const changes = question.take("change", "comparative");
  const compares = question.take("compare");
  if (isComparing || grain) return isComparing;
  if (changes.some((one) => is(one, "change") && !one.isLevel) || question.has("versus", "analysis"))
    return changes.length > 0 && (contrasted.length === 0 || changes.some((one) => is(one, "change")));
  // "Is CPL high?" and "more leads" are against something that was not said.
  if (changes.length > 0 && contrasted.length === 0 && question.all("period").length < 2) question.doubts.raise();
  if (compares.length === 0 || dimensions.length > 0 || metrics.length > 1) return false;
  if (question.all("period", "earlier", "overTime").length < (question.previous ? 1 : 2)) question.doubts.raise();
  return true;
}
