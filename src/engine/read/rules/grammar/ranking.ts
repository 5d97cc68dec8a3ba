import type { Direction } from "../elements.ts";
import { HYPHEN, meaning, optional, token } from "../parser.ts";
import { AT_START, type Production, phrase } from "../production.ts";
import { COUNT } from "./rows.ts";

const SUPERLATIVE = meaning<{ direction: Direction; isPrice?: boolean }>([
  [{ direction: "top" }, "top|leading"],
  [{ direction: "bottom" }, "bottom"],
  [{ direction: "best" }, "best|strongest|winning"],
  [{ direction: "worst" }, "worst|weakest|poorest"],
  [{ direction: "highest" }, "most|highest|biggest|largest|greatest|max|maximum|peak|busiest"],
  [{ direction: "lowest" }, "least|lowest|fewest|smallest|min|minimum|quietest"],
  [{ direction: "lowest", isPrice: true }, "cheapest|least expensive"],
  [{ direction: "highest", isPrice: true }, "most expensive|priciest|costliest|dearest"],
]);
const PLACE = token(({ quantity }) =>
  quantity?.unit === "ordinal" && quantity.value > 1 ? quantity.value : undefined,
);
/** "Spend top 5" is a ranking, and "did spend top 5000" a limit. */
export const LONGEST_RANKING = 500;
const LEAD = "?with|w|for|of|from|on|by|performed|performs|performing|doing|done|did";
const TAIL = "?performing|performer|performers|ones|one";
const isPlural = (tail: string): boolean => tail === "ones" || tail === "performers";

export const RANKING: Production[] = [
  phrase([LEAD, "?the|our", SUPERLATIVE, HYPHEN, optional(COUNT), TAIL], ([, , rank, , limit, tail]) =>
    (limit ?? 0) > LONGEST_RANKING ? undefined : { kind: "rank", ...rank, limit, plural: isPlural(tail) },
  ),
  phrase([LEAD, "?the|our", COUNT, SUPERLATIVE, HYPHEN, TAIL], ([, , limit, rank]) => ({
    kind: "rank",
    ...rank,
    limit,
  })),
  phrase([LEAD, "?the|our", PLACE, HYPHEN, SUPERLATIVE, HYPHEN, TAIL], ([, , place, , rank]) => ({
    kind: "rank",
    ...rank,
    place,
  })),
  phrase(
    ["?came|was|ranked|placed|finished|is", "?in", PLACE, "?place"],
    ([verb, , place, noun]) => (verb || noun ? { kind: "rank", direction: "top", place } : undefined),
    ["rows", "ask"],
  ),
  phrase(["?the", "runner up"], { kind: "rank", direction: "top", place: 2 }),
  phrase(
    ["?the", "number|no|#", COUNT],
    ([, , place]) => ({ kind: "rank", direction: "top", ...(place > 1 ? { place } : { limit: 1 }) }),
    ["verb", "rows", "ask"],
  ),
  phrase(["?a", "rank|ranked|ranking|rankings|leaderboard|league table", "?of|them|those|it"], {
    kind: "rank",
    direction: "top",
    listsAll: true,
  }),
  phrase(
    ["make it|make that|show|show me|just", COUNT],
    ([, limit]) => ({ kind: "rank", direction: "top", limit, listsAll: true }),
    AT_START,
  ),

  phrase(["sort|sorted|ordered|order|in order", "?it|that|them|those"], { kind: "sort" }),
  phrase(
    [
      "?from|with the|in",
      meaning<Direction>([
        [
          "highest",
          "descending|desc|highest first|biggest first|largest first|most first|high to low|highest to lowest|biggest to smallest|most to least",
        ],
        [
          "lowest",
          "ascending|asc|lowest first|smallest first|cheapest first|fewest first|low to high|lowest to highest|smallest to biggest|least to most",
        ],
        ["bottom", "bottom first"],
        ["best", "best first|best to worst"],
        ["worst", "worst first|worst to best"],
      ]),
      "?order",
    ],
    ([, direction]) => ({ kind: "sort", direction }),
  ),
  phrase(
    [
      "?with|a|performed|did|doing",
      meaning<{ direction: Direction; isPrice?: boolean }>([
        [{ direction: "highest" }, "more|higher|bigger"],
        [{ direction: "lowest" }, "less|fewer|lower"],
        [{ direction: "lowest", isPrice: true }, "cheaper"],
        [{ direction: "highest", isPrice: true }, "more expensive"],
        [{ direction: "best" }, "better"],
        [{ direction: "worst" }, "worse"],
      ]),
    ],
    ([, comparative]) => ({ kind: "comparative", ...comparative }),
  ),
];
