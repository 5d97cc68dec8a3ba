import { present } from "../../../../lib/collections.ts";
import { AskBack } from "../../../../lib/outcomes.ts";
import { capitalised, listOf, midSentence } from "../../../../lib/text/english.ts";
import { formatNumber } from "../../../../lib/text/numbers.ts";
import { daysBetween, lengthOf, WEEKDAYS, weekdayOf } from "../../../calendar/days.ts";
import { formatWhen } from "../../../calendar/format.ts";
import { type Contract, dimensionOf, type Metric, NOT_SET } from "../../../contract/contract.ts";
import { type Formula, isAdditive, namesIn, ratioOf, slopeOf } from "../../../contract/formula.ts";
import { metricLabels } from "../../../contract/labels.ts";
import { Clarification } from "../../../plan/choices.ts";
import { isSingleRow } from "../../../plan/compile/aggregate.ts";
import type { Column } from "../../../plan/compile/columns.ts";
import { previousOf } from "../../../plan/compile/columns.ts";
import type { MetricQuery } from "../../../plan/query.ts";
import { type Analysis, type Choice, isPinned, stepOf, withStep } from "../../../plan/request.ts";
import { resolve } from "../../../plan/resolve.ts";
import type { Row } from "../../../warehouse/warehouse.ts";
import type { Content } from "../../answer.ts";
import { compose } from "../../compose.ts";
import type { QueryRunner } from "../../query-runner.ts";
import type { AnalysisDefinition } from "../analysis.ts";
import { aboutBlackouts, lookBySource } from "../by-source.ts";
import { effectOf, type Part, remainderOf, type Sums, topAndBottom } from "./split.ts";

const OVERLAP = "(overlap)";
const [TOP, BOTTOM] = ["ratio_top", "ratio_bottom"];

type Named = Part & { name: string; row: Row };

/** "Why did it move?": where the change happened, in parts that add up to it. */
export const whyAnalysis: AnalysisDefinition = {
  does: "explain a change",
  takes: ["compare"],
  takesGaps: true,
  run: why,
};

