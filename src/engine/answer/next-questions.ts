import { AskBack } from "../../lib/outcomes.ts";
import { midSentence } from "../../lib/text/english.ts";
import { type Grain, lengthOf } from "../calendar/days.ts";
import type { Query } from "../plan/query.ts";
import { type Analysis, type Choice, stepOf, withStep } from "../plan/request.ts";
import type { QueryRunner } from "./query-runner.ts";

/** Up to three likely follow-ups to a plain figure. Each is resolved first, so that none leads to "cannot". */
export function nextQuestions(analysis: Analysis, query: Query, runner: QueryRunner): Choice[] {
  const { contract, catalogue } = runner.context;
  const hasSingleRows = query.metrics.some(({ sources }) =>
    [...sources].some(([measure, some]) => some.some((source) => source.measures.get(measure)?.kind === "single_row")),
  );
  if (hasSingleRows || analysis.grain || analysis.steps.some(({ kind }) => kind !== "compare")) return [];
  const works = ({ edit }: Choice): boolean => !(runner.attempt({ ...analysis, ...edit }) instanceof AskBack);
  const taken = [...analysis.dimensions, ...analysis.filters.map((filter) => filter.dimension)];
  const split = [...contract.dimensions.values()]
    .filter(({ name }) => !taken.includes(name) && catalogue.valuesOf(name).length > 1)
    .map(({ name, label }): Choice => ({ label: `by ${midSentence(label)}`, edit: { dimensions: [name] } }))
    .find(works);
  const others = stepOf(analysis, "compare") ? [] : overTime(analysis, query.period ? lengthOf(query.period) : 0);
  return [...(split ? [split] : []), ...others.filter(works)];
}

function overTime(analysis: Analysis, days: number): Choice[] {
  const grain = grainFor(days);
  const steps = withStep(analysis, { kind: "compare", against: { kind: "previous" } });
  return [
    ...(days > 1 ? [{ label: `by ${grain}`, edit: { grain } }] : []),
    { label: "vs previous period", edit: { steps } },
  ];
}

function grainFor(days: number): Grain {
  if (days > 125) return "month";
  return days > 21 ? "week" : "day";
}
