import type { Quantity } from "../../../../lib/text/tokens.ts";
import type { Direction, Operator, Sense } from "../elements.ts";
import {
  ahead,
  HYPHEN,
  map,
  meaning,
  NO_PAUSE,
  oneOf,
  optional,
  PAUSE,
  type Parser,
  seq,
  span,
  token,
} from "../parser.ts";
import { type Production, phrase } from "../production.ts";
import { METRIC } from "./metrics.ts";
import { NAMED, name, nameSenses } from "./names.ts";
import { LONGEST_RANKING } from "./ranking.ts";
import { COUNT } from "./rows.ts";

const NUMBER = token(({ quantity }) => (quantity?.unit === "ordinal" ? undefined : quantity));
const AMOUNT: Parser<Quantity> = oneOf(
  NUMBER,
  map(seq(NUMBER, "percent|per cent"), ([{ value }]) => ({ value, unit: "percent" as const })),
  map(seq(NUMBER, span("currency")), ([{ value }]) => ({ value, unit: "currency" as const })),
);
export const OPERATOR = meaning<Operator>([
  [">", "over|above|more than|greater than|higher than|bigger than|exceeding|exceeded|exceed|in excess of|north of|>"],
  ["<", "under|below|less than|fewer than|lower than|cheaper than|south of|<"],
  [">=", "at least|no less than|no fewer than|at or above|>=|≥"],
  ["<=", "at most|no more than|not more than|at or below|<=|≤"],
  ["=", "exactly|="],
]);
const TRAILING_OPERATOR = meaning<Operator>([
  [">=", "or more|or above|or higher|or over|and above|and over|and up|+"],
  ["<=", "or less|or fewer|or below|or lower|or under|and below|and under"],
]);
const LEAD = "?with|of|by|at|where we had|having";
/** The metric that may follow a limit, with any name before it: "no Google leads". */
const COUNTED = seq(optional(name("named")), METRIC);

type Counted = [Parameters<typeof nameSenses>[0][number] | undefined, { name: string }] | undefined;

function limit(operator: Operator, amount: Quantity | "average", counted?: Counted): Sense[] {
  const [mention, metric] = counted ?? [];
  return [
    ...nameSenses(mention ? [mention] : [], "keep", "limit"),
    { kind: "limit", operator, amount, metric: metric?.name },
  ];
}

const ZERO = { value: 0 };
const CHANGE = meaning<Direction | null>([
  [
    null,
    `change|changed|changes|changing|move|moved|movement|shifted|up or down|down or up|better or worse|higher or lower|
    go up or down|gone up or down|% change|percent change|percentage change|delta|variance`,
  ],
  [
    "highest",
    `up|go up|goes up|went up|gone up|going up|grow|grew|grown|growth|growing|increase|increased|increases|increasing|
    rise|rose|risen|rising|jump|jumped|gain|gained|spike|spiked|climb|climbed`,
  ],
  [
    "lowest",
    `down|go down|goes down|went down|gone down|going down|drop|dropped|drops|dropping|fall|fell|fallen|falling|decrease|
    decreased|decline|declined|dip|dipped`,
  ],
  ["best", "improve|improved|improving|improvement|get better|got better|getting better"],
  ["worst", "worsen|worsened|get worse|got worse|getting worse"],
]);
const IN_A_ROW = "days in a row|consecutive days|straight days|days running|days straight|days on the trot";
const ROLLING = "rolling|moving|trailing";
const DAYS = oneOf(
  map(seq(COUNT, HYPHEN, "day|days|d"), ([count]) => count),
  token(({ text }) => Number(/^(\d{1,3})d$/.exec(text)?.[1]) || undefined),
);

