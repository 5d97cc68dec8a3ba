import { addTo, groupBy } from "../../../lib/collections.ts";
import { singularOf } from "../../../lib/text/english.ts";
import { joinWords, keyOf, wordsOf } from "../../../lib/text/spelling.ts";
import { type Contract, NOT_SET } from "../../contract/contract.ts";
import type { Catalogue } from "../../warehouse/catalogue/catalogue.ts";
import type { NameMatch } from "./spans.ts";

const COMMON = 500;
const MOST_REMEMBERED = 50;

interface Entry {
  dimension: string;
  values: string[];
  stems: string[];
}

/** "&" and "and" are interchangeable in a name, and so are singular and plural. */
function stemsOf(words: readonly string[]): string[] {
  return words.filter((word) => word !== "and").map((word) => (word.length > 3 ? singularOf(word) : word));
}

/** One client's real dimension values, and the contract's other names for them. */
export class NameIndex {
  private readonly byKey = new Map<string, Entry[]>();
  private readonly byStem = new Map<string, Entry[]>();
  /** Searches for words that thousands of names share, which a message repeats several times over. */
  private readonly common = new Map<string, NameMatch[]>();
  /** The words that names are spelt with. */
  readonly words = new Set<string>();
  /** The most words in any name. */
  longest = 1;

  constructor(contract: Contract, catalogue: Catalogue) {
    for (const dimension of contract.dimensions.values()) {
      const aliases = new Map(Object.entries(dimension.values).map(([value, others]) => [keyOf(value), others]));
      for (const [key, values] of groupBy(dimension.fromDate?.values ?? catalogue.valuesOf(dimension.name), keyOf)) {
        const [value = ""] = values;
        const hasParts = !dimension.fromDate && value !== NOT_SET;
        this.add(value, { dimension: dimension.name, values }, hasParts);
        for (const alias of aliases.get(key) ?? []) this.add(alias, { dimension: dimension.name, values }, false);
      }
    }
  }

  private add(name: string, target: Pick<Entry, "dimension" | "values">, hasParts: boolean): void {
    const words = wordsOf(name);
    if (words.length === 0) return;
    const entry = { ...target, stems: stemsOf(words) };
    this.longest = Math.max(this.longest, words.length);
    for (const word of words) this.words.add(word);
    addTo(this.byKey, joinWords(words), entry);
    if (hasParts) for (const stem of new Set(entry.stems)) addTo(this.byStem, stem, entry);
  }

  exact(key: string): NameMatch[] {
    return distinct(this.byKey.get(key) ?? []).map(({ dimension, values }) => ({ dimension, values, exact: true }));
  }

  /** Names that hold all these words, in this order. One that holds no others counts as exact. */
  containing(words: readonly string[]): NameMatch[] {
    const stems = stemsOf(words);
    const key = stems.join(" ");
    const remembered = this.common.get(key);
    if (remembered) return remembered;
    const rarest = stems.map((stem) => this.byStem.get(stem) ?? []).sort((a, b) => a.length - b.length)[0] ?? [];
    const matches = rarest
      .filter((entry) => holdsInOrder(entry.stems, stems))
      .map(({ dimension, values, stems: all }) => ({ dimension, values, exact: all.length === stems.length }));
    if (rarest.length > COMMON) this.common.set(key, matches);
    if (this.common.size > MOST_REMEMBERED) this.common.clear();
    return matches;
  }
}

function distinct(entries: Entry[]): Entry[] {
  return entries.filter((entry, i) => entries.findIndex((other) => other.values === entry.values) === i);
}

function holdsInOrder(all: string[], some: string[]): boolean {
  return all.reduce((found, word) => (word === some[found] ? found + 1 : found), 0) === some.length;
}
