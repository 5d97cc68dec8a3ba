import { CADENCE, type Cadence, readCadence } from "../../../calendar/cadence.ts";
import type { Direction } from "../elements.ts";
import { map, matched, meaning, oneOf, optional, type Parser, seq, words } from "../parser.ts";
import { unpunctuated, whole } from "./chat-commands.ts";

/** Questions about all of a person's clients. Whatever is asked of each is left as words, for its own contract to read. */

export type PortfolioView =
  | { of: "health" }
  | { of: "budgets"; question: string; side: "over" | "under" | "off" | "on" }
  | { of: "figures"; question: string; order?: Direction };

export type PortfolioCommand =
  | { kind: "portfolio"; view: PortfolioView; message: string }
  | { kind: "portfolioDigest"; message: string; cadence: Cadence };

const MOST_WORDS = 25;

/** Any run of words, as it was typed. The shortest is tried first. */
const TEXT: Parser<string> = {
  parse: ({ message, tokens }, at) =>
    tokens.slice(at, at + MOST_WORDS).map(({ end }, i) => matched(message.slice(tokens[at]?.start, end), at + i + 1)),
  words: [],
};
const joined = (...texts: (string | undefined)[]): string => texts.filter(Boolean).join(" ");

const MINE = seq("?all|all of|each of|every one of", "my|our", "clients|accounts");
const EACH = oneOf(MINE, words("each client|every client|all clients|all the clients"));
const WHICH = seq("which|what|are any|is any", oneOf(words("client|clients"), seq("of", MINE)));
const SHOW = "?show|show me|give me|list|tell me";

const HEALTH = map(
  oneOf(
    seq(
      "how|how are|how is|how re|how s|howre|hows",
      oneOf(MINE, words("my portfolio|my book")),
      "?doing|going|looking|performing|pacing",
      "?today",
    ),
    seq(SHOW, "?my|the|a", "?client|clients", "roll up|rollup"),
    words("my clients|my portfolio"),
    seq(WHICH, "is|are|need|needs", "in trouble|attention|off track|struggling"),
    seq("who|whos|who is", "in trouble"),
  ),
  (): PortfolioView => ({ of: "health" }),
);

const SIDE = meaning([
  [
    "over",
    "over budget|over pace|overspending|overpacing|pacing over|pacing over budget|ahead of budget|ahead of pace",
  ],
  [
    "under",
    "under budget|under pace|underspending|underpacing|pacing under|pacing under budget|behind budget|behind pace",
  ],
  ["off", "off budget|off pace|over or under budget"],
  ["on", "on budget|on pace|on track|within budget"],
]);
const BUDGETS = oneOf(
  map(
    seq(oneOf(WHICH, words("who|whos|any clients|clients")), "?is|are|was|were|went", SIDE, optional(TEXT)),
    ([, , side, rest]): PortfolioView => ({ of: "budgets", side, question: joined("pacing", rest) }),
  ),
  map(
    seq(SHOW, "pacing|budget pacing", "for|across|of", EACH, optional(TEXT)),
    ([, , , , rest]): PortfolioView => ({ of: "budgets", side: "off", question: joined("pacing", rest) }),
  ),
);

const END = meaning<Direction>([
  ["highest", "highest|most|biggest|largest"],
  ["lowest", "lowest|least|fewest|smallest|cheapest"],
  ["best", "best"],
  ["worst", "worst"],
]);
const ranked = (question: string, order: Direction = "top"): PortfolioView => ({ of: "figures", question, order });
const FIGURES = oneOf(
  map(
    seq("rank|sort|order", oneOf(EACH, words("clients|the clients")), "by|on", TEXT, END, "first"),
    ([, , , question, order]) => ranked(question, order),
  ),
  map(seq("rank|sort|order", oneOf(EACH, words("clients|the clients")), "by|on", optional(END), TEXT), (said) =>
    ranked(said[4], said[3]),
  ),
  map(seq(WHICH, "has|had|have|got", "?the", END, TEXT), ([, , , order, question]) => ranked(question, order)),
  map(seq(WHICH, "spent|spends|spend", "?the", END, optional(TEXT)), ([, verb, , order, rest]) =>
    ranked(joined(verb, rest), order),
  ),
  map(seq("compare", EACH, "on|by", TEXT), ([, , , question]): PortfolioView => ({ of: "figures", question })),
  map(
    seq(TEXT, oneOf(seq("for|across|of", EACH), words("by client")), optional(TEXT)),
    ([before, , after]): PortfolioView => ({ of: "figures", question: joined(before, after) }),
  ),
);

const VIEW = oneOf(HEALTH, BUDGETS, FIGURES);
const WHEN = new RegExp(`\\b${CADENCE}\\b`, "i");
const SENDING = seq("send|dm|message|remind", "me", optional(TEXT));

/** `last` is the portfolio question that the thread has just had answered, which "send me this" means. */
export function readPortfolio(message: string, last: string | undefined): PortfolioCommand | undefined {
  if (!last && !/client|account|portfolio|book|roll|who/i.test(message)) return undefined;
  const viewOf = (text: string): PortfolioView | undefined => whole(VIEW, unpunctuated(text));
  const [when = ""] = WHEN.exec(message) ?? [];
  const cadence = when ? readCadence(when) : undefined;
  const sending = cadence && whole(SENDING, unpunctuated(message.replace(when, " ")));
  if (cadence && sending) {
    const [, , what = "this"] = sending;
    const asked = /^(?:this|that|it|the same)$/i.test(what) ? last : what;
    return asked && viewOf(asked) ? { kind: "portfolioDigest", message: asked, cadence } : undefined;
  }
  const view = viewOf(message);
  return view && { kind: "portfolio", view, message };
}
