import type { Grain } from "../../../calendar/days.ts";
import { dimensionOf, metricOf } from "../../../contract/contract.ts";
import { isAdditive } from "../../../contract/formula.ts";
import { type Analysis, type Step, stepOf } from "../../../plan/request.ts";
import { is } from "../elements.ts";
import { gapAt, type ParsedQuestion, Unclear } from "./question.ts";
import { type Group, grainForTrend, unitsIn } from "./rows.ts";

/** The size of a trend's buckets, and any average or window over time. */
export function bucketsOf(
  question: ParsedQuestion,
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
      (groups.some(({ isSubject }) => isSubject) || question.says("again", /instead/i)));
  const inherited = isReplaced ? null : (previous?.grain ?? null);
  const isTrend =
    question.take("trend").length > 0 ||
    (question.all("chart").some(({ chart }) => chart === "line" || chart === "any") &&
      dimensions.length === 0 &&
      !question.has("versus", "share"));
  const stated = units.at(-1) ?? implied ?? inherited;
  const grain = stated ?? (isTrend ? grainForTrend(period, question) : null);

  const [window, ...otherWindows] = question.take("window");
  const [average] = question.take("average");
  // A rolling figure is an average and a running one a total. No Request says "rolling total" or "running average".
  if (window) doubts.leaveOut(...otherWindows, ...question.all(window.over === "running" ? "average" : "total"));
  const isBesideTotal =
    average && [question.before(average, "and"), question.after(average, "and")].some((one) => is(one, "total"));
  if (((window || average) && question.has("median")) || (isBesideTotal && question.has("and"))) doubts.raise();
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
