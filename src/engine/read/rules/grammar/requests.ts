import type { Sense } from "../elements.ts";
import { ahead, oneOf, optional, type Parser, seq, token, words } from "../parser.ts";
import { AT_START, type Production, phrase } from "../production.ts";
import { POLITE } from "./courtesies.ts";

/** The ways of asking for something, before anything is said of what. */

const REQUEST: Sense = { kind: "ask", how: "request" };

export const CAN_YOU = ["can", "could", "would", "will"]
  .flatMap((verb) => ["", " please", " pls", " just"].map((tail) => `${verb} you${tail}`))
  .join("|");

const YOU = "you|someone|somebody|anyone|anybody";
const SOFTLY = "?please|pls|just|kindly|quickly|possibly|maybe|also";
const WONDERING = seq("?i|im|i am|i was|we were|was", "?just", "wonder|wondering|wondered|curious");

/** What leads up to a verb: "could you", "is there any chance you could", "would it be possible to". */
const OPENER: Parser<unknown> = seq(
  oneOf(
    seq("can|could|would|will|might", YOU, SOFTLY, "?mind|be able to|be so kind as to|be kind enough to|help me"),
    seq(
      oneOf(words("any chance|is there any chance|do you think|reckon|do you reckon"), seq(WONDERING, "if|whether")),
      YOU,
      "could|can",
    ),
    seq("it would be|itd be|would be|id be|i would be", "great|good|helpful|grateful", "if", YOU, "could"),
    words("is it possible to|would it be possible to|possible to|are you able to|do you mind|mind|help me"),
    words("do me a favour and|do me a favor and|go ahead and"),
  ),
  SOFTLY,
);

/** In "can you google our spend" the name is a verb, so an opener may not lead straight into a noun. */
const NO_SURE_NOUN = ahead(
  ({ spans }, at) => !spans[at]?.some((one) => one.kind === "metric" || (one.kind === "name" && one.rival === "none")),
);

const FETCH = `show|give|tell|get|pull|pull up|pull out|pull together|provide|confirm|check|double check|fetch|grab|find|
  find out|look up|look at|dig out|dig up|remind|calculate|compute|work out|figure out|run|rerun|re run|let me know|
  let us know|let me have|let me see|lemme see|gimme|send over|send through|send across|shoot over|hit me with`;
/** These are nouns too, as in "display spend", so they are verbs only after "please" or "can you". */
const FETCH_IF_ASKED = `display|state|report|advise|supply|share|forward|see|chuck|flick|ping|shoot|throw|help me with|
  showing|giving|telling|getting|pulling|pulling up|providing|confirming|checking|grabbing|finding|looking up|sending|
  sending over|sharing|letting me know`;
const TO_ME = "?me|us|me with|us with|with me|me of|me over";
const NOT_OF = ahead(({ tokens }, at) => tokens[at]?.text !== "of");

const WANT = seq(
  "?i|we",
  "?just|also|really|still",
  "need|want|wanted|would like|would love|require|could use|could do with",
);
const WANT_SHORT = `id like|wed like|id love|im after|i am after|were after|looking for|im looking for|i am looking for|
  im trying|i am trying|trying|i was hoping|im hoping|hoping|keen|im keen|id be keen|what i need is|all i need is`;
const TO_KNOW = "?to know|to see|to check|to get|to confirm|to find|to find out|to work out|to understand|to look at";

/** A word with no meaning of its own here, such as a colleague's name. */
const SOMEONE = token(({ kind }, { input, from }) => (kind === "word" && !input.spans[from]?.length) || undefined);

export const REQUESTS: Production[] = [
  phrase([OPENER, NO_SURE_NOUN], POLITE, AT_START),
  phrase([optional(OPENER), FETCH, TO_ME], REQUEST, AT_START),
  phrase([oneOf(OPENER, words("please|pls|kindly")), FETCH_IF_ASKED, TO_ME, NOT_OF], REQUEST, AT_START),
  phrase(["show|give|tell|get", "me|us"], REQUEST, ["rows", "period", "name", "only"]),
  phrase(
    [
      "can i|could i|may i|might i|can we|could we|let",
      SOFTLY,
      "get|have|see|know|ask|check|grab|look at|ask for|trouble you for",
    ],
    REQUEST,
    AT_START,
  ),
  phrase([oneOf(WANT, words(WANT_SHORT)), TO_KNOW], REQUEST, AT_START),
  phrase([WONDERING, "?about|as to|to know|to see"], REQUEST, AT_START),
  phrase(["just checking|any idea|any idea of|any chance of"], REQUEST, AT_START),
  phrase(["?do|does|would|any chance", YOU, "?happen to", "know|have|got|remember"], REQUEST, AT_START),
  // Whoever wants a figure cannot narrow it.
  phrase(
    [
      "?the|my|our",
      oneOf(SOMEONE, words("client")),
      "?just",
      "needs|wants|want|is asking|are asking|asks|asked|would like",
      "?me",
      "?for|about|to know|to see",
    ],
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
];
