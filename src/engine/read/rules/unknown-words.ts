import { listOf, midSentence, pluralOf } from "../../../lib/text/english.ts";
import { closest } from "../../../lib/text/spelling.ts";
import { type Contract, dimensionOf } from "../../contract/contract.ts";
import { dimensionLabels, metricLabels } from "../../contract/labels.ts";
import type { Catalogue } from "../../warehouse/catalogue/catalogue.ts";
import { is, type Span } from "../lexicon/spans.ts";
import { Doubt, gapAt, type Sentence } from "./grammar/sentence.ts";

/** The first word that was not understood, with whatever runs on from it. */
export function unknownPhrase(sentence: Sentence): { run: Span[]; first: Span; last: Span; typed: string } | undefined {
  const [first] = sentence.all("unknown");
  if (!first) return undefined;
  const run: Span[] = [first];
  for (
    let next = sentence.after(first);
    is(next, "unknown", "name", "number") && sentence.touching(run.at(-1), next);
    next = sentence.after(next)
  )
    run.push(next);
  const last = run.at(-1) ?? first;
  return { run, first, last, typed: sentence.message.slice(first.start, last.end) };
}

/** Says what was not understood. Where it stands tells whether it was meant as a name, a breakdown or a metric. */
export function doubtAboutUnknown(
  sentence: Sentence,
  contract: Contract,
  catalogue: Catalogue,
  hasMetric: boolean,
): Doubt | undefined {
  const phrase = unknownPhrase(sentence);
  if (!phrase) return undefined;
  const { run, first, last, typed } = phrase;
  const unknown = sentence.all("unknown");
  const place = { start: first.start, end: last.end };
  const [before, after] = [sentence.before(first), sentence.after(last)];

  if (is(after, "dimension") && sentence.touching(last, after)) {
    const noun = midSentence(dimensionOf(contract, after.name).label);
    const values = catalogue.valuesOf(after.name);
    const guess = closest(typed, values.slice(0, 2000));
    const offer = guess ? `Did you mean ${guess}?` : `The ${pluralOf(noun)} are ${listOf(values)}.`;
    return new Doubt(
      "no_such_name",
      `I found no ${noun} called "${typed}" for ${contract.name}. ${offer}`,
      guess ? [guess] : values.slice(0, 5),
      gapAt(place, "name"),
    );
  }
  if (is(before, "by") && hasMetric) {
    const labels = dimensionLabels(contract);
    return new Doubt(
      "not_in_contract",
      `I cannot split by "${typed}". I can split by ${listOf([...labels, "day", "week", "month"], "or", 12)}.`,
      labels.slice(0, 5),
      gapAt(place, "dimension", "unit"),
    );
  }
  if (!hasMetric) {
    const labels = metricLabels(contract);
    return new Doubt(
      "not_in_contract",
      `"${typed}" is not a metric that I know for ${contract.name}. I have ${listOf(labels, "and", 15)}.`,
      labels.slice(0, 5),
      gapAt(place, "metric"),
    );
  }
  const words = [typed, ...unknown.filter((span) => !run.includes(span)).map((span) => span.text)].map(
    (word) => `"${word}"`,
  );
  const text = `I did not understand ${listOf(words, "or", 4)}, and found no such name or metric for ${contract.name}. It might change the number, so please reword it or leave it out.`;
  return new Doubt(
    "no_such_name",
    text,
    [],
    gapAt(place, "name", "period", is(before, "and", "comma") ? "metric" : "grain"),
  );
}
