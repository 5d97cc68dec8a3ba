import { unique } from "../../../lib/collections.ts";
import { AskBack } from "../../../lib/outcomes.ts";
import { listOf, midSentence } from "../../../lib/text/english.ts";
import { formatNumber } from "../../../lib/text/numbers.ts";
import { add, type Day, earliest, lengthOf, type Range, sameRange, unitAround } from "../../calendar/days.ts";
import { formatDay, formatRange, formatWhen } from "../../calendar/format.ts";
import { fixedPeriod, rangeOf, resolvePeriod } from "../../calendar/period.ts";
import type { Metric } from "../../contract/contract.ts";
import { Clarification } from "../../plan/choices.ts";
import type { ClientContext } from "../../plan/client-context.ts";
import type { Column } from "../../plan/compile/columns.ts";
import { noteTexts } from "../../plan/notes.ts";
import type { Query } from "../../plan/query.ts";
import { type Analysis, type Choice, DATE, figures, stepOf } from "../../plan/request.ts";
import type { Row } from "../../warehouse/warehouse.ts";
import type { Content } from "../answer.ts";
import type { Concern } from "../concerns.ts";
import { definitionOf } from "../explain.ts";
import type { QueryRunner } from "../query-runner.ts";
import type { AnalysisDefinition } from "./analysis.ts";
import { summaryAnalysis } from "./summary.ts";
import { type Allowance, allowancesOf, bandOf, isAskedFor } from "./targets.ts";
import { targetsAhead } from "./targets-ahead.ts";

interface Pace {
  allowance: Allowance;
  query: Query;
  /** The last day that every source has loaded. Nothing after it counts, on either side. */
  through: Day;
  days: Row[];
  spent: number;
  expected: number;
  projected: number;
  /** Null once the last day is in, and while a feed is behind: days that have gone cannot be spent in. */
  needed: number | null;
  /** While a feed is behind, everything that is known so far, the other feeds' later days included. */
  known?: number;
  side?: "over" | "under";
}

/** "Are we on budget?" */
export const pacingAnalysis: AnalysisDefinition = {
  does: "check the pace",
  takes: ["compare"],
  takesGaps: false,
  run: pacing,
};

async function pacing(analysis: Analysis, runner: QueryRunner): Promise<Content> {
  const { contract } = runner.context;
  const candidates = [...contract.metrics.values()].filter(
    ({ name }) => name in contract.targets && (analysis.metrics.length === 0 || analysis.metrics.includes(name)),
  );
  const coming = comingMonth(analysis, runner.context);
  if (coming) return targetsAhead(analysis, candidates, coming, contract);
  const targets = candidates.flatMap(({ name }) => contract.targets[name] ?? []);
  const hasLimit = targets.some(({ min, max }) => (min ?? max) !== undefined);
  const hasAmount = targets.some(({ monthly, flights, by }) => (monthly ?? flights ?? by) !== undefined);
  // "Is CPL on target?" is about a limit, and not an amount to be reached. The summary judges both kinds, over any days.
  if ((hasLimit && !hasAmount) || (analysis.metrics.length > 1 && targets.length > 0))
    return againstTargets(analysis, candidates, runner);
  const days = daysAsked(analysis, runner.context);
  const budgeted = candidates.filter((one) => allowancesOf(one, days, contract).length > 0);
  const metric = budgeted.find(({ name }) => contract.costMeasures.has(name)) ?? budgeted[0];
  if (!metric && hasLimit) return againstTargets(analysis, candidates, runner);
  const all = metric ? allowancesOf(metric, days, contract) : [];
  const allowances = all.filter((one) => isAskedFor(one, analysis));
  if (!metric || allowances.length === 0 || stepOf(analysis, "compare")) {
    const has =
      all.length > 0
        ? ` It has one for ${listOf(unique(all.map(({ label }) => label || "the whole account")))}.`
        : " An account lead can add one under targets.";
    throw new AskBack(
      "not_in_contract",
      stepOf(analysis, "compare")
        ? "I pace one month at a time."
        : `The contract has no budget for that ${analysis.period ? formatWhen(days, contract.locale) : "at present"}.${has}`,
    );
  }

  const offers = budgeted
    .filter((other) => other !== metric)
    .map(
      ({ name, label }): Choice => ({
        label: `${label} pacing`,
        edit: { metrics: [name], filters: [], dimensions: [] },
      }),
    );
  return { ...(await paceAgainst(allowances, metric, runner)).content, offers };
}

