import type { ClientContext } from "../src/engine/plan/client-context.ts";
import type { WrittenClaim } from "../src/engine/read/model/written-claims.ts";
import { elementsIn } from "../src/engine/read/rules/words.ts";
import type { Random } from "../src/lib/random.ts";

/** One part of a reading, with the remarks that the whole reading sets aside. */
export interface Draft {
  elements: WrittenClaim[];
  remarks: string[];
}

/** Every way to make one mistake of a kind. A mistaken element still quotes the words that the right one did. */
type Mistake = (draft: Draft, context: ClientContext, random: Random) => Draft[];

const pick = <T>(items: T[], random: Random): T => items[Math.floor(random() * items.length)];
const otherThan = <T>(value: unknown, items: T[], random: Random): T =>
  pick(
    items.filter((item) => item !== value),
    random,
  );

/** Changes one element of these kinds at a time. */
const changing =
  (kinds: string[], change: (element: WrittenClaim, context: ClientContext, random: Random) => object): Mistake =>
  ({ elements, remarks }, context, random) =>
    elements
      .filter(({ kind }) => kinds.includes(kind))
      .map((old) => ({
        remarks,
        elements: elements.map((one) => (one === old ? { ...one, ...change(one, context, random) } : one)),
      }));

/** A reader that drops an element may say nothing of its words, or may call them a remark. */
const dropping =
  (...kinds: string[]): Mistake =>
  ({ elements, remarks }) =>
    elements
      .filter(({ kind }) => kinds.includes(kind))
      .flatMap((old) =>
        [remarks, [...remarks, ...old.words]].map((aside) => ({
          remarks: aside,
          elements: elements.filter((one) => one !== old),
        })),
      );

const all =
  (...mistakes: Mistake[]): Mistake =>
  (...given) =>
    mistakes.flatMap((mistake) => mistake(...given));

const filterFromRemark: Mistake = ({ elements, remarks }, context) =>
  remarks.flatMap((remark) => {
    // Each word alone, since in the whole remark the grammar may already have passed it over.
    const names = remark.split(/\s+/).flatMap((word) => elementsIn(`for ${word}`, context));
    return names.flatMap((name) => {
      if (name.kind !== "name") return [];
      const [{ dimension, values }] = name.mention.matches;
      const filter = { kind: "filter", dimension, values, exclude: false, pattern: null, words: [name.mention.typed] };
      return { elements: [...elements, filter], remarks: remarks.filter((other) => other !== remark) };
    });
  });

function neighbourOf({ name }: WrittenClaim, { contract }: ClientContext, random: Random): object {
  const own = contract.metrics.get(String(name))?.measures ?? [];
  const others = [...contract.metrics.values()].filter((metric) => metric.name !== name);
  const near = others.filter(({ measures }) => measures.some((measure) => own.includes(measure)));
  return { name: pick(near.length > 0 ? near : others, random).name };
}

const OPPOSITES: Record<string, string> = {
  highest: "lowest",
  lowest: "highest",
  best: "worst",
  worst: "best",
  top: "bottom",
  bottom: "top",
};
const PERIODS = [
  "last month",
  "this month",
  "September",
  "last week",
  "last 30 days",
  "Q3",
  "October 2025",
  "this year",
];
const BASELINES = ["previous period", "a year earlier"];

export const MISTAKES: Record<string, Mistake> = {
  "neighbouring metric": changing(["metric"], neighbourOf),
  "filter from a remark": filterFromRemark,
  "dropped filter": dropping("filter", "without"),
  "dropped grouping": dropping("group"),
  "dropped grain": dropping("grain"),
  "dropped limit": all(
    dropping("having", "rank"),
    changing(["rank"], () => ({ limit: null, place: null })),
  ),
  "dropped share": dropping("share"),
  "dropped comparison": dropping("compare"),
  "include for exclude": changing(["filter"], ({ exclude }) => ({ exclude: !exclude })),
  "reversed order": all(
    changing(["rank", "sort"], ({ direction }) => ({ direction: OPPOSITES[String(direction)] })),
    changing(["having"], ({ operator }) => ({ operator: String(operator).startsWith(">") ? "<" : ">" })),
  ),
  "wrong period": all(
    dropping("period"),
    changing(["period"], ({ dates }, _, random) => ({ dates: otherThan(dates, PERIODS, random) })),
    changing(["compare"], ({ against }, _, random) => ({ against: otherThan(against, BASELINES, random) })),
  ),
  "wrong aggregate": all(
    dropping("reduce", "average", "window"),
    changing(["reduce"], ({ to }, _, random) => ({ to: otherThan(to, ["count", "median", "mean"], random) })),
    changing(["average"], ({ per }, _, random) => ({ per: otherThan(per, ["day", "week", "month"], random) })),
    changing(["window"], ({ over }) => ({ over: over === "running" ? 7 : "running" })),
  ),
};
