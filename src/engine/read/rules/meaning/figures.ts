import { unique } from "../../../../lib/collections.ts";
import type { Grain } from "../../../calendar/days.ts";
import { dimensionOf, metricOf } from "../../../contract/contract.ts";
import { isAdditive } from "../../../contract/formula.ts";
import {
  type Analysis,
  DATE,
  type Filter,
  figures,
  inOrder,
  keysOf,
  type Step,
  type StepOf,
  stepOf,
  stepsOf,
} from "../../../plan/request.ts";
import { is } from "../elements.ts";
import { datesLeftOut, type When } from "./dates.ts";
import { filtersOf, sideBySide } from "./filters.ts";
import { limitsOf, rises } from "./limits.ts";
import { namesOf } from "./names.ts";
import { gapAt, type Question, Unclear } from "./question.ts";
import { orderingOf } from "./ranking.ts";
import { dimensionForWhere, type Group, grainForTrend, groupsOf, unitsIn } from "./rows.ts";
import { shareOf } from "./share.ts";

const isPinned = (filters: Filter[], name: string): boolean =>
  filters.some(({ dimension, values, exclude }) => dimension === name && !exclude && values.length === 1);

export interface Figures {
  /** With every step but the comparison. */
  analysis: Analysis;
  /** Whether it needs an earlier period, even if none was named. */
  isComparing: boolean;
  /** Dimensions whose names stand side by side. */
  contrasted: string[];
}

