import type { Operator, Sense } from "../elements.ts";
import { meaning, optional, PAUSE, span, token } from "../parser.ts";
import { AT_START, type Production, phrase } from "../production.ts";
import { CAN_YOU } from "./sentence.ts";

const command = (name: "help" | "define" | "sql" | "csv"): Sense => ({ kind: "command", command: name });
const THIS = "?it|this|that|these|those";
const EVENT: Sense = { kind: "verb", tense: "event" };
const AMOUNT = token(({ quantity }) => (quantity?.unit === "ordinal" ? undefined : quantity));

/** Commands that are about one client, and may hold a question. */
export const COMMANDS: Production[] = [
  phrase(
    [
      "help|help me|can you help|what can you do|what can i ask|what can you tell me|what do you do|how does this work|how do i use you|who are you|examples",
      "?me|you",
      PAUSE,
    ],
    command("help"),
  ),
  phrase(
    [
      "what|which|list|list the",
      "metrics|dimensions",
      "?are available|do you have|are there|do we have|can i ask about",
    ],
    command("help"),
  ),

  phrase(
    [
      "define|definition of|definition for|formula for|meaning of|do you mean by|do we mean by|is meant by|counts as|counts as a",
    ],
    command("define"),
  ),
  phrase(
    ["defined|definition|calculated|computed|worked out|measured|counted|formula|stand for|mean", "?here|exactly"],
    command("define"),
    ["metric"],
  ),
  phrase(["how do we|how do you", "calculate|count|measure|work out|define"], command("define")),

  phrase(["sql|query", "?for|behind", THIS], command("sql")),
  phrase(["export|download", THIS, "?as|to|in|into", "?a", "?csv|excel|spreadsheet|sheets|file"], command("csv"), [
    "start",
    "ask",
  ]),
  phrase(["?as|in", "?a", "csv|spreadsheet", "?file", "?of"], command("csv")),

  phrase(
    [`?${CAN_YOU}`, "send|post|dm|message|schedule|repeat", "?me|us"],
    ([, verb, who]) => ({ kind: "send", isPrivate: who === "me" || verb === "dm" }),
    ["start", "cadence"],
  ),
  phrase(
    [`?${CAN_YOU}`, "remind", "me|us", "?of|about|with"],
    ([, , who]) => ({ kind: "send", isPrivate: who === "me" }),
    ["start", "cadence"],
  ),
  phrase(
    [`?${CAN_YOU}`, "set up|set|create|add|make", "a|me a", "digest|scheduled report", "?of|for|with"],
    { kind: "send", isPrivate: true },
    AT_START,
  ),
  phrase(["this|that|the same", "report|answer|summary|table|chart"], { kind: "pronoun", isSubject: false }, ["send"]),
  phrase([span("cadence")], ([{ cadence }]) => ({ kind: "cadence", cadence })),
  phrase(
    [
      meaning([
        [false, "here|to this channel|in this channel|to the channel|in the channel|to us"],
        [true, "to me|as a dm|by dm|in a dm|as a direct message|in a direct message"],
      ]),
    ],
    ([isPrivate]) => ({ kind: "here", isPrivate }),
  ),

  phrase(
    [
      `?${CAN_YOU}`,
      "tell|alert|warn|notify|ping|dm|message|let",
      "me|us|the channel",
      "?know",
      "?here",
      "if|when|whenever",
    ],
    ([, verb, who, , here, when]) => ({
      kind: "alert",
      isPrivate: who === "me" && !here,
      mayBeQuestion: (verb === "tell" || verb === "let") && when !== "whenever",
    }),
    AT_START,
  ),
  phrase(
    [`?${CAN_YOU}`, "alert|warn|notify", "me|us", "about|of|to"],
    ([, , who]) => ({ kind: "alert", isPrivate: who === "me", mayBeQuestion: false }),
    AT_START,
  ),
  phrase(
    [
      `?${CAN_YOU}|i want|id like|i need`,
      "?set|set up|create|add|make",
      "?me",
      "an alert|alert|new alert|a new alert",
      "for|if|when|on|:",
    ],
    { kind: "alert", isPrivate: true, mayBeQuestion: false },
    AT_START,
  ),
  phrase(["?ever", "goes|go|gets|rises|climbs|drops|falls|dips|drifts", "?back"], EVENT, [
    "metric",
    "we",
    "name",
    "period",
    "rows",
    "target",
    "analysis",
    "pronoun",
    "money",
  ]),
  phrase(
    [
      "?ever",
      meaning<Operator>([
        [">", "exceeds|passes|tops"],
        [">=", "hits|reaches|rises to"],
        ["<=", "falls to|drops to"],
      ]),
      AMOUNT,
      optional(span("currency")),
    ],
    ([, operator, amount]) => [EVENT, { kind: "limit", operator, amount }],
  ),
];
