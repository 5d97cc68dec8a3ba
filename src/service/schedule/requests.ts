import { CADENCE, type Cadence, EVERY_MORNING, readCadence } from "../../engine/calendar/cadence.ts";
import { tokenise } from "../../lib/text/tokens.ts";

/** Reads requests for digests and alerts. What they are about is left as a question, for the usual reader. */

export interface AlertLimit {
  operator: ">" | ">=" | "<" | "<=";
  value: number;
  isPercent: boolean;
}

export interface ScheduleRequest {
  kind: "digest" | "alert";
  /** Undefined for a time that does not exist. */
  cadence: Cadence | undefined;
  /** Empty for "this". */
  question: string;
  /** For the asker alone, and not the channel. */
  isPrivate: boolean;
  limit?: AlertLimit;
}

const POLITE =
  /^\W*((hi|hey|ok|okay|great|thanks|nice|please|pls|and|also|can you|could you|would you|will you)\W+)*|\W{0,20}(please|pls|thanks|thank you)?\W{0,20}$/gi;
const SEND = "(?<verb>send|post|dm|message|schedule|share|give|run|repeat)(?: (?<who>me|us))?";
const HERE = /\s?\b(here|(to|in) (this|the) (channel|chat)|to (me|us)|(as|in|by) (a )?(dm|direct message))\b/gi;
const DIGESTS = [`^${SEND} (?<what>.+?),? (?<when>${CADENCE})$`, `^(?<when>${CADENCE}),? ${SEND} (?<what>.+)$`].map(
  (pattern) => new RegExp(pattern, "i"),
);

const ALERT =
  /^(?<verb>tell|alert|warn|notify|ping|dm|message|let) (?<who>me|us|the channel)(?: know)?(?: here)? (?:if|when|whenever|about|of) (?<condition>.+)$/i;
const MOVES = `(?: (?:ever|goes|go|gets|get|rises|rise|climbs|climb|drops|drop|falls|fall|dips|dip|is|are|back|to)){0,9}`;
const LIMIT = new RegExp(
  String.raw`^(?<subject>.+?)${MOVES} (?<word>over|above|more than|higher than|exceeds?|pass(?:es)?|tops?|>|hits?|reach(?:es)?|at least|under|below|less than|lower than|<)\s*(?<number>\p{Sc}?\d[\d,.]*(?:k|m|x|×| ?%|\p{Sc})?)(?<rest>\s.*)?$`,
  "iu",
);
const PAST = /\b(was|were|went|did|had|got|rose|fell|dropped|exceeded|spent|happened|ever been)\b/i;
const OFF_PACE =
  /\b(over|under|off|outside|behind|ahead of|out of)\b[^.]*\b(budget|pace|track|band)\b|\b(over|under)[- ]?(spend|pac)|\bpacing\b/i;
const ODD =
  /\b(unusual|odd|weird|strange|anomal\w+|abnormal|unexpected|out of the ordinary|looks? (wrong|off)|breaks|(ads?|feeds?) (stops?|(is|are) late))\b/i;

export function readRequest(message: string): ScheduleRequest | undefined {
  const text = message
    .replace(POLITE, (match, _, __, ___, at: number) => (at > 0 && match.startsWith("%") ? "%" : ""))
    .replace(/\s+/g, " ");
  return readDigest(text) ?? readAlert(text);
}

function readDigest(text: string): ScheduleRequest | undefined {
  const {
    verb = "",
    who,
    what = "",
    when = "",
  } = DIGESTS.map((pattern) => pattern.exec(text.replace(HERE, ""))?.groups).find(Boolean) ?? {};
  const isThis = /^(this|that|it|these|the same)( (report|answer|one|summary|table|chart))?$/i.test(what);
  // "Send me spend for each day" and "give me leads on Mondays" are questions.
  const isSchedule =
    isThis ||
    (/\bevery\b|\bat \d|\d ?[ap]m/i.test(when) && !/^(give|run)$/i.test(verb) && !/\b(for|by|on|of)$/i.test(what));
  if (!when || !isSchedule) return undefined;
  const isPrivate =
    /\b(dm|direct message|to me)\b/i.test(text) || (who?.toLowerCase() === "me" && !/\b(here|channel)\b/i.test(text));
  return {
    kind: "digest",
    cadence: readCadence(when),
    question: isThis ? "" : what.replace(/^["“](.*)["”]$/, "$1"),
    isPrivate,
  };
}

function readAlert(text: string): ScheduleRequest | undefined {
  const { who = "", condition } = ALERT.exec(text)?.groups ?? {};
  if (!condition || PAST.test(condition)) return undefined;
  const alert = {
    kind: "alert",
    cadence: EVERY_MORNING,
    isPrivate: who.toLowerCase() === "me" && !/ here /i.test(text),
  } as const;
  const { subject = "", word = "", number = "", rest = "" } = LIMIT.exec(condition)?.groups ?? {};
  const quantity = tokenise(number)[0]?.quantity;
  if (OFF_PACE.test(condition) && !quantity)
    return {
      ...alert,
      question: condition
        .replace(/\b(goes|gets|is|are|ever|falls?|drifts?|(the |its )?band|outside|out of|off)\b/gi, " ")
        .concat(" pacing"),
    };
  if (ODD.test(condition))
    return {
      ...alert,
      question: /\b(ads?|feeds?|breaks)\b/i.test(condition)
        ? "anything unusual"
        : `${condition.replace(/\b(looks?|seems?|happens|there(['’]s| is| are)|an?|days?|wrong|off)\b/gi, " ")} unusual`,
    };
  if (!quantity) return undefined;
  const operator = /under|below|less|lower|</i.test(word) ? "<" : /hit|reach|least/i.test(word) ? ">=" : ">";
  // "Any campaign's CPL" is a row for each campaign.
  const question = `${subject} ${rest}`
    .replace(/\b(?:any|an?) (?!day|week|month)([\w ]+?)['’]s (.*)/i, "$2 by $1")
    .replace(/\b(?:for|on|in) any\b/i, "by");
  return { ...alert, question, limit: { operator, value: quantity.value, isPercent: quantity.unit === "percent" } };
}