/** What a question selects, and the steps that it takes. `namedBy` are the metrics that decide between names. */
export function figuresOf(question: Question, metrics: string[], when: When, namedBy: string[]): Figures {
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
  const where =
    question.asks("where") &&
    question.context.contract.costMeasures.has(metrics[0] ?? "") &&
    !question.has("analysis", "target") &&
    dimensions.length + groups.length === 0;
  if (where)
    dimensions.push(
      ...[
        dimensionForWhere(question, metrics[0] ?? "", dimensions.concat(filters.map(({ dimension }) => dimension))) ??
          [],
      ].flat(),
    );

  const selection = { metrics, dimensions, filters, period: when.period };
  const { grain, steps: overTime } = bucketsOf(question, { ...selection, grain: when.grain ?? null }, groups, addsUp);
  const keys = keysOf({ dimensions, grain });

  const limits = limitsOf(question, metrics);
  const changes = changesOf(question, metrics, groups, contrasted, keys);
  const isComparing =
    when.against.length > 0 || [...limits, ...changes].some(({ of }) => of === "change" || of === "relative_change");
  const hasOneRow = keys.every((key) => isPinned(filters, key));
  const ordering =
    addsUp || (hasOneRow && !question.has("rank", "sort"))
      ? undefined
      : orderingOf(question, { metrics, keys, groups, contrasted }, isComparing);
  // In "did any campaign beat Brand Search?" the name is a yardstick. As a filter it would win a race of one.
  if (ordering && hasOneRow) doubts.raise();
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
function afterTotal(question: Question, filters: Filter[]): Filter[] {
  const { previous } = question;
  if (!previous || question.has("name") || keysOf(previous).length > 0 || previous.steps.length > 0) return filters;
  if (question.all("total").some((total) => /overall|whole/i.test(question.textOf(total)))) return [];
  if (filters.length > 0 && !question.has("period")) question.doubts.raise();
  return question.has("period", "metric") ? filters : [];
}

/** The thread's breakdown, where the message does not replace it. */
function keptDimensions(
  question: Question,
  named: string[],
  widened: string[],
  addsUp: boolean,
  part: Filter[],
  groups: Group[],
): string[] {
  const earlier = question.previous?.dimensions ?? [];
  const isInstead = question.all("again").some((again) => /instead/i.test(question.textOf(again)));
  const isReplaced =
    named.length > 0 || (groups.length > 0 && (isInstead || groups.some(({ isSubject }) => isSubject)));
  if (addsUp || (isReplaced && !question.has("also"))) return [];
  const removed = question
    .all("rows")
    .filter(({ lead }) => lead === "without")
    .map(({ key }) => key.dimension);
  return earlier.filter(
    (name) => !(widened.includes(name) && removed.includes(name)) && !(question.has("share") && isPinned(part, name)),
  );
}

/** The size of a trend's buckets, and any average or window over time. */
function bucketsOf(
  question: Question,
  {
    metrics,
    dimensions,
    filters,
    period,
    grain: implied,
  }: Pick<Analysis, "metrics" | "dimensions" | "filters" | "period" | "grain">,
  groups: Group[],
  addsUp: boolean,
): { grain: Grain | null; steps: Step[] } {
  const { previous, context, doubts } = question;
  const units = unitsIn(groups);
  const isReplaced =
    addsUp ||
    (groups.length > 0 &&
      units.length === 0 &&
      (groups.some(({ isSubject }) => isSubject) ||
        question.all("again").some((again) => /instead/i.test(question.textOf(again)))));
  const inherited = isReplaced ? null : (previous?.grain ?? null);
  const isTrend =
    question.take("trend").length > 0 ||
    (question.all("chart").some(({ chart }) => chart === "line" || chart === "any") &&
      dimensions.length === 0 &&
      !question.has("versus", "share"));
  const stated = units.at(-1) ?? implied ?? inherited;
  const grain = stated ?? (isTrend ? grainForTrend(period, question) : null);

  const [window] = question.take("window");
  const [average] = question.take("average");
  const over = window?.over ?? (previous && !addsUp ? stepOf(previous, "window")?.over : undefined);
  if (over) return { grain: grain ?? "day", steps: [{ kind: "window", over }] };

  const earlier = previous && !addsUp ? stepOf(previous, "average") : undefined;
  if (units.length > (average ? 2 : 1)) doubts.raise();
  if (!average) return { grain, steps: earlier && !units.includes(earlier.per) ? [earlier] : [] };

  // "Average CPC" is just CPC. An average of a sum needs to say what it is per.
  const frames = groups.filter(({ isSubject, unit }) => unit && !isSubject);
  const [per] = unitsIn(frames);
  const isAllRatios = metrics.every((name) => !isAdditive(metricOf(context.contract, name).expression));
  if (isAllRatios && (!per || frames[0]?.element?.lead === "by")) return { grain, steps: [] };
  const isByWeekday = [...dimensions, ...filters.map(({ dimension }) => dimension)].some(
    (name) => dimensionOf(context.contract, name).fromDate,
  );
  if (!per && !isByWeekday && groups.some(({ element }) => element?.lead === "each")) return { grain, steps: [] };
  const unit = per ?? (isByWeekday ? "day" : (previous?.grain ?? earlier?.per));
  if (unit !== "day" && unit !== "week" && unit !== "month")
    throw new Unclear(
      "ambiguous",
      "An average per what? I can average per day, week or month.",
      ["per day", "per week", "per month"],
      gapAt({ start: average.end, end: average.end }, "rows"),
    );
  // "Average spend by month" may be each month's daily average.
  if (units.length === 1 && frames[0]?.element?.lead === "by") doubts.raise();
  const remaining = inherited === unit ? null : inherited;
  return { grain: grain === unit ? remaining : grain, steps: [{ kind: "average", per: unit }] };
}

/** "Which campaigns are up?" wants those that rose, and "days in a row that spend rose" each rise on the day before. */
function changesOf(
  question: Question,
  metrics: string[],
  groups: Group[],
  contrasted: string[],
  keys: string[],
): StepOf<"having">[] {
  const subjects = groups.filter(({ isSubject }) => isSubject);
  const picks = (subjects.length > 0 || (question.asks("which") && keys.length > 0)) && contrasted.length === 0;
  const [word] = question.free("change", ...(question.has("versus") ? (["comparative"] as const) : []));
  if (!word || !picks || question.has("rank") || question.all("analysis").some(({ of }) => of === "why")) return [];
  const up = rises(question, word.direction, metrics[0]);
  if (up === undefined || (is(word, "change") && word.isLevel)) return [];
  question.use(word);
  if (metrics.length > 1) question.doubts.raise();
  const isStep = keys.includes(DATE) && !question.has("versus", "overTime");
  return [{ kind: "having", metric: null, operator: up ? ">" : "<", value: 0, of: isStep ? "step" : "change" }];
}

function havingOf(question: Question, stated: StepOf<"having">[], groups: Group[], keys: string[]): StepOf<"having">[] {
  const { previous, doubts } = question;
  const isYesOrNo =
    is(
      question.elements.find((one) => !is(one, "courtesy", "break")),
      "verb",
    ) || question.asks("whether");
  if (stated.length > 0 && keys.length === 0 && !question.has("alert")) {
    // "Did we spend over 30k?" is answered by the figure. "Orders over 250" is about single orders, which no Request sees.
    if (!isYesOrNo || stated.length > 1) doubts.leaveOut(...question.all("limit"));
    return [];
  }
  // "Sales over 500 by store" may be about single sales too, and "campaigns spending over 100 a day" about an average.
  const isAboutRows = previous
    ? groups.every(({ isSubject }) => isSubject)
    : groups.length > 0 && groups.every(({ isSubject }) => isSubject);
  const isEachBucket = groups.length === 1 && groups[0]?.unit && question.has("rank", "streak", "median");
  if (stated.length > 0 && !isAboutRows && !isEachBucket && !question.has("alert") && !isDailyOfDays(groups))
    doubts.raise();

  const earlier = previous && keys.length > 0 ? stepsOf(previous, "having") : [];
  const metricOfStep = (step: StepOf<"having">): string | null | undefined => step.metric ?? previous?.metrics[0];
  // A bare "over 200" after "spend over 100" is on the same metric, and replaces that limit.
  const revised = stated.map((step) =>
    step.metric === null && earlier.length === 1 && step.of === "value"
      ? { ...step, metric: earlier[0]?.metric ?? null }
      : step,
  );
  const kept = earlier.filter(
    (old) => !revised.some((step) => metricOfStep(step) === metricOfStep(old) && step.of === old.of),
  );
  if (
    kept.length > 0 &&
    (stated.length > 0
      ? !question.has("also", "and", "only", "pronoun")
      : groups.length > 0 || (question.has("metric") && !question.has("also")))
  )
    doubts.raise();
  return [...kept, ...revised];
}

/** "Days when daily spend was over 100" names its rows twice. */
const isDailyOfDays = (groups: Group[]): boolean =>
  groups.some(({ isSubject }) => isSubject) && unique(groups.map(({ key, unit }) => unit ?? key)).length === 1;

/** A count, median, mean, streak or sum of the rows. */
function reductionOf(question: Question, analysis: Analysis, groups: Group[]): StepOf<"reduce"> | undefined {
  const { previous, doubts, context } = question;
  const keys = keysOf(analysis);
  const rank = stepOf(analysis, "rank");
  const reduce = (to: StepOf<"reduce">["to"]): StepOf<"reduce"> => ({ kind: "reduce", to });
  if (question.take("streak").length > 0) return reduce("streak");

  const [median] = question.take("median");
  if (median && keys.length === 0)
    throw new Unclear(
      "ambiguous",
      "The median of what? I can give it per day, per week or per row of a breakdown.",
      ["per day", "per week"],
      gapAt({ start: question.message.length, end: question.message.length }, "rows"),
    );
  if (median && keys.length > 1) doubts.raise();
  if (median) return reduce("median");

  const isBareCount =
    question.asks("many") &&
    !question.has("metric") &&
    keys.length > 0 &&
    (question.has("limit") || (previous !== null && !question.has("name", "period")));
  if (isBareCount || groups.some(({ element }) => element?.lead === "count")) return reduce("count");

  const isMean =
    question.has("average") &&
    !stepOf(analysis, "average") &&
    !stepOf(analysis, "window") &&
    analysis.metrics.every((name) => isAdditive(metricOf(context.contract, name).expression));
  // "Average leads per clinic" may be one figure, or one for each clinic.
  if (isMean && analysis.metrics.length > 0) return reduce("mean");

  const [total] = question.all("total");
  const picksSeveral =
    (rank && rank.limit !== 1 && !rank.place && rank.within.length === 0) || (!rank && stepOf(analysis, "having"));
  const isOfBasis = total && is(question.after(total), "metric") && is(question.before(total), "rank", "verb", "rows");
  // "What share came from the top 3?" is one figure. "Share of spend for the top 3" may be one, or three.
  const [[share], [top]] = [question.all("share"), question.all("rank")];
  const isShareOfTop = picksSeveral && share && top && question.precedes(share, top) && !question.has("split");
  const asksOneShare = isShareOfTop && question.all("verb").some((verb) => question.precedes(share, verb));
  if (isShareOfTop && !asksOneShare && !total) doubts.raise();
  if (picksSeveral && ((total && !isOfBasis) || (rank && asksOneShare))) return reduce("together");

  const earlier = previous && stepOf(previous, "reduce");
  if (!earlier || question.asks("which") || question.has("split")) return undefined;
  if (groups.length > 0 && (keys.length > 1 || groups.some(({ unit }) => !unit))) doubts.raise();
  return earlier;
}

/** "Is spend up?" asks for the previous period. "Compare Google and Meta" does not. */
function wantsChange(
  question: Question,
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
