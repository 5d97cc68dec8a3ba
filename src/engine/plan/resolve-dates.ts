import { AskBack } from "../../lib/outcomes.ts";
import { listOf } from "../../lib/text/english.ts";
import { type Baseline, likeForLike, resolveBaseline } from "../calendar/comparison.ts";
import { add, earliest, lengthOf, overlaps, type Range, spanOf, startsMonth } from "../calendar/days.ts";
import { formatDay, formatRange } from "../calendar/format.ts";
import { type Dates, resolvePeriod } from "../calendar/period.ts";
import type { Source } from "../contract/contract.ts";
import type { ClientContext } from "./client-context.ts";
import { extentOf } from "./coverage.ts";
import type { Filter, Plan } from "./plan.ts";

export interface Asked {
  dates: Dates | null;
  baseline: Baseline | null;
  notes: string[];
}

/** The dates that the Plan asks for, before any source's coverage cuts them. */
export function askedDates(
  plan: Plan,
  allTime: boolean,
  sources: Source[],
  { contract, catalogue, calendar }: ClientContext,
): Asked {
  const period = plan.period ?? contract.defaultPeriod;
  if (allTime || period.kind === "all_time") {
    if (plan.comparison)
      throw new AskBack("ambiguous", "All time has nothing before it to compare with. Which period do you mean?");
    const extent = extentOf(sources, catalogue);
    return { dates: extent ? { ...extent, naturalEnd: extent.to, unit: "day" } : null, baseline: null, notes: [] };
  }
  const dates = resolvePeriod(period, calendar);
  if (dates.openStart) dates.from = earliest([extentOf(sources, catalogue)?.from ?? dates.to, dates.to]);
  if (dates.from > dates.to || dates.from > calendar.today) {
    throw new AskBack(
      "no_data",
      `There is no data for that period yet: it starts on ${formatDay(dates.from, contract.locale)}, and I count whole days up to yesterday.`,
    );
  }
  const baseline = plan.comparison && aligned(resolveBaseline(dates, plan.comparison, calendar), dates, plan);
  if (baseline && baseline.from > dates.from)
    throw new AskBack("ambiguous", "I compare a period with an earlier one. Please name the later one first.");
  const notes = [
    ...(plan.period === null
      ? [`No dates were given, so this is the default period: ${formatRange(dates, contract.locale)}.`]
      : []),
    ...(dates.steppedBack ? [`This ${dates.unit} only began today, so this is the whole of the previous one.`] : []),
    ...(baseline && dates.to < dates.naturalEnd
      ? ["The period is unfinished, so it is compared with the same stretch of the earlier one."]
      : []),
  ];
  return { dates, baseline, notes };
}

/** In a trend each earlier bucket must land on exactly one later bucket. */
function aligned(baseline: Baseline, dates: Dates, { grain }: Plan): Baseline {
  if (!grain) return baseline;
  const isDaily = grain === "day" || grain === "week";
  const days = lengthOf({ from: baseline.from, to: dates.from }) - 1;
  const offset = isDaily || baseline.offset.unit === "day" ? ({ count: days, unit: "day" } as const) : baseline.offset;
  const reach =
    offset.unit === "month" && startsMonth(add(dates.naturalEnd, 1, "day"))
      ? add(add(add(dates.naturalEnd, 1, "day"), -offset.count, "month"), -1, "day")
      : add(dates.naturalEnd, -offset.count, offset.unit);
  if (reach > add(baseline.to, isDaily ? 3 : 0, "day") || reach < add(baseline.to, isDaily ? -3 : 0, "day")) {
    throw new AskBack(
      "ambiguous",
      `Those periods differ in length, so I cannot line them up by ${grain}. Ask for the trend or the comparison.`,
    );
  }
  return { from: baseline.from, to: earliest([baseline.to, reach]), offset };
}

/** The baseline that matches a metric's own days. */
export function baselineFor(asked: Asked, range: Range): Range | null {
  return asked.baseline && asked.dates && likeForLike(asked.baseline, asked.dates, range.to);
}

/** With no dates given, a name that was not running gets its own dates offered. With dates given, it gets a note. */
export function checkNamesRan(
  filters: Filter[],
  period: Range,
  isDefault: boolean,
  { contract, catalogue }: ClientContext,
): string[] {
  return filters.flatMap(({ dimension, values, exclude }) => {
    const runs = exclude
      ? []
      : values.map((value) => ({
          value,
          run: spanOf(catalogue.sightingsOf(dimension, value).flatMap((entry) => entry.range ?? [])),
        }));
    const idle = runs.flatMap(({ value, run }) => (run && !overlaps(run, period) ? [{ value, run }] : []));
    const run = spanOf(idle.map((entry) => entry.run));
    if (!run) return [];
    const dates = `${formatDay(run.from, contract.locale)} to ${formatDay(run.to, contract.locale)}`;
    const text = `There are no rows for ${listOf(idle.map((entry) => entry.value))} in ${formatRange(period, contract.locale)}, only from ${dates}.`;
    if (isDefault && idle.length === values.length)
      throw new AskBack("no_data", `${text} Do you want those dates?`, [`${run.from} to ${run.to}`]);
    return [text];
  });
}