/** The answer has a row for each of `paced`: the allowances that have days to count. */
export async function paceAgainst(
  allowances: Allowance[],
  metric: Metric,
  runner: QueryRunner,
): Promise<{ content: Content; paced: Allowance[] }> {
  const { contract } = runner.context;
  const paces: Pace[] = [];
  const unknown: AskBack[] = [];
  for (const allowance of allowances) {
    const pace = await paceOf(metric, allowance, runner);
    if (pace instanceof AskBack) unknown.push(pace);
    else paces.push(pace);
  }
  const [first] = paces;
  if (!first) throw new AskBack("no_data", `I cannot tell the pace yet. ${unknown[0]?.message}`);
  const stale = unique(paces.flatMap(({ query }) => query.stale.map(({ label }) => label)));
  const nameOf = ({ label }: Allowance): string => (label ? `${metric.label} for ${label}` : metric.label);
  const content: Content = {
    status: "answered",
    text: [
      headlineOf(first, nameOf(first.allowance), metric, runner.context),
      ...paces
        .slice(1)
        .flatMap(({ allowance, side }) =>
          side
            ? [
                `${nameOf(allowance)} ${allowance.range.to < runner.context.calendar.today ? "was" : "is"} pacing ${side}.`,
              ]
            : [],
        ),
    ].join(" "),
    notes: unique([
      ...(stale.length > 0
        ? [
            `Because ${listOf(stale)} ${stale.length > 1 ? "are" : "is"} behind, both what was spent and what was expected stop at ${stale.length > 1 ? "the last day that they all have" : "its last day"}.`,
          ]
        : []),
      ...unknown.map(({ message }) => message),
      ...noteTexts(
        paces.flatMap(({ query }) => query.notes),
        contract.locale,
      ),
    ]),
    period: { from: first.allowance.range.from, to: first.through },
    columns: columnsOf(metric, paces.length > 1),
    rows: paces.map((pace) => rowOf(pace, metric, paces.length > 1)),
    chart: chartOf(first, metric),
    basis: [
      ...paces.map(
        ({ allowance, through }) =>
          `${allowance.label || "Budget"}: ${formatRange(allowance.range, contract.locale)}, counted to ${formatDay(through, contract.locale)} (${contract.timezone}).`,
      ),
      `Expected and projected assume an even amount each day. Within ${bandOf(metric, contract) * 100}% is on pace.`,
      definitionOf(metric, contract),
    ],
    stale_sources: stale.length > 0 ? stale : undefined,
    concerns: paces.flatMap(({ allowance, side }): Concern[] =>
      side
        ? [
            {
              code: "off_pace",
              data: { budget: nameOf(allowance), side, dates: formatRange(allowance.range, contract.locale) },
            },
          ]
        : [],
    ),
    locale: contract.locale,
    currency: contract.currency,
  };
  return { content, paced: paces.map(({ allowance }) => allowance) };
}

function againstTargets(analysis: Analysis, targeted: Metric[], runner: QueryRunner): Promise<Content> {
  if (analysis.dimensions.length > 0)
    throw new AskBack(
      "not_in_contract",
      'That target is for the whole account. To pick out rows, give the figure: "which … had … over 50?".',
    );
  return summaryAnalysis.run(
    { ...analysis, metrics: analysis.metrics.length > 0 ? analysis.metrics : targeted.map(({ name }) => name) },
    runner,
  );
}

/** The month asked for, if it has no whole day behind it yet. */
function comingMonth({ period }: Analysis, { calendar }: ClientContext): Range | undefined {
  if (period?.kind !== "named" || period.unit !== "month") return undefined;
  const month = rangeOf(period, calendar, calendar.today);
  return month.from >= calendar.today ? month : undefined;
}

/** Yesterday, for whatever is running now, or else one calendar month. */
function daysAsked({ period }: Analysis, { calendar }: ClientContext): Range {
  const yesterday = add(calendar.today, -1, "day");
  if (!period) return { from: yesterday, to: yesterday };
  const dates = period.kind === "all_time" ? undefined : resolvePeriod(period, calendar);
  const month = dates && unitAround(dates.from, "month", calendar);
  if (dates && month && sameRange(month, { from: dates.from, to: dates.naturalEnd }) && dates.from <= yesterday)
    return { from: month.from, to: dates.to };
  throw new Clarification("ambiguous", "Budgets go by calendar month or by flight. Which month do you mean?", [
    { label: "this month", edit: { period: { kind: "ago", unit: "month", count: 0, fiscal: false } } },
    { label: "last month", edit: { period: { kind: "ago", unit: "month", count: 1, fiscal: false } } },
  ]);
}

