import { type Comparison, likeForLike, resolveBaseline } from "../../../calendar/comparison.ts";
import { add, lengthOf, overlaps, UNITS, type Unit } from "../../../calendar/days.ts";
import { type Dates, fixedPeriod, type Period, type Point, resolvePeriod } from "../../../calendar/period.ts";
import { ago } from "../../../calendar/point-phrases.ts";
import { is, type Span, type SpanOf } from "../../lexicon/spans.ts";
import { anchorTogether, anchorToThread } from "./anchor-dates.ts";
import { checkDayOrYear, checkLikeForLike, checkStandsAlone } from "./doubtful-dates.ts";
import { cannotFollow, Doubt, type Draft, gapAt } from "./sentence.ts";

type PeriodSpan = SpanOf<"period">;

const isLonger = (a: Unit, b: Unit): boolean => UNITS.indexOf(a) > UNITS.indexOf(b);

/** The period, and what it is compared with. */
export function readDates(draft: Draft): void {
  const { sentence, plan } = draft;
  for (const span of sentence.all("period")) checkDayOrYear(draft, span);
  const distinct = sentence
    .unused("period")
    .filter(
      (span, i, all) => all.findIndex((other) => JSON.stringify(other.period) === JSON.stringify(span.period)) === i,
    );
  const periods = anchorTogether(distinct, draft);
  sentence.use(...sentence.all("period"));
  for (const vague of sentence.unused("vague_period")) {
    if (periods.length === 0 || /^(past|this) /.test(vague.words)) {
      throw new Doubt(
        "ambiguous",
        `Which dates do you mean by "${vague.text}"?`,
        vague.choices,
        gapAt(vague, "period"),
      );
    }
    sentence.use(vague);
  }
  const [first, second] = periods;
  // A named baseline belonged to the old period.
  if (first && plan.comparison?.kind === "period") plan.comparison = null;
  if (first && second) readSeveral(draft, periods);
  else if (first) readOne(draft, first);

  const [relative, another] = sentence.unused("earlier", "over_time");
  if (relative && (second || (another && another.kind === relative.kind))) throw cannotFollow(draft, relative);
  for (const span of sentence.unused("earlier")) readEarlier(draft, span, first !== undefined);
  for (const span of sentence.unused("over_time")) readOverTime(draft, span, first !== undefined);
  checkLikeForLike(draft);
}

function datesOf(draft: Draft, period: Period | null, span: Span): Dates {
  const stated = period ?? draft.contract.defaultPeriod;
  if (stated.kind === "all_time") throw cannotFollow(draft, span);
  return resolvePeriod(stated, draft.calendar);
}

/** Whether the message is about a difference, and it is not a difference between names. */
function comparesDates({ sentence }: Draft): boolean {
  return sentence.has("change") || (sentence.has("compare") && sentence.all("name").length < 2);
}

/** "September to October" and "Monday to Tuesday" can, where "1 to 15 October" and "last weekend" are one stretch. */
function namesTwoPeriods({ from, to }: Period & { kind: "between" }, { words }: Span): boolean {
  if (!to || /\b(start|beginning|end|through|thru|until|till|inclusive)\b/.test(words)) return false;
  return (from.kind !== "date" && to.kind !== "date") || /^(between )?[a-z]+day (to|and) [a-z]+day$/.test(words);
}

