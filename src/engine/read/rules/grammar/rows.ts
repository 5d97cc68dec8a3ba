import { GRAINS } from "../../../calendar/days.ts";
import type { ElementOf, Mention, RowKey, Sense } from "../elements.ts";
import { list, map, meaning, oneOf, optional, type Parser, seq, span, token } from "../parser.ts";
import { AT_START, type Production, phrase } from "../production.ts";
import { name, nameSenses, PATTERN, patternMention } from "./names.ts";

interface Noun {
  key: RowKey;
  plural: boolean;
  /** What narrows the rows: "Google campaigns", "campaigns containing Static". */
  mentions: Mention[];
}

export const COUNT = token(({ quantity }) =>
  quantity && !quantity.unit && Number.isInteger(quantity.value) && quantity.value > 0 ? quantity.value : undefined,
);

const UNIT: Parser<Noun> = map(
  meaning<[RowKey, boolean]>([
    ...GRAINS.map((unit): [[RowKey, boolean], string] => [[{ unit }, false], unit]),
    ...GRAINS.map((unit): [[RowKey, boolean], string] => [[{ unit }, true], `${unit}s`]),
    [[{ unit: "day" }, false], "date|single day"],
    [[{ unit: "day" }, true], "dates"],
  ]),
  ([key, plural]) => ({ key, plural, mentions: [] }),
);
const DIMENSION: Parser<Noun> = map(
  seq(span("dimension"), optional(PATTERN)),
  ([{ name: dimension, plural }, pattern], site) => ({
    key: { dimension },
    plural,
    mentions: pattern ? [patternMention(dimension, pattern, site)] : [],
  }),
);
const PLAIN = oneOf(UNIT, DIMENSION);
const NOUN: Parser<Noun> = oneOf(
  PLAIN,
  map(seq(name("named"), DIMENSION), ([mention, noun]) => {
    // "Each Invisalign campaign" is every campaign with that word.
    const own = mention.matches.filter(({ dimension }) => dimension === noun.key.dimension);
    const isMember = own.length > 0 && !mention.matches.some((match) => match.exact && !own.includes(match));
    const label = { dimension: noun.key.dimension ?? "", plural: true };
    return { ...noun, mentions: [isMember ? { ...mention, matches: own, label } : mention, ...noun.mentions] };
  }),
);
const NOUNS = list(
  map(seq("?the|by|per", NOUN), ([, noun]) => noun),
  "and|&|,|, and|/|x|then|and then",
);

function rows(nouns: Noun[], lead: ElementOf<"rows">["lead"], limit?: number): Sense[] {
  return nouns.flatMap(({ key, plural, mentions }) => [
    ...nameSenses(mentions, "keep", "rows"),
    { kind: "rows", key, lead, plural, limit },
  ]);
}

const OBJECT = "?it|that|this|them|those|these";
const SPLIT: Sense = { kind: "split" };

export const ROWS: Production[] = [
  phrase(["by|grouped by|group by|according to", NOUNS], ([, nouns]) => rows(nouns, "by")),
  phrase(
    ["per|each|every|for each|for every|of each|on each|in each|from each|at each|within each", NOUNS],
    ([, nouns]) => rows(nouns, "each"),
  ),
  phrase(["across|between|among|amongst", "?the|our", "?different|various", NOUNS], ([, , , nouns]) =>
    rows(nouns, "across"),
  ),
  phrase(["?for|on|in|across|of|from|over", "all|both", "?the|our|of our|of the", DIMENSION], ([, , , noun]) =>
    rows([noun], "all"),
  ),
  phrase(
    ["?on|in|for|from|at", "which|what|any|which of the|which of our|which of those", "?the", optional(COUNT), NOUN],
    ([, , , limit, noun]) => rows([noun], "which", limit),
  ),
  phrase(["?on|in|for", "how many|number of|count of|count", "?of the|of our|the|of those", NOUN], ([, , , noun]) =>
    noun.plural ? rows([noun], "count") : undefined,
  ),
  phrase(["?on|in|for|of", "that|this|those|these", PLAIN], ([, word, noun]) =>
    word === "this" && noun.key.unit ? undefined : rows([noun], "that"),
  ),
  phrase(["?of|for|on|from", "?the|our", optional(COUNT), PLAIN], ([, , limit, noun]) =>
    noun.mentions.length > 0 && !limit ? undefined : rows([noun], "bare", limit),
  ),
  phrase([PLAIN, "?-", "by|to", "?-", PLAIN], ([noun, , , , again]) =>
    JSON.stringify(noun) === JSON.stringify(again) ? rows([noun], "by") : undefined,
  ),
  phrase(["?at|on", "?a|the", PLAIN, "?-", "breakdown|split|level|basis|wise"], ([, , noun]) => rows([noun], "by")),
  phrase(
    [
      "?a|on a",
      meaning([
        ["day", "daily"],
        ["week", "weekly"],
        ["month", "monthly"],
        ["quarter", "quarterly"],
        ["year", "yearly|annually"],
      ]),
      "?basis",
    ],
    ([, unit]) => ({ kind: "rows", key: { unit }, lead: "each", plural: true }),
  ),
  phrase(["in|on", "a|a single|one|any one|any single", UNIT], ([, , noun]) =>
    noun.plural ? undefined : rows([noun], "bare"),
  ),
  phrase(["a", UNIT], ([, noun]) => (noun.plural ? undefined : rows([noun], "each")), [
    "metric",
    "limit",
    "verb",
    "target",
    "name",
    "average",
  ]),
  phrase(
    ["remove|drop|clear|forget|without|no", "?the", DIMENSION, "filter|split|breakdown"],
    ([, , noun]) => rows([noun], "without"),
    AT_START,
  ),

  phrase(["?a|as a|in a", "breakdown|split|table|list", "?of|for"], SPLIT),
  phrase(["split|break|list", OBJECT, "?down|out|up"], ([, object]) => [
    SPLIT,
    ...(object ? [{ kind: "pronoun" as const, isSubject: false }] : []),
  ]),
  phrase(["broken down|broken out|divided|distributed|spread|separately|individually|side by side|each"], SPLIT),
  // "Break spend down by campaign".
  phrase(["down|out|up", "by", NOUNS], ([, , nouns]) => rows(nouns, "by")),
  phrase(["?a", "trend|trends|trending|trended|over time|timeline", "?of|in|for"], { kind: "trend" }),
  phrase(
    [
      `total|totals|in total|overall|combined|together|taken together|altogether|all together|all up|summed|added up|total up|
      added together|add up|pooled|lumped together|in aggregate|collectively|as one|blended|as a whole|as a group|as one group|between them|sum of|total of|grand total`,
    ],
    { kind: "total" },
  ),
];
