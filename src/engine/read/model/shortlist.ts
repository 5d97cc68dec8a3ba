import { unique } from "../../../lib/collections.ts";
import { singularOf } from "../../../lib/text/english.ts";
import { wordsOf } from "../../../lib/text/spelling.ts";
import type { Contract, Metric } from "../../contract/contract.ts";
import type { ClientContext } from "../../plan/client-context.ts";
import type { Budget } from "../../warehouse/budget/budget.ts";
import { Vocabulary } from "../lexicon/vocabulary.ts";
import type { Model } from "./provider/model.ts";

const BY_MEANING = 15;
/** Too common to search by. */
const STOP_WORDS = new Set(
  "a an and are at by did do for from how i in is it many me much of on or our the to was we were what".split(" "),
);

const keywordsOf = (text: string): string[] =>
  unique(
    wordsOf(text)
      .filter((word) => !STOP_WORDS.has(word))
      .map(singularOf),
  );
const wordingOf = ({ name, label, aka, description = "" }: Metric): string =>
  [name, label, ...aka, description].join(" ");

/** Those that share words with the text, best first. A rare word counts for more. */
export function byKeywords<T>(items: T[], wording: (item: T) => string, text: string): T[] {
  const wanted = keywordsOf(text);
  const found = items.map((item) => {
    const own = keywordsOf(wording(item));
    return wanted.filter((word) =>
      own.some((other) => other === word || (word.length >= 5 && other.startsWith(word.slice(0, 5)))),
    );
  });
  const weight = new Map(wanted.map((word) => [word, 1 / found.filter((words) => words.includes(word)).length]));
  return items
    .map((item, i) => ({ item, score: (found[i] ?? []).reduce((sum, word) => sum + (weight.get(word) ?? 0), 0) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
}

export function metricsByKeywords(contract: Contract, text: string): Metric[] {
  return byKeywords([...contract.metrics.values()], wordingOf, text);
}

const embedded = new WeakMap<Contract, number[][]>();

/** The second pass, for words that the contract does not use. Empty without an embedding model. */
export async function metricsByMeaning(
  contract: Contract,
  text: string,
  model: Pick<Model, "embed">,
  budget: Budget,
): Promise<Metric[]> {
  if (!model.embed) return [];
  const metrics = [...contract.metrics.values()];
  const known = embedded.get(contract);
  const [asked = [], ...fresh] = await model.embed([text, ...(known ? [] : metrics.map(wordingOf))], budget);
  const vectors = known ?? fresh;
  embedded.set(contract, vectors);
  const likeness = (vector: number[] = []): number =>
    vector.reduce((sum, x, i) => sum + x * (asked[i] ?? 0), 0) / (Math.hypot(...vector) || 1);
  return metrics
    .map((metric, i) => ({ metric, score: likeness(vectors[i]) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, BY_MEANING)
    .map(({ metric }) => metric);
}

/** Real names that share words with the text, best first. */
export function namesByKeywords(
  { contract, catalogue }: ClientContext,
  text: string,
): { dimension: string; value: string }[] {
  const { names } = Vocabulary.of(contract, catalogue);
  const scores = new Map<string[], { dimension: string; score: number }>();
  for (const word of keywordsOf(text)) {
    const matches = [...names.exact(word), ...names.containing([word])];
    for (const { dimension, values } of matches)
      scores.set(values, { dimension, score: (scores.get(values)?.score ?? 0) + 1 / matches.length });
  }
  return [...scores]
    .sort(([, a], [, b]) => b.score - a.score)
    .map(([[value = ""], { dimension }]) => ({ dimension, value }));
}
