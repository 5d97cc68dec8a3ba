import type { Contract, Metric } from "./contract.ts";
import { namesIn, parseFormula } from "./formula.ts";

const restricted = new WeakMap<Contract, Contract>();

/** The contract as people outside the agency may know it. What is not in it cannot be asked for, offered or explained. */
export function forOutsiders(contract: Contract): Contract {
  const known = restricted.get(contract);
  if (known) return known;
  const partsOf = (metric: Metric): Metric[] =>
    (metric.formula ? namesIn(parseFormula(metric.formula)) : []).flatMap((name) =>
      name === metric.name ? [] : (contract.metrics.get(name) ?? []),
    );
  const isHidden = (metric: Metric): boolean =>
    Boolean(metric.internal) || (!metric.public && partsOf(metric).some(isHidden));
  // A public formula over an internal metric keeps its figure, but not the formula, which would give the markup away.
  const shown = [...contract.metrics.values()]
    .filter((metric) => !isHidden(metric))
    .map((metric) => (metric.public ? { ...metric, formula: undefined } : metric));
  const metrics = new Map(shown.map((metric) => [metric.name, metric]));
  const view = {
    ...contract,
    external: true,
    ad_hoc: false,
    metrics,
    summary: contract.summary.filter((name) => metrics.has(name)),
  };
  restricted.set(contract, view);
  return view;
}

/** Everything that outsiders can ask about. An answer keeps this list, to be held back if the list has since shrunk. */
export function openToOutsiders(contract: Contract): string[] {
  const { metrics, dimensions } = forOutsiders(contract);
  return [
    ...[...metrics.values()].flatMap(({ name, formula }) => [
      `metric ${name}`,
      ...(formula ? [`formula ${name}`] : []),
    ]),
    ...[...dimensions.keys()].map((name) => `dimension ${name}`),
  ];
}
