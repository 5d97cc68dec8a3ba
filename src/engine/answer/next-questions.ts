import { AskBack } from "../../lib/outcomes.ts";
import { midSentence } from "../../lib/text/english.ts";
import { lengthOf } from "../calendar/days.ts";
import type { ClientContext } from "../plan/client-context.ts";
import type { Plan } from "../plan/plan.ts";
import type { Query } from "../plan/query.ts";
import { resolvePlan } from "../plan/resolve.ts";

/** Up to three likely follow-ups. Each is tried as a Plan first, so that none leads to "cannot". */
export function nextQuestions(plan: Plan, query: Query, context: ClientContext): string[] {
  const works = ([, edit]: [string, Partial<Plan>]): boolean => {
    try {
      return Boolean(resolvePlan({ ...plan, ...edit }, context));
    } catch (error) {
      if (error instanceof AskBack) return false;
      throw error;
    }
  };
  const { contract, catalogue } = context;
  const measures = query.metrics.flatMap(({ sources }) =>
    [...sources].flatMap(([measure, some]) => some.map((source) => source.measures.get(measure))),
  );
  const isPlainFigure =
    !plan.order &&
    !plan.share &&
    !plan.averagePer &&
    plan.thresholds.length === 0 &&
    !measures.some((measure) => measure?.kind === "single_row");
  if (!isPlainFigure || plan.grain) return [];
  const taken = [...plan.dimensions, ...plan.filters.map((filter) => filter.dimension)];
  const split = [...contract.dimensions.values()]
    .filter(({ name }) => !taken.includes(name) && catalogue.valuesOf(name).length > 1)
    .map(({ name, label }): [string, Partial<Plan>] => [`by ${midSentence(label)}`, { dimensions: [name] }])
    .find(works);
  const days = query.period ? lengthOf(query.period) : 0;
  const grain = days > 125 ? "month" : days > 21 ? "week" : "day";
  const others: [string, Partial<Plan>][] = plan.comparison
    ? []
    : [["vs previous period", { comparison: { kind: "previous" } }]];
  if (days > 1 && !plan.comparison) others.unshift([`by ${grain}`, { grain }]);
  return [...(split ? [split] : []), ...others.filter(works)].map(([words]) => words);
}
