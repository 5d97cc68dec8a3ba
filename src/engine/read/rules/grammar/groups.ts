import { unique } from "../../../../lib/collections.ts";
import { midSentence, pluralOf } from "../../../../lib/text/english.ts";
import { type Grain, lengthOf, UNITS } from "../../../calendar/days.ts";
import { resolvePeriod } from "../../../calendar/period.ts";
import { dimensionOf, metricOf } from "../../../contract/contract.ts";
import { isAdditive } from "../../../contract/formula.ts";
import { DATE, isPinned, keysOf, type Plan } from "../../../plan/plan.ts";
import { is, type Span, type SpanOf } from "../../lexicon/spans.ts";
import { cannotFollow, Doubt, type Draft, gapAt } from "./sentence.ts";

/** Something that the message splits its rows by. */
export interface Group {
  key: string;
  span: Span;
  /** Introduced by "by" or "each", as opposed to being the thing asked about ("which campaign"). */
  isFrame: boolean;
  plural: boolean;
}

/** Dimensions, the time grain, and averages over time. */
export function readGroups(draft: Draft): Group[] {
  const { sentence, plan, previous } = draft;
  const counted = sentence
    .all("count")
    .map((word) => sentence.after(word, "name", "total"))
    .find((span) => is(span, "dimension", "unit"));
  if (counted)
    throw new Doubt(
      "not_understood",
      `I cannot count ${counted.text}, but I can list them if you ask "which ${counted.text} …".`,
    );

  const times = readTimes(draft);
  const dimensions = readDimensions(draft, times.length > 0);
  const names = unique(dimensions.map((group) => group.key));
  if (names.length > 0) {
    const adds = sentence.has("also") || sentence.says(/\bthen by\b/);
    plan.dimensions = unique([...(adds ? plan.dimensions : []), ...names]);
    // After "Meta spend", "by platform" wants every platform.
    plan.filters = plan.filters.filter(
      (filter) =>
        !(names.includes(filter.dimension) && !filter.exclude && filter.values.length === 1 && !sentence.has("name")),
    );
  }
  plan.dimensions = unique([...plan.dimensions, ...draft.sideBySide]);
  if (sentence.has("trend") && times.length === 0 && !plan.grain) plan.grain = grainForTrend(draft);
  if (previous && sentence.has("total") && !sentence.has("share") && dimensions.length + times.length === 0)
    addUp(draft, previous);
  readAverage(draft, times);
  return [
    ...times.filter((group) => plan.grain && is(group.span, "unit", "grain") && group.span.unit === plan.grain),
    ...dimensions,
  ];
}

/** "In total" undoes a breakdown. After a single figure it can only be about more names than the thread remembers. */
function addUp({ sentence, plan }: Draft, previous: Plan): void {
  Object.assign(plan, { dimensions: [], grain: null, order: null, thresholds: [], averagePer: null, share: null });
  if (sentence.has("name") || keysOf(previous).length > 0) return;
  if (sentence.says(/\b(overall|everything|whole account|account wide)\b/)) plan.filters = [];
  const pinned = plan.filters.findLast(({ dimension }) => isPinned(plan, dimension));
  if (pinned && !previous.averagePer && !previous.share && !sentence.has("metric", "period")) {
    throw new Doubt(
      "ambiguous",
      `Do you want the overall figure, or some names added up? For those, say "${pinned.values[0]} and … combined".`,
      ["overall"],
    );
  }
}

function isFramed({ sentence }: Draft, span: Span): boolean {
  const before = sentence.before(span, "name", "all", "split");
  if (is(before, "by")) return true;
  const listed = is(before, "and", "comma") ? sentence.before(before) : undefined;
  return (
    is(listed, "dimension", "unit") && is(sentence.before(listed, "name", "and", "comma", "dimension", "unit"), "by")
  );
}

/** Whether the message picks among things, so that a bare "campaigns" or "days" names its rows. */
function picksRows({ sentence, plan }: Draft): boolean {
  return sentence.has("rank", "which", "comparative", "sort") || plan.thresholds.length > 0;
}

function readTimes(draft: Draft): Group[] {
  const { sentence, plan } = draft;
  const spans = sentence
    .unused("grain", "unit")
    .filter(
      (span) => is(span, "grain") || isFramed(draft, span) || picksRows(draft) || is(sentence.after(span), "split"),
    );
  sentence.use(...spans);
  const units = unique(spans.map((span) => span.unit)).sort((a, b) => UNITS.indexOf(a) - UNITS.indexOf(b));
  if (units.length > (sentence.has("average") ? 2 : 1)) throw cannotFollow(draft, ...spans);
  plan.grain = units.at(-1) ?? plan.grain;
  return spans.map((span) => ({
    key: DATE,
    span,
    isFrame: is(span, "grain") || isFramed(draft, span),
    plural: is(span, "unit") && span.plural,
  }));
}

