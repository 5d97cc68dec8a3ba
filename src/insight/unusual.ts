import type { Column, Content } from "../answer/answer.ts";
import { definitionOf } from "../answer/explain.ts";
import { formatDay, formatNumber } from "../answer/format.ts";
import { add, type Day, daysBetween, earliest, WEEKDAYS, weekdayOf } from "../calendar/days.ts";
import { fixedPeriod, resolvePeriod } from "../calendar/period.ts";
import { unique } from "../collections.ts";
import { isSingleRow } from "../compile/aggregate.ts";
import type { Metric, Source } from "../contract/contract.ts";
import { isAdditive } from "../contract/formula.ts";
import { summaryOf } from "../contract/labels.ts";
import { AskBack } from "../outcomes.ts";
import { DATE, type Plan } from "../plan/plan.ts";
import type { Query } from "../plan/query.ts";
import { resolvePlan } from "../plan/resolve.ts";
import type { Setting } from "../plan/setting.ts";
import { capitalised, listOf, midSentence } from "../text/english.ts";
import type { Analyst } from "./analyst.ts";
import { type Judgement, judgeLast, WEEKS_OF_HISTORY } from "./outliers.ts";

const MOST_METRICS = 4;

interface Judged extends Judgement {
  metric: Metric;
  day: Day;
  value: number;
}

/** A concern's name stays the same for as long as it lasts, so that an alert fires once. */
type Finding = [concern: string, sentence: string];

/** "Anything unusual?": one day of each metric, against the same weekday's history. */
export async function unusual(plan: Plan, analyst: Analyst): Promise<Content> {
  const { setting } = analyst;
  const { contract, catalogue } = setting;
  const day = dayAsked(plan, setting);
  const canJudge = ({ expression, measures }: Metric): boolean =>
    (plan.metrics.length > 0 || isAdditive(expression)) && !measures.some((name) => isSingleRow(contract, name));
  const base = {
    ...plan,
    dimensions: [],
    comparison: null,
    grain: "day" as const,
    period: fixedPeriod({ from: add(day, -(WEEKS_OF_HISTORY + 2) * 7, "day"), to: day }),
  };
  const own = (plan.metrics.length > 0 ? plan.metrics : summaryOf(contract))
    .flatMap((name) => contract.metrics.get(name) ?? [])
    .filter(canJudge)
    .map((metric) => ({ metric, query: analyst.attempt({ ...base, metrics: [metric.name] }) }));
  const usable = own
    .filter((one): one is { metric: Metric; query: Query } => !(one.query instanceof AskBack))
    .slice(0, MOST_METRICS);
  if (usable.length === 0) throw own[0]?.query ?? new AskBack("not_in_contract", "There is no daily figure to judge.");
  const query = resolvePlan({ ...base, metrics: usable.map(({ metric }) => metric.name) }, setting);
  const { rows } = await analyst.run(query);

  const judged: Judged[] = [];
  const findings: Finding[] = [];
  for (const { metric, query: alone } of usable) {
    // A day that a source has not loaded would look like a collapse.
    const last = earliest([day, ...alone.stale.flatMap(({ name }) => catalogue.coverageOf(name)?.lastDay ?? [])]);
    const series = rows.filter((row) => String(row[DATE]) <= last && row[metric.name] !== null);
    const values = series.map((row) => Number(row[metric.name]));
    const isWhole =
      series.at(-1)?.[DATE] === last && daysBetween(String(series[0]?.[DATE]), last) === series.length - 1;
    const judgement = isWhole ? judgeLast(values) : undefined;
    if (judgement) judged.push({ ...judgement, metric, day: last, value: values.at(-1) ?? 0 });
    const sources = unique([...(alone.metrics[0]?.sources.values() ?? [])].flat());
    findings.push(
      ...sources.flatMap((source) =>
        aboutFeed(source, day, alone.stale.includes(source), longestQuiet(values), setting),
      ),
    );
  }
  const odd = judged.flatMap((one): Finding[] =>
    one.side ? [[`${one.metric.label} is unusually ${one.side}`, sentenceOf(one, setting)]] : [],
  );
  const all = new Map([...odd, ...findings]);
  if (judged.length === 0 && all.size === 0)
    throw new AskBack("no_data", "I need four weeks of daily figures to know what is usual.");
  const unjudged = usable
    .filter(({ metric }) => !judged.some((one) => one.metric === metric))
    .map(({ metric }) => metric.label);
  return {
    status: "answered",
    text:
      [...all.values()].join(" ") ||
      `Nothing unusual in ${listOf(judged.map(({ metric, day: on }) => `${midSentence(metric.label)}${on === day ? "" : ` (to ${formatDay(on, contract.locale)})`}`))} on ${formatDay(day, contract.locale)}.`,
    notes: [
      ...(unjudged.length > 0 ? [`${listOf(unjudged)} could not be judged, for want of daily history.`] : []),
      ...query.notes.filter((note) => /settled|behind/.test(note)),
    ],
    period: { from: day, to: day },
    columns: judged.flatMap(({ metric: { name, label, format } }): Column[] => [
      { name, label, format },
      { name: `${name}_usual`, label: `${label}, usually`, format },
    ]),
    rows:
      judged.length > 0
        ? [
            Object.fromEntries(
              judged.flatMap(({ metric, value, usual }) => [
                [metric.name, value],
                [`${metric.name}_usual`, usual],
              ]),
            ),
          ]
        : [],
    basis: [
      `Usual is the median of the same weekday over up to ${WEEKS_OF_HISTORY} weeks (${contract.timezone}).`,
      ...usable.map(({ metric }) => definitionOf(metric, contract)),
    ],
    stale_sources: query.stale.length > 0 ? query.stale.map(({ label }) => label) : undefined,
    concerns: [...all.keys()],
    locale: contract.locale,
    currency: contract.currency,
  };
}

