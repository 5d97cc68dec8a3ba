import { groupBy } from "../../../lib/collections.ts";
import { isEnglishWord } from "../../../lib/text/dictionary.ts";
import { pluralOf, singularOf } from "../../../lib/text/english.ts";
import { editDistance, keyOf, wordsOf } from "../../../lib/text/spelling.ts";
import type { Grain } from "../../calendar/days.ts";
import { MONTHS, WEEKDAYS } from "../../calendar/days.ts";
import { UNIT_WORDS } from "../../calendar/phrase-parts.ts";
import type { Contract } from "../../contract/contract.ts";
import type { Catalogue } from "../../warehouse/catalogue/catalogue.ts";
import { KEYWORDS, PAYING } from "./keywords.ts";
import { NameIndex } from "./names.ts";
import { CHATTER, FUNCTION_WORDS } from "./small-talk.ts";
import type { Meaning } from "./spans.ts";

const phrasesIn = (list: string): string[] => list.split(",").map((phrase) => wordsOf(phrase).join(" "));

export const GLUE = new Set(phrasesIn(FUNCTION_WORDS));

/** By words joined with spaces. Later entries win. */
export const ENGLISH = new Map<string, Meaning>([
  ...[...GLUE, ...phrasesIn(CHATTER)].map((phrase): [string, Meaning] => [phrase, { kind: "filler" }]),
  ...[...UNIT_WORDS].map(([word, unit]): [string, Meaning] => [
    word,
    { kind: "unit", unit: unit as Grain, plural: word !== unit },
  ]),
  ...KEYWORDS.flatMap(([meaning, list]) => phrasesIn(list).map((phrase): [string, Meaning] => [phrase, meaning])),
]);

const DATE_WORDS = [...MONTHS, ...WEEKDAYS, "yesterday", "previous", "financial", "fiscal", "since", "weekend"];

const built = new WeakMap<Catalogue, WeakMap<Contract, Vocabulary>>();

/** Everything that one client's questions can be made of. */
export class Vocabulary {
  /** The contract's metrics and dimensions, by `keyOf`. */
  readonly terms = new Map<string, Meaning>();
  readonly names: NameIndex;
  private readonly spellings: Map<string, string[]>;

  static of(contract: Contract, catalogue: Catalogue): Vocabulary {
    const byContract = built.get(catalogue) ?? new WeakMap<Contract, Vocabulary>();
    const vocabulary = byContract.get(contract) ?? new Vocabulary(contract, catalogue);
    built.set(catalogue, byContract.set(contract, vocabulary));
    return vocabulary;
  }

  private constructor(contract: Contract, catalogue: Catalogue) {
    this.names = new NameIndex(contract, catalogue);
    const phrases = [...contract.metrics.values(), ...contract.dimensions.values()].flatMap(({ name, label, aka }) =>
      [name, label, ...aka].map((phrase) => ({
        name,
        phrase,
        key: keyOf(phrase),
        isMetric: contract.metrics.has(name),
      })),
    );
    // What the contract says comes before any form derived from it.
    for (const { name, key, isMetric } of phrases) {
      this.learn(key, isMetric ? { kind: "metric", name } : { kind: "dimension", name, plural: /^days/.test(key) });
    }
    for (const { name, key, isMetric } of phrases) {
      if (key !== singularOf(key) && isMetric)
        this.learn(singularOf(key), { kind: "metric", name, singular: true }, true);
      else
        this.learn(
          pluralOf(key),
          isMetric ? { kind: "metric", name } : { kind: "dimension", name, plural: true },
          true,
        );
    }
    const paid = PAYING.nouns.map((noun) => this.terms.get(noun)).find((meaning) => meaning?.kind === "metric");
    const [onlyCost, ...otherCosts] = [...contract.costMeasures].filter((name) => contract.metrics.has(name));
    const payment = paid?.name ?? (otherCosts.length === 0 ? onlyCost : undefined);
    for (const phrase of payment ? phrasesIn(PAYING.phrases) : []) {
      this.learn(keyOf(phrase), { kind: "metric", name: payment as string, verb: true });
    }
    // "Billed" is the verb of "billings", and "refunded" of "refunds".
    for (const { name, key, isMetric } of phrases) {
      if (isMetric && key.endsWith("s"))
        this.learn(`${singularOf(key).replace(/(ing|e)$/, "")}ed`, { kind: "metric", name, verb: true }, true);
    }
    // The client's own name and currency change nothing. Another currency would, so that stays unknown.
    const currency =
      wordsOf(new Intl.DisplayNames("en", { type: "currency" }).of(contract.currency) ?? "").at(-1) ?? "";
    for (const key of [contract.name, contract.client, wordsOf(contract.name)[0] ?? ""].map(keyOf)) {
      if (!ENGLISH.has(key)) this.learn(key, { kind: "filler" });
    }
    for (const key of [keyOf(contract.currency), pluralOf(currency), currency]) this.learn(key, { kind: "money" });
    const words = new Set([
      ...phrases.flatMap(({ phrase }) => wordsOf(phrase).flatMap((word) => [word, pluralOf(singularOf(word))])),
      ...this.names.words,
      ...DATE_WORDS,
      ...[...ENGLISH].flatMap(([phrase, meaning]) =>
        meaning.kind !== "filler" && /^\w{5,}$/.test(phrase) ? phrase : [],
      ),
    ]);
    this.spellings = groupBy(
      [...words].filter((word) => word.length >= 5 && !/\d/.test(word)),
      (word) => word.charAt(0),
    );
  }

  private learn(key: string, meaning: Meaning, derived = false): void {
    if (!this.terms.has(key) && !(derived && (GLUE.has(key) || key.length < 3))) this.terms.set(key, meaning);
  }

  /**
   * The one known word that this is a slip for, or the place that it is the adjective of ("Canadian").
   * A short real word is never taken for a slip: "median" is not "media".
   */
  respell(word: string): string | undefined {
    const known = this.spellings.get(word.charAt(0)) ?? [];
    if (word.length < 4 || /\d/.test(word) || known.includes(word)) return undefined;
    const root = /^(.{4,}?)(ian|an|ish|ese)$/.exec(word)?.[1];
    const places = root
      ? known.filter(
          (other) =>
            other.startsWith(root) &&
            /^(a|o|y|e|ia|en)?$/.test(other.slice(root.length)) &&
            this.names.exact(other).length > 0,
        )
      : [];
    if (places.length === 1) return places[0];
    const near = known.filter((other) => Math.abs(other.length - word.length) <= 1 && editDistance(word, other) === 1);
    const [spelling] = near;
    const isClear = spelling && near.every((other) => singularOf(other) === singularOf(spelling));
    const isLongName = word.length >= 8 && this.names.words.has(spelling ?? "");
    // Both "enrolments" and "enrollments" are English.
    const isVariant = word.length >= 8 && word.replaceAll("ll", "l") === spelling?.replaceAll("ll", "l");
    return isClear && (isLongName || isVariant || !isEnglishWord(word)) ? spelling : undefined;
  }
}
