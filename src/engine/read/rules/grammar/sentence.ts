import type { Sense } from "../elements.ts";
import { ahead, meaning, NO_PAUSE, PAUSE, span } from "../parser.ts";
import { AT_START, type Production, phrase } from "../production.ts";
import { isMidQuestion, POLITE } from "./courtesies.ts";

/** The words that hold a question together. Each is allowed only in its own place, where it cannot narrow a figure. */

const AGAIN: Sense = { kind: "again" };

const QUALIFIER = ahead(
  ({ spans, tokens }, at) =>
    /^(?:for|on|in|only|just)$/.test(tokens[at]?.text ?? "") ||
    Boolean(spans[at]?.some(({ kind }) => kind === "name" || kind === "period")),
);

export const SENTENCE: Production[] = [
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
      contributed|account for|accounted for|accounts for|make up|made up|makes up|record|recorded|run|ran|acquire|acquired|
      gain|log|logged|manage|managed|rack up|racked up|clock up|clocked up|pull|pulled|rake in|raked in|sell|sold|sells|
      end up with|ended up with|ended up|wind up with`,
      "?us",
    ],
    { kind: "verb", tense: "none" },
    ["we", "name", "rows", "pronoun", "ask"],
  ),
  // These say only that the things came to be, which is true of all of them.
  phrase(["placed|made|received|generated|recorded|logged|acquired|issued|served"], { kind: "verb", tense: "none" }, [
    "metric",
    "verb",
  ]),
  phrase(["make up|made up|makes up|account for"], { kind: "verb", tense: "none" }, ["metric"]),
  phrase(["selling"], { kind: "verb", tense: "none" }, ["rank"]),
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
  phrase(
    [
      "come to|came to|come out at|came out at|work out at|work out to|add up to|amount to|sitting at|sit at|stand at|at",
    ],
    [],
    ["metric", "we", "name", "period"],
  ),
  phrase(["like"], [], ["verb", "metric"]),
  phrase(["us"], [], ["metric"]),
  phrase(["'|’"], [], ["rows", "name", "period"]),
  phrase(["the|our", NO_PAUSE], []),
  phrase(["?on|for|from", "?the|our", "ads|advertising"], [], ["metric", "verb"]),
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

  // A qualifier in a sentence of its own: "This is for Google", "The period is Q2", "I only care about Manly".
  phrase(
    [
      "this|that|it|its|thats|these|both|both of these|all of these|all of this|all of that",
      "?is|are|should be|needs to be",
      "?all|both",
      "?about",
      ahead(({ tokens }, at) => /^(?:is|are|be|all|both|about|its|thats)$/.test(tokens[at - 1]?.key ?? "")),
      QUALIFIER,
    ],
    [],
    AT_START,
  ),
  phrase(
    ["?the", "period|dates|date range|timeframe|time frame|time period|window", "is|are|should be|:"],
    [],
    AT_START,
  ),
  phrase(
    [
      "i|we|im|were|i am|we are|they|the client|client",
      "only|just",
      "need|needs|want|wants|care about|cares about|interested in|after|asking about",
    ],
    { kind: "only" },
    AT_START,
  ),
  phrase(
    ["?only|just", "interested in|looking at|counting|count|focus on|focusing on|stick to"],
    { kind: "only" },
    AT_START,
  ),

  // Going on from the last question, or taking something back.
  phrase(["what about|how about|now|then|do|try|use|but"], AGAIN, AT_START),
  phrase(
    ["make it|make that|change it to|change that to|switch to|lets do|lets try|lets say"],
    (_, site) => (isMidQuestion(site) ? { kind: "correction" } : AGAIN),
    AT_START,
  ),
  phrase(["same|the same|ditto|likewise", "?again|thing|question", "?but"], AGAIN),
  phrase(["instead|that period|that time|the same period|then", PAUSE], AGAIN),
  phrase(["?in|for|over|during", "that period|that time|the same period|the same dates|those dates"], AGAIN),
  phrase(["again", PAUSE], POLITE),
  phrase(["now|next|this time", PAUSE], AGAIN, ["name"]),
  phrase(
    [
      "?sorry|oops|no|actually|wait",
      "?,",
      "i meant|i mean|meant|i meant to say|no wait|wait no|scratch that|strike that|actually|or rather|my bad|my mistake|correction|on second thought|on second thoughts|that should be|should be|hang on",
    ],
    { kind: "correction" },
    AT_START,
  ),
  phrase(["?wait", "no|nope|oops|whoops|wait", PAUSE], { kind: "correction" }, AT_START),
  phrase(["new question|different question|separate question|unrelated question|start over|start again"], {
    kind: "afresh",
  }),
];