async function why(asked: Analysis, runner: QueryRunner): Promise<Content> {
  const { context } = runner;
  const { contract } = context;
  if (asked.metrics.length !== 1) {
    const named = asked.metrics.flatMap((name) => contract.metrics.get(name) ?? []);
    throw new Clarification(
      "ambiguous",
      "Which metric's change should I split?",
      (named.length > 0 ? named : offeredMetrics(contract))
        .slice(0, 5)
        .map(({ name, label }) => ({ label, edit: { metrics: [name] } })),
    );
  }
  const against = stepOf(asked, "compare")?.against ?? { kind: "previous" };
  const analysis = { ...asked, steps: withStep(asked, { kind: "compare", against }) };
  const dimension = analysis.dimensions.find((name) => !isPinned(analysis, name)) ?? runner.finestSplit(analysis);
  const query = resolve({ ...analysis, dimensions: dimension ? [dimension] : [] }, context);
  const subject = present(query.metrics[0], "metric");
  const { metric } = subject;
  const ratio = ratioIn(metric, contract);
  const sums = ratio ? [sumOf(TOP, ratio.numerator, subject), sumOf(BOTTOM, ratio.denominator, subject)] : [];
  const result = await runner.run({ ...query, metrics: [subject, ...sums] });
  const total = present(dimension ? result.total : result.rows[0], "total");
  const overall = compose({ ...query, dimensions: [] }, { ...result, rows: [total] }, context);
  const [before, now] = [total[previousOf(metric.name)], total[metric.name]];
  if (typeof before !== "number" || typeof now !== "number")
    throw new AskBack("no_data", `There is no change to split. ${overall.text}`);

  const pair = (row: Row, name: string): [number, number] => [Number(row[previousOf(name)]), Number(row[name])];
  const sumsIn = (row: Row): Sums =>
    ratio ? { top: pair(row, TOP), bottom: pair(row, BOTTOM) } : { top: pair(row, metric.name) };
  const [whole, slope] = [sumsIn(total), ratio ? slopeOf(metric.expression) : 1];
  const rows = dimension ? result.rows : [];
  const named = (name: string, part: Sums, row: Row): Named => {
    const { effect, mix, rate, life } = effectOf(part, whole);
    return { name, row, life, effect: effect * slope, mix: mix * slope, rate: rate * slope };
  };
  const parts = rows
    .map((row) => named(String(row[dimension ?? ""]), sumsIn(row), row))
    .sort((a, b) => (b.effect - a.effect) * (now >= before ? 1 : -1));
  const left = remainderOf(whole, rows.map(sumsIn));
  const size = Math.max(...Object.values(whole).flat().map(Math.abs));
  const hasOverlap =
    dimension !== undefined && [...left.top, ...(left.bottom ?? [])].some((figure) => Math.abs(figure) > size * 1e-9);
  const all = hasOverlap ? [...parts, named(OVERLAP, left, {})] : parts;

  const signed = (value: number): string => `${value < 0 ? "−" : "+"}${amountOf(Math.abs(value), metric, contract)}`;
  const sum = (key: "mix" | "rate"): number => all.reduce((all, part) => all + part[key], 0);
  const isLevel = formatNumber(now, metric.format, contract) === formatNumber(before, metric.format, contract);
  const isReal = ({ name }: Named): boolean => !dimension || !dimensionOf(contract, dimension).residual.includes(name);
  const [largest, driver] = isLevel
    ? []
    : [parts[0], parts.find((part) => isReal(part) && part.effect * (now - before) > 0)];
  // A row with nothing in a period may well have been running, so only what it lacked is said.
  const lacked = (life: NonNullable<Part["life"]>): string => {
    const range = present(life === "started" ? subject.baseline : subject.range, "period");
    const names = ratio ? metric.measures : [metric.name];
    const labels = names.map((name) => midSentence(contract.metrics.get(name)?.label ?? name));
    return `no ${listOf(labels, "or")} ${formatWhen(range, contract.locale)}`;
  };
  const shownAs = (name: string): string =>
    analysis.forClient ? ({ [NOT_SET]: "Unattributed", [OVERLAP]: "Counted more than once" }[name] ?? name) : name;
  const lives = (["started", "stopped"] as const).flatMap((life) => {
    const names = parts.filter((part) => part.life === life).map(({ name }) => shownAs(name));
    return names.length > 0 ? [`${listOf(names)} had ${lacked(life)}.`] : [];
  });
  const showsMix = ratio !== undefined && !analysis.forClient;
  const weekdays = againstWhichDay(subject);
  const [days, earlierDays] = [subject.range, subject.baseline].map((range) => (range ? lengthOf(range) : 0));
  const rowOf = ({ effect, mix, rate }: Part, row: Row): Row => ({
    effect,
    ...(showsMix && { mix, rate }),
    [metric.name]: row[metric.name] ?? null,
    [previousOf(metric.name)]: row[previousOf(metric.name)] ?? null,
  });
  const periods = [subject.range, subject.baseline].filter((range) => range !== null && range !== undefined);
  const bySource = analysis.forClient
    ? { blackouts: [], notes: [] }
    : await lookBySource(query, analysis.filters, periods, runner);
  const totalRow = rowOf({ effect: now - before, mix: sum("mix"), rate: sum("rate") }, total);
  return {
    ...overall,
    text: [
      deniedPremise(analysis, metric, isLevel ? 0 : now - before),
      overall.text,
      weekdays,
      largest &&
        !isReal(largest) &&
        `The largest part, ${signed(largest.effect)}, ${analysis.forClient && dimension ? `cannot be traced to one ${midSentence(dimensionOf(contract, dimension).label)}` : `is in ${largest.name}`}.`,
      driver &&
        `The largest ${driver === largest ? "" : "named "}driver was ${driver.name}${driver.life ? `, which had ${lacked(driver.life)}` : ""}: ${signed(driver.effect)}, in a ${Math.abs(driver.effect) > Math.abs(now - before) ? "net " : ""}change of ${signed(now - before)}.`,
      ...aboutBlackouts(bySource.blackouts, contract),
    ]
      .filter(Boolean)
      .join(" "),
    notes: [
      ...(ratio && whole.bottom
        ? [aboutSums([ratio.numerator, ratio.denominator], whole, (effect) => signed(effect * slope), contract)]
        : []),
      ...(showsMix && dimension
        ? [
            `Mix, from volume moving between rows, accounts for ${signed(sum("mix"))}. Rate, from each row's own ${midSentence(metric.label)}, accounts for ${signed(sum("rate"))}.`,
          ]
        : []),
      ...lives,
      ...bySource.notes,
      ...(hasOverlap
        ? [`${shownAs(OVERLAP)} corrects for those who are counted once in the total and in more than one row.`]
        : []),
      ...(!ratio && days !== earlierDays && query.gaps.length === 0
        ? [`The periods differ in length: ${days} days against ${earlierDays}.`]
        : []),
      "This shows where the change happened. The data cannot show what caused it.",
      ...(overall.notes ?? []),
    ],
    columns: columnsOf(metric, dimension, showsMix, contract),
    rows: dimension
      ? all.map((part) => ({ [dimension]: shownAs(part.name), ...rowOf(part, part.row) }))
      : [{ effect: now - before, [metric.name]: now, [previousOf(metric.name)]: before }],
    total: dimension ? totalRow : undefined,
    offers: [
      ...(weekdays ? [againstLastWeek(analysis)] : []),
      ...[...contract.dimensions.values()]
        .filter(
          ({ name, fromDate }) =>
            !fromDate &&
            name !== dimension &&
            !(runner.attempt({ ...analysis, dimensions: [name] }) instanceof AskBack),
        )
        .slice(0, 3)
        .map(({ name, label }) => ({ label: `by ${midSentence(label)}`, edit: { dimensions: [name] } })),
    ],
  };
}

