import { unique } from "../../../../lib/collections.ts";
import type { AskBack } from "../../../../lib/outcomes.ts";
import { listOf, midSentence } from "../../../../lib/text/english.ts";
import { formatNumber } from "../../../../lib/text/numbers.ts";
import { add, lengthOf } from "../../../calendar/days.ts";
import { formatDay, formatRange, formatWhen } from "../../../calendar/format.ts";
import type { Metric } from "../../../contract/contract.ts";
import type { ClientContext } from "../../../plan/client-context.ts";
import type { Column } from "../../../plan/compile/columns.ts";
import { noteTexts } from "../../../plan/notes.ts";
import { DATE } from "../../../plan/request.ts";
import type { Row } from "../../../warehouse/warehouse.ts";
import type { Content } from "../../answer.ts";
import type { Concern } from "../../concerns.ts";
import { definitionOf } from "../../explain.ts";
import { type Allowance, bandOf } from "../targets.ts";
import type { Pace } from "./pace.ts";

/** The first pace leads. `unknown` says why any other budget has none. */
export function contentOf(
  paces: [Pace, ...Pace[]],
  unknown: AskBack[],
  metric: Metric,
  context: ClientContext,
): Content {
  const { contract } = context;
  const [first] = paces;
  const stale = unique(paces.flatMap(({ query }) => query.stale.map(({ label }) => label)));
  const nameOf = ({ label }: Allowance): string => (label ? `${metric.label} for ${label}` : metric.label);
  return {
    status: "answered",
    text: [
      headlineOf(first, nameOf(first.allowance), metric, context),
      ...paces
        .slice(1)
        .flatMap(({ allowance, side }) =>
          side
            ? [`${nameOf(allowance)} ${allowance.range.to < context.calendar.today ? "was" : "is"} pacing ${side}.`]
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
  const reached = `${percent(used / amount)} of it is reached`;
  const left =
    needed === null
      ? `With what has loaded for later days, at least ${reached} and at most ${shown(amount - used)} is left. I cannot give an amount a day while a feed is behind.`
      : `${reached}, and ${shown(amount - used)} is left, or ${shown(needed)} a day.`;
  const rest = used >= amount ? `The ${noun} is already reached.` : left;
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
