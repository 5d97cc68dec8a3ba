import type { Sense } from "../elements.ts";
import {
  ahead,
  COST,
  costing,
  isJoiningHyphen,
  NO_PAUSE,
  oneOf,
  optional,
  PAUSE,
  type Site,
  seq,
  token,
  words,
} from "../parser.ts";
import { AT_START, type Production, phrase } from "../production.ts";

/** Greetings, thanks and punctuation. Each is allowed only in its own place, where it cannot narrow a figure. */

export const POLITE: Sense = { kind: "courtesy", isThanks: false };
const THANKS: Sense = { kind: "courtesy", isThanks: true };

const ADDRESSEE = "there|team|all|everyone|folks|guys|mate|plumbline|bot";
const BREAK = /^[.,;:?!\n()…•·/|>^-]$/;
const END = ahead(({ tokens }, at) => tokens.slice(at).every(({ kind }) => kind === "mark"));

/** Holds where no metric, name, date or unit of time begins. */
export const NO_NOUN = ahead(
  ({ spans, tokens }, at) =>
    !spans[at]?.length &&
    !isJoiningHyphen(tokens, at) &&
    !/^(?:day|week|month|quarter|year|time)s?$/.test(tokens[at]?.text ?? ""),
);
/** A capitalised word that the client's data and contract do not hold. */
const PERSON = token(
  ({ raw }, { input, from }) => (/^\p{Lu}\p{Ll}+$/u.test(raw) && !input.spans[from]?.length) || undefined,
);
/** "Um", "ooh" and "sooo", however long they are drawn out. */
const HESITATION = token(
  ({ text }) => /^(?:u+[hm]+|er+m*|h+m+|o+h+|a+h+|so{2,}|(?:ha){2,}|lol)$/.test(text) || undefined,
);
/** The number of an item in a list of questions: "2)". */
const ITEM_NUMBER = seq(
  oneOf(
    token(({ kind, text }) => (kind === "number" && /^[1-9]$/.test(text)) || undefined),
    words("a|b|c|d"),
  ),
  ")|.",
  NO_PAUSE,
);

/** Whether this stands in the middle of a question, where it may take something back: "by campaign. Sorry, by clinic". */
export function isMidQuestion({ input: { spans, tokens }, from, to }: Site): boolean {
  const isInList = /^(?:and|or|vs)$/.test(tokens.slice(0, from).findLast(({ kind }) => kind !== "mark")?.text ?? "");
  const goesOn = tokens.slice(to).some(({ kind }) => kind !== "mark");
  return (
    !isInList &&
    goesOn &&
    spans
      .slice(0, from)
      .flat()
      .some(({ kind }) => kind !== "client")
  );
}

export const COURTESIES: Production[] = [
  phrase(
    [
      "hi|hey|hello|hiya|heya|howdy|yo|gday|hola|greetings|good morning|good afternoon|good evening|good day|dear",
      oneOf(words(`?${ADDRESSEE}`), seq(PERSON, PAUSE)),
    ],
    POLITE,
    AT_START,
  ),
  // On their own these are greetings and reactions. Before a noun they would narrow it: "morning leads", "good leads".
  phrase(["morning|afternoon|evening", oneOf(words(ADDRESSEE), NO_NOUN)], POLITE, AT_START),
  phrase(
    [
      `great|nice|cool|good|perfect|lovely|brilliant|awesome|excellent|right|alright|well|got it|interesting|wow|ouch|
      excuse me|yes|yeah|plumbline|anyway|anyways|finally|lastly|next|first|firstly|second|secondly`,
      NO_NOUN,
    ],
    POLITE,
    AT_START,
  ),
  phrase(["sorry|apologies", NO_NOUN], (_, site) => (isMidQuestion(site) ? { kind: "correction" } : POLITE), AT_START),
  phrase(["anyway|anyways|ok|okay|so|btw|by the way|out of interest|out of curiosity|separately"], POLITE, AT_START),
  phrase([HESITATION], (_, site) =>
    isMidQuestion(site) && site.input.tokens[site.to]?.text !== "and" ? undefined : POLITE,
  ),
  phrase([costing(HESITATION, () => COST.doubtful)], { kind: "correction" }),
  phrase(
    ["?a|just a|one|just one", "quick|more|last|final", "one|question|q|thing|check|ask|favour|favor"],
    POLITE,
    AT_START,
  ),
  phrase(["one more|question|q", PAUSE], POLITE, AT_START),
  phrase(
    ["two|three|four|2|3|4|a few|few|a couple of|couple of", "?quick|separate", "things|questions|ones|qs|asks"],
    POLITE,
    AT_START,
  ),
  phrase(["hope|i hope", "youre|you are|all is|alls|this finds you", "?doing", "well"], POLITE, AT_START),
  phrase(["sorry|apologies", "to|for", "bother|bothering|bug|bugging|trouble|troubling", "you", "?again"], POLITE),

  phrase(
    [
      `please|pls|plz|kindly|for me|asap|no rush|no rush at all|no hurry|if possible|if you can|if you could|if you would|
      if you dont mind|when you can|by any chance|real quick|quickly`,
    ],
    POLITE,
  ),
  phrase(["handy|to hand|off hand|btw|by the way|mate|roughly|exactly|anyone", PAUSE], POLITE),
  phrase(["if it|if that|if its|if thats", "?is", "ok|okay|alright|possible|no trouble|not too much trouble"], POLITE),
  phrase(["when|whenever|if", "you get a|you have a|youve got a", "sec|second|chance|minute|min|moment"], POLITE),
  phrase(
    [
      `thanks|thank you|many thanks|thx|ty|ta|tia|cheers|much appreciated|much obliged|appreciate it|regards|
      kind regards|best regards|best wishes`,
      "?so much|very much|a lot|a bunch|a million|heaps|again|in advance|kindly",
      `?for your help|for your assistance|for that|${ADDRESSEE}`,
      optional(seq("?,|!|.", "?\n|-", PERSON, optional(PERSON), END)),
    ],
    THANKS,
  ),
  phrase(
    [
      "?its|it is|this is|this",
      "for the|for my|for our|for a",
      "?weekly|monthly|quarterly|annual|client|board",
      "report|deck|slides|slide|presentation|meeting|call|review|wip|qbr",
    ],
    POLITE,
  ),

  phrase(
    [
      token(({ kind, text }, { input, from }) =>
        kind === "mark" && BREAK.test(text) && !isJoiningHyphen(input.tokens, from) && !isOperator(input.tokens, from)
          ? text
          : undefined,
      ),
    ],
    ([mark]) => ({ kind: "break", mark }),
  ),
  phrase([ITEM_NUMBER], { kind: "break", mark: "." }),
];

/** ">" quotes a line where it begins one. Anywhere else it means "more than". */
function isOperator(tokens: { text: string }[], at: number): boolean {
  return tokens[at]?.text === ">" && (tokens[at - 1]?.text ?? "\n") !== "\n";
}
