import type { Sense } from "../elements.ts";
import { ahead, isJoiningHyphen, meaning, NO_PAUSE, oneOf, PAUSE, seq, span, token, words } from "../parser.ts";
import { AT_START, type Production, phrase } from "../production.ts";

/** The words that hold a question together. Each is allowed only in its own place, where it cannot narrow a figure. */

const POLITE: Sense = { kind: "courtesy", isThanks: false };
const REQUEST: Sense = { kind: "ask", how: "request" };
const AGAIN: Sense = { kind: "again" };

export const CAN_YOU = ["can", "could", "would", "will"]
  .flatMap((verb) => ["", " please", " pls", " just"].map((tail) => `${verb} you${tail}`))
  .join("|");
const FETCH = `show|give|tell|get|pull|pull up|provide|confirm|check|fetch|grab|find|find out|look up|remind|calculate|
  work out|run|rerun|re run|let me know|let us know|gimme`;
const ADDRESSEE = "there|team|all|everyone|folks|plumbline|bot";
const BREAK = /^[.,;:?!\n()…•·/|-]$/;

/** A word with no meaning of its own here, such as a colleague's name. */
const SOMEONE = token(({ kind }, { input, from }) => (kind === "word" && !input.spans[from]?.length) || undefined);
const NO_NOUN = ahead(({ spans, tokens }, at) => !spans[at]?.length && !isJoiningHyphen(tokens, at));
/** The number of an item in a list of questions: "2)". */
const ITEM_NUMBER = seq(
  token(({ kind, text }) => (kind === "number" && /^[1-9]$/.test(text)) || undefined),
  ")|.",
  NO_PAUSE,
);

export const COURTESIES: Production[] = [
  phrase(
    ["hi|hey|hello|hiya|heya|yo|good morning|good afternoon|good evening|dear", `?${ADDRESSEE}`],
    POLITE,
    AT_START,
  ),
  // On their own these are greetings and reactions. Before a noun they would narrow it: "morning leads", "good leads".
  phrase(["morning|afternoon|evening", oneOf(words(ADDRESSEE), NO_NOUN)], POLITE, AT_START),
  phrase(
    ["great|nice|cool|good|perfect|lovely|right|well|got it|interesting|sorry|yes|yeah|plumbline", NO_NOUN],
    POLITE,
    AT_START,
  ),
  phrase(["ok|okay|so|oh|ah|um|hmm|quick one|quick question|quick q|one more|one more thing|btw"], POLITE, AT_START),
  phrase(
    [
      "please|pls|plz|kindly|for me|asap|no rush|no rush at all|if possible|if you can|if you could|if you would|when you can",
    ],
    POLITE,
  ),
  phrase(["when you get a|when you have a", "sec|second|chance|minute|moment"], POLITE),
  phrase(
    [
      "thanks|thank you|many thanks|thx|ty|ta|cheers",
      "?so much|very much|a lot|again|in advance",
      "?for your help|for your assistance",
    ],
    {
      kind: "courtesy",
      isThanks: true,
    },
  ),
  phrase(
    ["for the|for my|for our", "?weekly|monthly|quarterly|annual|client", "report|deck|meeting|call|review"],
    POLITE,
  ),
  phrase(
    [
      token(({ kind, text }, { input, from }) =>
        kind === "mark" && BREAK.test(text) && !isJoiningHyphen(input.tokens, from) ? text : undefined,
      ),
    ],
    ([mark]) => ({ kind: "break", mark }),
  ),
];