/** "Total spend across campaigns" and "average CPL across campaigns" are each one figure. */
function isBlended({ sentence }: Draft): boolean {
  return sentence.has("total") || (sentence.has("average") && sentence.says(/\bacross\b/));
}

function readDimensions(draft: Draft, hasTimes: boolean): Group[] {
  const { sentence, labels } = draft;
  const spans = sentence.unused("dimension");
  sentence.use(...spans);
  const free = spans.filter((span) => !labels.has(span));
  const hasOtherRows =
    free.some((span) => !isFramed(draft, span)) ||
    (hasTimes && sentence.all("unit").some((span) => !isFramed(draft, span)));
  return spans
    .filter((span) => {
      if (isFramed(draft, span)) return true;
      if (!labels.has(span)) return namesRows(draft, span);
      const selected =
        is(sentence.before(span, "name", "number", "all"), "which", "rank") ||
        (is(sentence.before(span, "name", "all"), "split") && !isBlended(draft));
      return (
        selected ||
        (span.plural &&
          !hasOtherRows &&
          free.length === 0 &&
          (picksRows(draft) || sentence.has("split")) &&
          !isBlended(draft) &&
          !is(sentence.before(span, "name"), "exclude"))
      );
    })
    .map((span) => ({ key: span.name, span, isFrame: isFramed(draft, span), plural: span.plural }));
}

/** A dimension on its own, as in "campaign spend", "across all platforms" or "the campaign". */
function namesRows(draft: Draft, span: SpanOf<"dimension">): boolean {
  const { sentence, plan, contract } = draft;
  const before = sentence.before(span);
  const selected = is(sentence.before(span, "number", "all", "name"), "which", "rank");
  const meansAll = is(before, "all") || (isBlended(draft) && !sentence.has("share"));
  if (
    !selected &&
    meansAll &&
    !sentence.says(/\b(list|rank|compare)\b/) &&
    !(picksRows(draft) && sentence.all("dimension", "unit").length === 1)
  ) {
    const isNamed = sentence.all("name").some((name) => name.matches.some((match) => match.dimension === span.name));
    if (!isNamed) plan.filters = plan.filters.filter((filter) => filter.dimension !== span.name);
    return false;
  }
  if (
    span.plural ||
    picksRows(draft) ||
    !/^(the|this|that|our|same)$/.test(sentence.wordsNear(span, -1)) ||
    sentence.has("split", "share")
  )
    return true;
  if (plan.filters.some((filter) => filter.dimension === span.name)) return false;
  const noun = midSentence(dimensionOf(contract, span.name).label);
  throw new Doubt(
    "ambiguous",
    `Which ${noun}? Give its name, or ask again with "by ${noun}" for all ${pluralOf(noun)}.`,
    [],
    gapAt({ start: span.start, end: span.start }, "name"),
  );
}

function grainForTrend({ plan, contract, calendar }: Draft): Grain {
  const period = plan.period ?? contract.defaultPeriod;
  if (period.kind === "all_time") return "month";
  const dates = resolvePeriod(period, calendar);
  if (period.kind === "last" && period.count > 2 && period.unit !== "half") return period.unit;
  return lengthOf(dates) <= 45 ? "day" : lengthOf(dates) <= 125 ? "week" : "month";
}

/** "Average CPC" is just CPC. An average of a sum needs to say what it is per. */
function readAverage(draft: Draft, times: Group[]): void {
  const { sentence, plan, contract } = draft;
  const [word] = sentence.unused("average");
  if (!word) {
    if (times.length > 0 && plan.averagePer === plan.grain) plan.averagePer = null;
    return;
  }
  sentence.use(...sentence.all("average"));
  const units = times.flatMap(({ span, isFrame }) => (isFrame && is(span, "grain", "unit") ? [span] : []));
  const [per] = units.toSorted((a, b) => UNITS.indexOf(a.unit) - UNITS.indexOf(b.unit));
  const onlyRatios = plan.metrics.every((name) => !isAdditive(metricOf(contract, name).expression));
  if (onlyRatios && (!per || sentence.wordsNear(per, -1) === "by")) return;
  const byWeekday = [
    ...plan.dimensions,
    ...plan.filters.filter((filter) => filter.dimension === "day_of_week").map((filter) => filter.dimension),
  ].some((name) => dimensionOf(contract, name).fromDate);
  const unit = per?.unit ?? (byWeekday ? "day" : (draft.previous?.grain ?? plan.averagePer));
  if (unit !== "day" && unit !== "week" && unit !== "month") {
    const gap = gapAt({ start: word.end, end: word.end }, "grain", "unit");
    throw new Doubt(
      "ambiguous",
      "An average per what? I can average per day, week or month.",
      ["per day", "per week", "per month"],
      gap,
    );
  }
  plan.averagePer = unit;
  if (plan.grain === unit) plan.grain = draft.previous?.grain === unit ? null : (draft.previous?.grain ?? null);
}