export const ARITHMETIC: Production[] = [
  // Limits.
  phrase([LEAD, OPERATOR, AMOUNT, "?in|of|on", optional(COUNTED)], ([, operator, amount, link, counted]) =>
    link && !counted ? undefined : limit(operator, amount, counted),
  ),
  phrase([LEAD, AMOUNT, TRAILING_OPERATOR, optional(COUNTED)], ([, amount, operator, counted]) =>
    limit(operator, amount, counted),
  ),
  phrase([LEAD, AMOUNT, COUNTED, TRAILING_OPERATOR], ([, amount, counted, operator]) =>
    limit(operator, amount, counted),
  ),
  phrase([LEAD, "between", AMOUNT, "and", AMOUNT, optional(COUNTED)], ([, , low, , high, counted]) => [
    ...limit(">=", { ...low, unit: low.unit ?? high.unit }, counted),
    { kind: "limit", operator: "<=", amount: high, metric: counted?.[1].name },
  ]),
  phrase(
    [
      LEAD,
      "?an|a",
      meaning<Operator>([
        [">", "above|higher than|more than|over"],
        ["<", "below|lower than|less than|under"],
      ]),
      HYPHEN,
      "?the|our",
      "?account|overall|daily|weekly|monthly",
      "average",
    ],
    ([, , operator]) => limit(operator, "average"),
  ),
  phrase(
    ["?with|but", "no|zero|0|without any|without a single|not a single|without a|without an", COUNTED],
    ([, , counted]) => limit("=", ZERO, counted),
  ),
  phrase(
    ["not|arent|isnt|werent|wasnt", METRIC, "?anything"],
    ([, metric]) => (metric.form === "verb" ? limit("=", ZERO, [undefined, metric]) : undefined),
    ["rows", "verb"],
  ),
  phrase(["without", COUNTED], ([, counted]) => limit("=", ZERO, counted), ["rows", "streak"]),
  phrase(
    [
      "didnt|did not|havent|hasnt|dont|did we not",
      "?get|have|had|bring in|generate",
      "?any|a single",
      METRIC,
      "?anything",
    ],
    ([, , , metric]) => limit("=", ZERO, [undefined, metric]),
  ),
  phrase(
    [
      LEAD,
      "?a",
      meaning<Operator>([
        [">", "more|higher"],
        ["<", "less|fewer|lower"],
      ]),
      METRIC,
      "than",
      "?the",
      "average",
    ],
    ([, , operator, metric]) => limit(operator, "average", [undefined, metric]),
  ),
  phrase(
    [
      meaning<Operator>([
        [">", "topped|passed|broke"],
        [">=", "hit|reached|reach"],
      ]),
      AMOUNT,
      optional(COUNTED),
    ],
    ([operator, amount, counted]) => limit(operator, amount, counted),
  ),
  phrase(["top|pass", AMOUNT], ([, amount]) => (amount.unit === "currency" ? limit(">", amount) : undefined)),
  phrase(
    ["top|pass|break", AMOUNT],
    ([, amount]) => (amount.value > LONGEST_RANKING ? limit(">", amount) : undefined),
    ["metric"],
  ),
  phrase(
    [
      "stay|stays|stayed|remain|remains|remained",
      ahead(({ tokens }, at) => /^(?:above|below|over|under|at)$/.test(tokens[at]?.text ?? "")),
    ],
    [],
    ["metric"],
  ),
  phrase(["nothing|zero"], limit("=", ZERO), ["metric", "verb"]),
  phrase(
    ["with a|with an|had a|had an|have a|have an|has a|has an|a|an", METRIC],
    ([, { name: metric, form }]) =>
      form === "noun" ? { kind: "metric", name: metric, form, role: "asked" } : undefined,
    ["rows", "verb", "period", "start"],
  ),

  // Change.
  phrase(["?a|an|with a|with an", CHANGE], ([, direction]) => ({
    kind: "change",
    direction: direction ?? undefined,
    isLevel: false,
  })),
  phrase(
    [
      "?so|too|that",
      meaning<Direction>([
        ["highest", "high|expensive"],
        ["lowest", "low|cheap"],
        ["best", "so good"],
        ["worst", "so bad|so poor"],
      ]),
    ],
    ([, direction]) => ({ kind: "change", direction, isLevel: true }),
    ["metric", "pronoun", "period", "name"],
  ),
  phrase(["so much|that much|suddenly|sharply"], [], ["change", "metric", "period"]),

  // Shares, averages and the rest.
  phrase(
    [
      "?a|as a|as",
      "share|shares|percent|percentage|percentages|per cent|proportion|fraction|portion|%",
      "?of",
      "?total|the total|the whole|all",
    ],
    { kind: "share" },
  ),
  phrase(["how much of|how many of"], { kind: "share" }),
  phrase(["?an|on|the", "average|averaged|averaging", "?of"], { kind: "average" }),
  phrase(["mean", NO_PAUSE], { kind: "average" }),
  phrase(["median", "?of"], { kind: "median" }),
  phrase(
    [
      "?how long was",
      "?the|our",
      "longest",
      "?unbroken|consecutive",
      "run|streak|stretch|spell",
      "?of",
      "?consecutive|straight|back to back",
      "?days",
      "?in a row",
    ],
    {
      kind: "streak",
    },
  ),
  phrase(["?the", "most|max|maximum|highest|greatest|longest", "?number of", IN_A_ROW], { kind: "streak" }),
  phrase(["?for", "how many", IN_A_ROW], { kind: "streak" }),
  phrase(["?the", "longest", "?that", NAMED, "went|has gone|has been"], ([, , , mention]) => [
    { kind: "streak" },
    ...nameSenses([mention], "keep", "for"),
  ]),
  phrase(["?the", "longest", "?that", "we went|weve gone|we have gone|we managed"], { kind: "streak" }),
  phrase(["at most|at the most|at best|in a row|back to back|running|straight", PAUSE], ([words], { input }) =>
    /longest|in a row|consecutive/i.test(input.message.replace(words, "")) ? [] : undefined,
  ),
  phrase(["?a|as a", DAYS, ROLLING, "?average", "?of|for"], ([, over]) => ({ kind: "window", over })),
  phrase(["?a|as a", ROLLING, DAYS, "?average", "?of|for"], ([, , over]) => ({ kind: "window", over })),
  phrase(["?a|as a", ROLLING, "average", "?of|for|over", "?a|the", DAYS, "?window"], ([, , , , , over]) => ({
    kind: "window",
    over,
  })),
  phrase(["?a|as a|the", DAYS, "average", "?of|for"], ([, over]) => ({ kind: "window", over }), ["start", "ask"]),
  phrase(
    [
      "?a|as a",
      "running total|running totals|running sum|running tally|running count|cumulative sum|accumulated|cumulative|cumulative total|cumulatively",
      "?of|for",
    ],
    {
      kind: "window",
      over: "running",
    },
  ),
];