export const SENTENCE: Production[] = [
  ...COURTESIES,
  phrase(["two|three|four|a few|a couple of", "?quick", "things|questions|ones"], POLITE, AT_START),
  phrase([ITEM_NUMBER], { kind: "break", mark: "." }),

  // Asking.
  phrase([`?${CAN_YOU}`, FETCH, "?me|us"], REQUEST, AT_START),
  phrase(["show|give|tell", "me|us"], REQUEST, ["rows", "period", "name"]),
  phrase(
    [
      `${CAN_YOU}|please|kindly`,
      "share|help me with",
      "?me|with me",
      ahead(({ tokens }, at) => tokens[at]?.text !== "of"),
    ],
    REQUEST,
    AT_START,
  ),
  phrase(
    [
      CAN_YOU,
      ahead((input, at) =>
        /^(?:split|break|compare|rank|sort|list|plot|chart|graph|draw|write|add|exclude|do|make|put|turn|export|explain|summari[sz]e|forecast)$/.test(
          input.tokens[at]?.text ?? "",
        ),
      ),
    ],
    [],
    AT_START,
  ),
  phrase(["can i|could i|may i|can we|could we|let", "?please", "get|have|see|look at"], REQUEST, AT_START),
  phrase(
    ["need|i need|we need|i want|id like|i would like|wed like|im after|looking for", "?to know|to see"],
    REQUEST,
    AT_START,
  ),
  phrase(["do you know|do you have|any idea"], REQUEST, AT_START),
  // Whoever wants a figure cannot narrow it.
  phrase(
    ["?the", oneOf(SOMEONE, words("client")), "needs|wants|is asking|asks|asked|would like", "?for|about|to know"],
    REQUEST,
    AT_START,
  ),
  phrase(["what|whats|whatd"], { kind: "ask", how: "what" }),
  phrase(["which|who", "?one|ones|of them|of those|of these"], { kind: "ask", how: "which" }),
  phrase(["how much"], { kind: "ask", how: "much" }),
  phrase(["how many"], { kind: "ask", how: "many" }),
  phrase(["how|hows|howd"], { kind: "ask", how: "how" }),
  phrase(["where"], { kind: "ask", how: "where" }, AT_START),
  phrase(["if|whether"], { kind: "ask", how: "whether" }, ["ask"]),
  phrase(
    ["?just|only", "a|one", "single figure|single number|figure|number|combined figure|total", "?is fine|will do"],
    { kind: "total" },
  ),

  // Subjects and verbs.
  phrase(["we|weve|the account"], { kind: "we" }),
  phrase(["?for|at|of|on", span("client")], { kind: "we" }),
  phrase(["there"], [], ["verb"]),
  phrase(["that|which|where|when|whose|on which|in which"], [], ["rows", "streak", "metric", "period"]),
  phrase(["it|they|its|their|them|those|these|that|this|that one|those ones"], ([word]) => ({
    kind: "pronoun",
    isSubject: word !== "that" && word !== "this",
  })),
  phrase(["for|of|on|from", "it|them|those|these|that|this|that one"], { kind: "pronoun", isSubject: true }),
  phrase(
    [
      meaning([
        ["past", "was|were|did|had|has|have|has been|have been|been"],
        ["present", "is|are|do|does|do we have|have we got"],
      ]),
    ],
    ([tense]) => ({ kind: "verb", tense }),
  ),
  // Verbs of having, after whoever has. After a metric some of them would narrow it: "orders delivered".
  phrase(
    [
      `get|gets|got|getting|bring in|bring|brought|brought in|brings in|bringing in|generate|generates|generated|
      generating|drive|drives|drove|driven|driving|make|makes|made|making|receive|received|see|saw|seen|seeing|take|took|
      pick up|picked up|pull in|pulled in|produce|produced|achieve|achieved|earn|earned|deliver|give|gave|contribute|
      contributed|account for|accounted for|accounts for|make up|made up|makes up|record|recorded|run|ran`,
      "?us",
    ],
    { kind: "verb", tense: "none" },
    ["we", "name", "rows", "pronoun", "ask"],
  ),
  phrase(["delivered|delivers"], { kind: "verb", tense: "none" }, ["rows", "we"]),
  phrase(["come|came|comes|coming|went|gone|going", "?in|through"], { kind: "verb", tense: "none" }, [
    "metric",
    "verb",
    "pronoun",
    "name",
    "period",
    "target",
    "rows",
    "ask",
  ]),
  phrase(["come to|came to|sitting at|at"], [], ["metric", "we"]),
  phrase(["us"], [], ["metric"]),
  phrase(["'|’"], [], ["rows", "name", "period"]),
  phrase(["the|our", NO_PAUSE], []),
  phrase(["all|all of|both"], { kind: "all" }),
  phrase(["money|value|worth"], { kind: "money" }, ["ask", "name", "start"]),
  phrase(["?in", span("currency")], { kind: "money" }),

  // Joining.
  phrase(["and|&|+|as well as|along with|together with"], { kind: "and" }),
  phrase(["plus|alongside"], [{ kind: "and" }, { kind: "also" }]),
  phrase(["or"], { kind: "or" }),
  phrase(["also|too|as well"], { kind: "also" }),
  phrase(["add|add in|throw in"], { kind: "also" }, AT_START),
  phrase(["only|just|alone|specifically|on its own|but only|but just"], { kind: "only" }),
  phrase(
    ["keep it|limit it|restrict it|narrow it|filter it|filter|limit|filtered|limited|narrow it down|narrow that down"],
    { kind: "only" },
    ["start", "period"],
  ),

  // Going on from the last question, or taking something back.
  phrase(["what about|how about|now|then|do|try|make it|make that|change it to|switch to|use|but"], AGAIN, AT_START),
  phrase(["same|the same|ditto|likewise", "?again|thing|question", "?but"], AGAIN),
  phrase(["instead|that period|that time|the same period|then", PAUSE], AGAIN),
  phrase(["?in|for|over|during", "that period|that time|the same period|the same dates|those dates"], AGAIN),
  phrase(["again", PAUSE], POLITE),
  phrase(
    ["?sorry|oops|no|actually|wait", "?,", "i meant|i mean|meant|no wait|scratch that|actually|or rather|my bad"],
    { kind: "correction" },
    AT_START,
  ),
  phrase(["no|oops|wait", PAUSE], { kind: "correction" }, AT_START),
  phrase(["new question|different question|separate question|unrelated question|start over|start again"], {
    kind: "afresh",
  }),
];