function offeredMetrics(contract: Contract): Metric[] {
  return metricLabels(contract).flatMap(
    (label) => [...contract.metrics.values()].find((one) => one.label === label) ?? [],
  );
}

function againstLastWeek(analysis: Analysis): Choice {
  const steps = withStep(analysis, { kind: "compare", against: { kind: "earlier", unit: "week" } });
  return { label: "vs last week", edit: { steps, premise: undefined } };
}

/** Weekdays differ by nature, so one day against another says which they were. */
function againstWhichDay({ range, baseline }: MetricQuery): string | undefined {
  if (!range || !baseline || lengthOf(range) > 1 || lengthOf(baseline) > 1) return undefined;
  const [day, other] = [range.from, baseline.from].map((one) => capitalised(WEEKDAYS[weekdayOf(one) - 1] ?? ""));
  const gap = daysBetween(baseline.from, range.from) === 1 ? "the day before, " : "";
  return day === other ? undefined : `That compares a ${day} with ${gap}a ${other}.`;
}

/** Undefined for a sum. Anything that is neither has no exact split. */
function ratioIn(metric: Metric, contract: Contract): ReturnType<typeof ratioOf> {
  const ratio = ratioOf(metric.expression);
  const canSplit = ratio ? isAdditive(ratio.numerator) && isAdditive(ratio.denominator) : isAdditive(metric.expression);
  // The parts of a client-facing formula may be internal, and would be given away.
  const isSecret = ratio && contract.external && metric.measures.some((name) => !contract.metrics.has(name));
  if (canSplit && !isSecret && !metric.measures.some((measure) => isSingleRow(contract, measure))) return ratio;
  throw new AskBack(
    "cannot_split",
    `I cannot split a change in ${midSentence(metric.label)} into parts that add up. I can compare the two periods.`,
  );
}

/** One side of a ratio, over exactly the ratio's own days and sources. */
function sumOf(name: string, expression: Formula, subject: MetricQuery): MetricQuery {
  return {
    ...subject,
    metric: { ...subject.metric, name, expression, measures: namesIn(expression), format: "number" },
  };
}

function amountOf(value: number, { format }: Metric, contract: Contract): string {
  return format === "percent"
    ? `${formatNumber(value * 100, "number", contract)} points`
    : formatNumber(value, format, contract);
}

function deniedPremise({ premise }: Analysis, { label, better }: Metric, change: number): string | undefined {
  const improves = better === "higher" ? 1 : better === "lower" ? -1 : undefined;
  const premises: Partial<Record<string, [number | undefined, string]>> = {
    up: [1, "go up"],
    down: [-1, "go down"],
    better: [improves, "improve"],
    worse: [improves && -improves, "get worse"],
  };
  const [sign, verb] = premises[premise ?? ""] ?? [];
  return sign && Math.sign(change) !== sign ? `${label} did not ${verb}.` : undefined;
}

function aboutSums(
  sides: Formula[],
  { top, bottom = [1, 1] }: Sums,
  signed: (effect: number) => string,
  contract: Contract,
): string {
  const effects = topAndBottom(top, bottom);
  const sentences = sides.map((side, i) => {
    const metrics = namesIn(side).map((name) => contract.metrics.get(name));
    const label =
      side.kind === "name"
        ? (metrics[0]?.label ?? side.name)
        : i === 0
          ? "The top of the ratio"
          : "The bottom of the ratio";
    const [from, to] = (i === 0 ? top : bottom).map((value) =>
      formatNumber(value, metrics[0]?.format ?? "number", contract),
    );
    return `${label} went from ${from} to ${to}, which accounts for ${signed(effects[i] ?? 0)}.`;
  });
  return sentences.join(" ");
}

function columnsOf(
  { name, label, format }: Metric,
  dimension: string | undefined,
  isRatio: boolean,
  contract: Contract,
): Column[] {
  const headings = {
    effect: `Effect on ${midSentence(label)}`,
    ...(isRatio && dimension && { mix: "From mix", rate: "From rate" }),
    [name]: label,
    [previousOf(name)]: `${label}, earlier`,
  };
  return [
    ...(dimension ? [{ name: dimension, label: dimensionOf(contract, dimension).label, format: "text" } as const] : []),
    ...Object.entries(headings).map(([key, heading]) => ({ name: key, label: heading, format })),
  ];
}