function dayAsked({ period }: Plan, { calendar }: Setting): Day {
  const yesterday = add(calendar.today, -1, "day");
  const dates = period && period.kind !== "all_time" ? resolvePeriod(period, calendar) : undefined;
  if (!period) return yesterday;
  if (dates && dates.from === dates.to && dates.to <= yesterday) return dates.to;
  throw new AskBack("ambiguous", "I judge one finished day at a time. Which day?", ["yesterday"]);
}

function sentenceOf({ metric, day, value, usual, side }: Judged, { contract }: Setting): string {
  const [figure, norm] = [value, usual].map((one) => formatNumber(one, metric.format, contract));
  const weekday = capitalised(WEEKDAYS[weekdayOf(day) - 1] ?? "");
  return `Unusually ${side} ${midSentence(metric.label)} on ${formatDay(day, contract.locale)}: ${figure}, against ${norm} on a usual ${weekday}.`;
}

/** The most days in a row with nothing, before the latest that had something. */
function longestQuiet(values: number[]): number {
  const pattern = values
    .map((value) => (value === 0 ? "0" : " "))
    .join("")
    .replace(/0+$/, "");
  return Math.max(...pattern.split(" ").map((run) => run.length));
}

/** Only `loaded_through` can tell a feed that is late from one that has nothing to bring. */
function aboutFeed(
  source: Source,
  day: Day,
  isBehind: boolean,
  usualQuiet: number,
  { catalogue, contract, calendar }: Setting,
): Finding[] {
  const { label, loadedThrough, ended } = source;
  const [lastRow, lastDay] = [catalogue.lastRowOf(source.name), catalogue.coverageOf(source.name)?.lastDay];
  if (!lastRow || !lastDay || (ended && ended <= calendar.today)) return [];
  const [rowDay, loadedDay] = [lastRow, lastDay].map((one) => formatDay(one, contract.locale));
  if (isBehind && loadedThrough)
    return [[`${label} is late`, `The ${label} feed is late: it has loaded only to ${loadedDay}.`]];
  // A source that is often quiet has to be quiet for longer than it ever was.
  if (daysBetween(lastRow, day) <= usualQuiet + Number(usualQuiet > 0)) return [];
  return loadedThrough
    ? [
        [
          `${label} has stopped`,
          `${label} has loaded to ${loadedDay} and has nothing after ${rowDay}, so it has stopped and is not merely late.`,
        ],
      ]
    : [
        [
          `${label} has gone quiet`,
          `${label} has no rows after ${rowDay}. I cannot tell whether the feed is late or it has stopped.`,
        ],
      ];
}