function readOne(draft: Draft, span: PeriodSpan): void {
  const { sentence, plan, previous } = draft;
  const period = anchorToThread(span, draft);
  const before = sentence.before(span);
  checkStandsAlone(draft, span);
  const addsPeriod =
    previous !== null &&
    (sentence.wordsNear(span, -1) === "to" || sentence.has("also") || before?.words === "plus") &&
    !sentence.has("metric", "name", "dimension") &&
    !sentence.says(/\b(change|switch)\b/);
  if (previous && is(before, "only")) plan.comparison = null;
  const isBaseline =
    addsPeriod ||
    is(before, "versus") ||
    (is(before, "change", "comparative") &&
      /^(on|from)$/.test(sentence.wordsNear(span, -1)) &&
      period.kind === "ago" &&
      period.count === 1 &&
      (is(before, "comparative") || /^(up|down)/.test(before.words))) ||
    (previous !== null && sentence.has("compare") && !sentence.has("name") && period.kind !== "between");
  if (isBaseline) {
    if (is(before, "versus")) sentence.use(before);
    if (!previous && (period.kind !== "ago" || period.count !== 1)) {
      throw new Doubt("ambiguous", `Which period should I compare with ${span.text}?`, [], {
        start: 0,
        end: 0,
        wants: ["period"],
      });
    }
    compare(draft, previous ? previous.period : { ...(period as Point & { kind: "ago" }), count: 0 }, period, span);
  } else if (
    period.kind === "between" &&
    (comparesDates(draft) || (draft.asksWhy && namesTwoPeriods(period, span))) &&
    !sentence.has("grain", "unit", "trend", "earlier", "over_time", "versus")
  ) {
    // "How did it change from September to October" names two periods, not one long one.
    if (!period.to || !namesTwoPeriods(period, span)) throw cannotFollow(draft, span);
    compare(draft, period.to, period.from, span);
  } else plan.period = period;
}

function readSeveral(draft: Draft, spans: PeriodSpan[]): void {
  const { sentence, plan } = draft;
  const periods = spans.map((span) => span.period);
  const [first, second] = spans as [PeriodSpan, PeriodSpan];
  const links = sentence.between(first, second);
  const versus = links.find((span) => is(span, "versus"));
  const cut = versus ?? links.find((span) => is(span, "and"));
  const names = sentence.all("name");
  // "Google last month vs Meta this month" gives each period a filter of its own.
  if (
    cut &&
    links.some((span) => is(span, "name") && span.start > cut.start) &&
    names.some((span) => span.start < cut.start)
  )
    throw cannotFollow(draft, first, second);
  const listed = spans.slice(1).every((span) => is(sentence.before(span), "and", "or", "comma", "versus"));
  if (spans.length === 2 && (versus || comparesDates(draft) || (listed && sentence.has("comparative")))) {
    sentence.use(versus);
    compare(draft, periods[0] as Period, periods[1] as Period, second);
    return;
  }
  const ranges = periods.map((period) => datesOf(draft, period, first)).sort((a, b) => a.from.localeCompare(b.from));
  const [earliest, latest] = [ranges[0] as Dates, ranges.at(-1) as Dates];
  const consecutive = ranges.slice(1).every((range, i) => range.from === add(ranges[i]?.to ?? "", 1, "day"));
  const oneEach =
    periods.every((period) => period.kind !== "between" && period.kind !== "last") &&
    ranges.every((range) => range.unit === earliest.unit);
  const isFiscal = periods.some((period) => "fiscal" in period && period.fiscal);
  if (listed && consecutive && (sentence.has("total") || (oneEach && earliest.unit !== "half" && !isFiscal))) {
    sentence.use(...spans.map((span) => sentence.before(span)).filter((span) => is(span, "versus")));
    plan.period = fixedPeriod({ from: earliest.from, to: latest.to });
    const isOtherwiseSplit = sentence.has("total", "rank", "grain", "unit", "operator");
    if (!isOtherwiseSplit && earliest.unit !== "half") plan.grain = earliest.unit;
  } else if (listed && spans.length === 2 && !sentence.has("total") && !overlaps(earliest, latest)) {
    compare(draft, periods[0] as Period, periods[1] as Period, second);
  } else {
    const named = spans.map((span) => span.text);
    throw new Doubt(
      "ambiguous",
      `I found more than one period there (${named.join("; ")}). Ask for one range of dates, or for one "vs" another.`,
    );
  }
}

