import type { Alias, Term } from "../../engine/contract/alias.ts";
import { type Contract, dimensionOf, metricOf } from "../../engine/contract/contract.ts";
import { restoreContract, type SavedContract } from "../../engine/contract/saved.ts";
import type { ClientContext } from "../../engine/plan/client-context.ts";
import type { NameMatch } from "../../engine/read/lexicon/spans.ts";
import { Vocabulary } from "../../engine/read/lexicon/vocabulary.ts";
import { is } from "../../engine/read/rules/elements.ts";
import { elementsIn } from "../../engine/read/rules/words.ts";
import { keyOf } from "../../lib/text/spelling.ts";

/** Where a contract lists the term's other names. */
export function pathOf(term: Term): string[] {
  if ("metric" in term) return ["metrics", term.metric, "aka"];
  return ["dimensions", term.dimension, ...(term.value === undefined ? ["aka"] : ["values", term.value])];
}

/** What the contract calls it today. */
export function nameOf(term: Term, contract: Contract): string {
  if ("metric" in term) return metricOf(contract, term.metric).label;
  return term.value ?? dimensionOf(contract, term.dimension).label;
}

export function namesAt(path: string[], { file }: SavedContract): string[] {
  const found = path.reduce<unknown>((node, key) => Object.getOwnPropertyDescriptor(node ?? {}, key)?.value, file);
  return (found as string[] | undefined) ?? [];
}

/** The contract with the alias added. It throws if that is not a valid contract. */
export function withAlias({ phrase, term }: Alias, saved: SavedContract): Contract {
  const put = (node: object | undefined, [key, ...rest]: string[]): object =>
    key === undefined
      ? [...namesAt(pathOf(term), saved), phrase]
      : { ...node, [key]: put(Object.getOwnPropertyDescriptor(node ?? {}, key)?.value, rest) };
  return restoreContract({ ...saved, file: put(saved.file, pathOf(term)) as SavedContract["file"] });
}

/** The one metric, dimension or value that some words name, such as a lead's correction. */
export function termIn(words: string, context: ClientContext): Term | undefined {
  const { terms, names } = Vocabulary.of(context.contract, context.catalogue);
  const whole = terms.get(keyOf(words));
  if (whole?.kind === "metric") return { metric: whole.name };
  if (whole?.kind === "dimension") return { dimension: whole.name };
  const valuesOf = (matches: NameMatch[]): Term[] =>
    matches.map(({ dimension, values: [value] }) => ({ dimension, value }));
  const exact = valuesOf(names.exact(keyOf(words)));
  const inside = elementsIn(words, context).flatMap((element): Term[] => {
    if (is(element, "metric")) return [{ metric: element.name }];
    if (is(element, "rows")) return element.key.dimension ? [{ dimension: element.key.dimension }] : [];
    return is(element, "name") ? valuesOf(element.mention.matches) : [];
  });
  const found = exact.length > 0 ? exact : inside;
  // In "the Bondi store", the dimension only labels the value.
  const isLabel = (term: Term): boolean =>
    "dimension" in term &&
    term.value === undefined &&
    found.some((other) => "dimension" in other && other.dimension === term.dimension && other.value !== undefined);
  const [only, ...others] = new Map(
    found.filter((term) => !isLabel(term)).map((term) => [JSON.stringify(term), term]),
  ).values();
  return others.length === 0 ? only : undefined;
}

/** A question, with the contract's own name in place of the phrase. */
export function reworded(question: string, { phrase, term }: Alias, contract: Contract): string {
  const at = question.toLowerCase().indexOf(phrase.toLowerCase());
  const name = "value" in term ? `"${nameOf(term, contract)}"` : nameOf(term, contract);
  return at < 0 ? question : question.slice(0, at) + name + question.slice(at + phrase.length);
}
