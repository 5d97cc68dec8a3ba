import { singularOf } from "../../lib/text/english.ts";
import { wordsOf } from "../../lib/text/spelling.ts";
import type { Contract, Metric, SavedQuestion } from "./contract.ts";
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
    questions: withNoMentionOf([...contract.metrics.values()].filter(isHidden), contract.questions),
    summary: contract.summary.filter((name) => metrics.has(name)),
  };
  restricted.set(contract, view);
  return view;
}

/** Without a hidden metric, words that name it could be read as something else, or be quoted back. */
function withNoMentionOf(hidden: Metric[], questions: SavedQuestion[]): SavedQuestion[] {
  const plain = (text: string): string => ` ${wordsOf(text).map(singularOf).join(" ")} `;
  const names = hidden.flatMap(({ name, label, aka }) => [name, label, ...aka]).map(plain);
  const isSafe = (text: string): boolean => !names.some((name) => plain(text).includes(name));
  return questions
    .map((question) => ({ ...question, aka: question.aka.filter(isSafe), ask: question.ask.filter(isSafe) }))
    .filter(({ label, ask }) => isSafe(label) && ask.length > 0);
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
