import { isEnglishWord } from "../../../lib/text/dictionary.ts";
import { listOf, midSentence, pluralOf } from "../../../lib/text/english.ts";
import { closest, keyOf } from "../../../lib/text/spelling.ts";
import { dimensionOf } from "../../contract/contract.ts";
import { dimensionLabels, metricLabels } from "../../contract/labels.ts";
import type { ClientContext } from "../../plan/client-context.ts";
import { clausesOf } from "./clauses.ts";
import { DATE_KINDS, type Element, type Extent, is } from "./elements.ts";
import { GRAMMAR_WORDS } from "./grammar/grammar.ts";
import { gapAt, Unclear } from "./meaning/question.ts";

const MOST_COMPARED = 2000;

/** Words of the question that neither the contract nor the grammar knows. */
export interface UnknownPhrase extends Extent {
  typed: string;
  /** The word before it, in lower case. */
  lead: string;
  after: Element | undefined;
}

/** The unknown phrases in the clauses that ask. Those in remarks are nobody's gap. */
export function unknownPhrases(elements: Element[], message: string): UnknownPhrase[] {
  const isUnknown = (one: Element | undefined): boolean =>
    is(one, "skipped") &&
    /^[\p{L}\d]/u.test(message.slice(one.start)) &&
    !GRAMMAR_WORDS.has(keyOf(message.slice(one.start, one.end)));
  const clauses = clausesOf(elements, message);
  // Dates alone ask for nothing, so in "CPC, all time" the question is in the unknown word.
  const asking = clauses.some(
    ({ role, elements: own }) => role === "question" && own.some((one) => !is(one, "break", "courtesy", ...DATE_KINDS)),
  )
    ? clauses.filter(({ role }) => role === "question")
    : clauses;
  return asking.flatMap(({ elements: clause }) =>
    clause.flatMap((first, at): UnknownPhrase[] => {
      if (!isUnknown(first) || isUnknown(clause[at - 1])) return [];
      const length = clause.slice(at).findIndex((one) => !isUnknown(one));
      const to = length < 0 ? clause.length : at + length;
      const { start } = first;
      const end = clause[to - 1]?.end ?? start;
      const lead =
        message
          .slice(Math.max(0, start - 20), start)
          .trim()
          .toLowerCase()
          .split(/\s+/)
          .at(-1) ?? "";
      return [{ start, end, typed: message.slice(start, end), lead, after: clause[to] }];
    }),
  );
}

/** Says what the contract lacks, where a phrase's place shows that it was meant as a name or a breakdown. */
export function whatIsMissing(phrase: UnknownPhrase, { contract, catalogue }: ClientContext): Unclear | undefined {
  const { typed, lead, after } = phrase;
  const isIntroduced = /^(?:for|on|in|from|at|excluding|without|except)$/.test(lead);
  const dimension =
    is(after, "rows") && after.lead === "bare" && (isIntroduced || lead === "the") ? after.key.dimension : undefined;
  if (dimension) {
    const noun = midSentence(dimensionOf(contract, dimension).label);
    const values = catalogue.valuesOf(dimension);
    const near = closest(typed, values.slice(0, MOST_COMPARED));
    const offer = near ? `Did you mean ${near}?` : `The ${pluralOf(noun)} are ${listOf(values)}.`;
    return new Unclear(
      "no_such_name",
      `I found no ${noun} called "${typed}" for ${contract.name}. ${offer}`,
      near ? [near] : values.slice(0, 5),
      gapAt(phrase, "name"),
    );
  }
  if (lead === "by" || lead === "per") {
    const labels = dimensionLabels(contract);
    const options = listOf([...labels, "day", "week", "month"], "or", 12);
    return new Unclear(
      "not_in_contract",
      `I cannot split by "${typed}". I can split by ${options}.`,
      labels.slice(0, 4),
      gapAt(phrase, "rows"),
    );
  }
  const looksLikeName = /^\p{Lu}/u.test(typed) || !isEnglishWord(keyOf(typed.split(" ")[0] ?? ""));
  if (!isIntroduced || !looksLikeName) return undefined;
  return new Unclear(
    "no_such_name",
    `I found nothing called "${typed}" for ${contract.name}.`,
    [],
    gapAt(phrase, "name", "period"),
  );
}

export function notAMetric(phrase: UnknownPhrase, { contract }: ClientContext): Unclear {
  const labels = metricLabels(contract);
  const text = `"${phrase.typed}" is not a metric that I know for ${contract.name}. I have ${listOf(labels, "and", 15)}.`;
  return new Unclear("not_in_contract", text, labels.slice(0, 5), gapAt(phrase, "metric"));
}