/** The later period is the subject, whichever was said first. */
function compare(draft: Draft, subject: Period | null, other: Period, span: Span): void {
  const { plan } = draft;
  const [mine, theirs] = [datesOf(draft, subject, span), datesOf(draft, other, span)];
  const isCurrent = subject?.kind === "ago" && subject.count === 0;
  plan.period = subject;
  // "October vs last year" means last October, not the whole of last year.
  if (
    other.kind === "ago" &&
    other.count === 1 &&
    other.unit !== "day" &&
    other.unit !== "half" &&
    (isLonger(other.unit, mine.unit) || (isCurrent && other.unit === mine.unit))
  ) {
    plan.comparison = { kind: "earlier", unit: other.unit };
  } else if (mine.from === theirs.from && mine.to === theirs.to && !mine.steppedBack && !theirs.steppedBack) {
    throw new Doubt("ambiguous", "Those are the same dates. What should I compare them with?");
  } else if (differInLength(mine, theirs)) {
    throw new Doubt(
      "ambiguous",
      "Those two periods differ too much in length to compare. Which two like periods do you mean?",
    );
  } else if (theirs.from > mine.from || theirs.steppedBack) {
    plan.period = other;
    draft.isReversed = theirs.from > mine.from;
    plan.comparison = { kind: "period", period: subject ?? draft.contract.defaultPeriod };
  } else plan.comparison = { kind: "period", period: other };
}

function differInLength(a: Dates, b: Dates): boolean {
  const lengths = (end: "to" | "naturalEnd"): number[] =>
    [a, b].map((dates) => lengthOf({ from: dates.from, to: dates[end] }));
  return (["to", "naturalEnd"] as const).every((end) => Math.max(...lengths(end)) > 2.5 * Math.min(...lengths(end)));
}

function readEarlier(draft: Draft, span: SpanOf<"earlier">, periodNamed: boolean): void {
  const { sentence, plan, previous } = draft;
  const { count, unit, isShift } = span;
  const versus = sentence.before(span, "again");
  const compares = is(versus, "versus") || comparesDates(draft);
  sentence.use(span, is(versus, "versus") ? versus : undefined);
  if (!periodNamed && !previous) {
    if (!compares) {
      if (!unit || isShift || span.words.includes("before")) throw cannotFollow(draft, span);
      plan.period = count === 1 ? ago(1, unit) : { kind: "last", count, unit, fiscal: false };
      return;
    }
    if (unit && count > 1) plan.period = { kind: "last", count, unit, fiscal: false };
    else if (unit && unit !== "year") throw whichPeriod(draft, unit);
  }
  const dates = datesOf(draft, plan.period, span);
  const isOwnLength =
    !unit ||
    add(dates.from, count, unit) === add(dates.naturalEnd, 1, "day") ||
    (unit === "day" && add(dates.from, count - 1, unit) === dates.to && dates.unit === "day");
  let comparison: Comparison;
  if (isOwnLength) comparison = { kind: "previous" };
  else if (count === 1 && unit !== "day" && unit !== "half" && (isShift || isLonger(unit, dates.unit)))
    comparison = { kind: "earlier", unit };
  else throw cannotFollow(draft, span);

  if (compares || periodNamed) {
    if (!compares && !is(sentence.before(span), "and")) throw cannotFollow(draft, span);
    plan.comparison = comparison;
    return;
  }
  // "And the month before?" moves the thread's period. Only "same period" keeps an unfinished one short.
  const baseline = resolveBaseline(dates, comparison, draft.calendar);
  plan.period = fixedPeriod(isShift || !isOwnLength ? likeForLike(baseline, dates, dates.to) : baseline);
}

function whichPeriod({ sentence }: Draft, unit: Unit): Doubt {
  const choices = [`this ${unit}`, `last ${unit}`];
  return new Doubt(
    "ambiguous",
    `Which ${unit} should I compare with the one before it?`,
    choices,
    gapAt({ start: sentence.message.length, end: sentence.message.length }, "period"),
  );
}

/** "Month on month" compares one month with the last, and over a longer period is a monthly trend. */
function readOverTime(draft: Draft, span: SpanOf<"over_time">, periodNamed: boolean): void {
  const { sentence, plan, previous } = draft;
  const { unit } = span;
  const before = sentence.before(span);
  sentence.use(span, is(before, "versus") ? before : undefined);
  if (!periodNamed && !previous && unit !== "year") throw whichPeriod(draft, unit);
  const dates = plan.period?.kind === "all_time" ? undefined : datesOf(draft, plan.period, span);
  const spansSeveral = !dates || (dates.unit !== "day" && add(dates.from, 1, unit) <= dates.naturalEnd);
  if (spansSeveral) plan.grain = unit;
  else plan.comparison = { kind: "earlier", unit };
}