async function paceOf(metric: Metric, allowance: Allowance, runner: QueryRunner): Promise<Pace | AskBack> {
  const { contract, catalogue, calendar } = runner.context;
  const { range, amount, filter } = allowance;
  const upTo = (to: Day): Query | AskBack =>
    runner.attempt(
      figures({
        metrics: [metric.name],
        filters: filter ? [filter] : [],
        grain: "day",
        period: fixedPeriod({ from: range.from, to }),
      }),
    );
  const end = earliest([range.to, add(calendar.today, -1, "day")]);
  const query = upTo(end);
  if (query instanceof AskBack) return query;
  const through = earliest([end, ...query.stale.flatMap(({ name }) => catalogue.coverageOf(name)?.lastDay ?? [])]);
  if (through < range.from)
    return new AskBack(
      "no_data",
      `${listOf(query.stale.map(({ label }) => label))} has loaded nothing since ${formatDay(through, contract.locale)}.`,
    );
  const loaded = upTo(through);
  if (loaded instanceof AskBack) return loaded;
  const { rows: days, total } = await runner.run(loaded);
  const spent = Number(total?.[metric.name]);
  const [elapsed, length] = [lengthOf({ from: range.from, to: through }), lengthOf(range)];
  const projected = (spent / elapsed) * length;
  const side =
    Math.abs(projected - amount) <= amount * bandOf(metric, contract)
      ? undefined
      : projected > amount
        ? "over"
        : "under";
  const isBehind = through < end;
  const needed = elapsed < length && !isBehind ? Math.max(0, amount - spent) / (length - elapsed) : null;
  const known = isBehind ? Number((await runner.run(query)).total?.[metric.name]) : undefined;
  return {
    allowance,
    query,
    through,
    days,
    spent,
    expected: (amount * elapsed) / length,
    projected,
    needed,
    known,
    side,
  };
}

function headlineOf(pace: Pace, name: string, metric: Metric, { contract, calendar }: ClientContext): string {
  const { allowance, through, spent, expected, projected, needed, known, side } = pace;
  const { amount, range } = allowance;
  const shown = (value: number): string =>
    formatNumber(metric.format === "number" ? Math.round(value * 10) / 10 : value, metric.format, contract);
  const percent = (share: number): string => formatNumber(share, "change", contract).replace("+", "");
  const noun = metric.better === "higher" ? "target" : "budget";
  const against = `${percent(Math.abs(projected / amount - 1))} ${projected > amount ? "over" : "under"} the ${noun} of ${shown(amount)}`;
  const when = formatWhen(range, contract.locale);
  if (through === range.to) return `${name} came to ${shown(spent)} ${when}, ${against}.`;
  const soFar = `${shown(spent)} to ${formatDay(through, contract.locale)}, against ${shown(expected)} expected`;
  if (range.to < calendar.today)
    return `${name} ${when} is not final, because a feed is behind. It was ${soFar}. With what has loaded for the later days it is at least ${shown(known ?? spent)}, against a ${noun} of ${shown(amount)}.`;
  const band = side
    ? ""
    : `, which is within the ${formatNumber(bandOf(metric, contract) * 100, "number", contract)}% that counts as on pace`;
  const used = known ?? spent;
  const rest =
    used >= amount
      ? `The ${noun} is already reached.`
      : needed === null
        ? `With what has loaded for later days, at least ${percent(used / amount)} of it is reached and at most ${shown(amount - used)} is left. I cannot give an amount a day while a feed is behind.`
        : `${percent(used / amount)} of it is reached, and ${shown(amount - used)} is left, or ${shown(needed)} a day.`;
  return `${name} is ${side ? `pacing ${side}` : "on pace"}: ${soFar}. That projects to ${shown(projected)} by ${formatDay(range.to, contract.locale)}, ${against}${band}. ${rest}`;
}

function columnsOf({ name, label, format }: Metric, isNamed: boolean): Column[] {
  const headings = {
    "": `${label} so far`,
    _expected: "Expected",
    _projected: "Projected",
    _target: "Target",
    _needed_per_day: "Needed a day",
  };
  return [
    ...(isNamed ? [{ name: "budget", label: "Budget", format: "text" } as const] : []),
    ...Object.entries(headings).map(([suffix, heading]) => ({ name: name + suffix, label: heading, format })),
  ];
}

function rowOf({ allowance, spent, expected, projected, needed }: Pace, metric: Metric, isNamed: boolean): Row {
  const cells = [...(isNamed ? [allowance.label || "All"] : []), spent, expected, projected, allowance.amount, needed];
  return Object.fromEntries(columnsOf(metric, isNamed).map(({ name }, i) => [name, cells[i] ?? null]));
}

function chartOf(
  { allowance: { range, amount }, days, through }: Pace,
  { name, label, format }: Metric,
): Content["chart"] {
  let sum = 0;
  const rows = Array.from({ length: lengthOf(range) }, (_, i) => add(range.from, i, "day")).flatMap((date, i) => {
    sum += Number(days.find((row) => row[DATE] === date)?.[name] ?? 0);
    return [
      { date, line: "Actual", figure: date <= through ? sum : null },
      { date, line: "Even pace", figure: (amount * (i + 1)) / lengthOf(range) },
    ];
  });
  const columns: Column[] = [
    { name: DATE, label: "Day", format: "date", grain: "day" },
    { name: "line", label: "", format: "text" },
    { name: "figure", label: `Cumulative ${midSentence(label)}`, format },
  ];
  return { columns, rows };
}
