import { AskBack } from "../../../lib/outcomes.ts";
import { add, type Range } from "../../calendar/days.ts";
import { hasFixedDates, type Period, resolvePeriod } from "../../calendar/period.ts";
import type { ClientContext } from "../../plan/client-context.ts";
import { type Tagged, textOf } from "../lexicon/spans.ts";
import { tag } from "../lexicon/tag.ts";
import { clausesOf } from "./clauses.ts";
import { type Element, has, is } from "./elements.ts";
import { ID, whole } from "./grammar/chat-commands.ts";
import { GRAMMAR_WORDS } from "./grammar/grammar.ts";
import { parse } from "./parse.ts";
import { map, oneOf, optional, seq, span, token } from "./parser.ts";

/** Reads what members say about a client's events: "Note: tracking was broken 13-15 Oct". */

export type EventCommand =
  ({ kind: "addEvent"; text: string } & Range) | { kind: "listEvents" } | { kind: "removeEvent"; id: number };

const LONGEST_NOTE = 300;
/** A date with no year that is this near is the coming one, since a sale is noted before it starts. */
const MONTHS_AHEAD = 3;

const NOTE = "note|event|annotation";
const NOTES = "notes|events|annotations";
const FOR_CLIENT = optional(seq("for|on|about", span("client")));

const MANAGE = oneOf(
  map(
    seq("?list|show|show me|what are|any", "?all", "?the|our|my", optional(span("client")), NOTES, FOR_CLIENT),
    (): EventCommand => ({ kind: "listEvents" }),
  ),
  map(seq("remove|delete|forget", NOTE, ID, FOR_CLIENT), ([, , id]): EventCommand => ({ kind: "removeEvent", id })),
);

const MARK = token(({ text }) => /^[:-]$/.test(text) || undefined);
const ADD = oneOf(
  seq("?please|pls", "?add|add a|add an|make a|log a", NOTE, FOR_CLIENT, MARK),
  seq("?please|pls", "add a note|make a note", FOR_CLIENT, "that"),
);

/** Undefined for any other message. Throws a question back for a note whose days are not clear. */
export function readEventCommand(message: string, context: ClientContext): EventCommand | undefined {
  if (!/note|event|annotation/i.test(message)) return undefined;
  const input = tag(message, context, { grammarWords: GRAMMAR_WORDS, spelling: "as typed" });
  const [opening] = ADD.parse(input, 0);
  // A client's own word comes first: "events" may be one of its metrics.
  if (!opening) return isOwnTerm(input) ? undefined : whole(MANAGE, input);

  const text = textOf(input, opening.next, input.tokens.length).replace(/\s+/g, " ");
  const elements = parse(text, context, "as typed").parses[0]?.elements ?? [];
  if (!text || asksSomething(elements, text)) return undefined;
  if (text.length > LONGEST_NOTE)
    throw new AskBack("ambiguous", `I have kept nothing, as a note can be ${LONGEST_NOTE} characters at most.`);
  return { kind: "addEvent", text, ...daysOf(elements, context) };
}

const isOwnTerm = ({ spans }: Tagged): boolean =>
  spans.flat().some(({ kind }) => kind === "metric" || kind === "dimension" || kind === "saved");

/** "Note: this is for the board. What was spend in October" is a question with a remark. */
function asksSomething(elements: Element[], text: string): boolean {
  const opensQuestion = (clause: Element[]): boolean =>
    is(clause[0], "ask", "correction", "only") || (is(clause[0], "name") && clause[0].role === "drop");
  return text.includes("?") || clausesOf(elements, text).some((clause) => opensQuestion(clause.elements));
}

function daysOf(elements: Element[], { calendar }: Pick<ClientContext, "calendar">): Range {
  const periods = elements.flatMap((one): Period[] =>
    // On its own, "may" is more often the verb.
    is(one, "period") && (one.lead || one.words !== "may") ? [one.period] : [],
  );
  const [period] = periods;
  const example = 'such as "Note: tracking was broken 13-15 Oct"';
  if (!period || period.kind === "all_time" || period.kind === "until" || has(elements, "withoutDates"))
    throw new AskBack(
      "ambiguous",
      `I have kept nothing, as a note needs its days. Send it again with them, ${example}.`,
    );
  if (periods.length > 1)
    throw new AskBack(
      "ambiguous",
      `I have kept nothing, as I see more than one date. Give one day or range, ${example}.`,
    );

  const isPast = elements.some((one) => is(one, "verb") && one.tense === "past");
  const today = hasFixedDates(period) && !isPast ? add(calendar.today, MONTHS_AHEAD, "month") : calendar.today;
  const { from, naturalEnd, steppedBack } = resolvePeriod(period, { ...calendar, today });
  // On its first day, "this week" is last week to a question, which needs finished days. A note does not.
  if (steppedBack) return daysOf(elements, { calendar: { ...calendar, today: add(today, 1, "day") } });
  return { from, to: period.kind === "between" && !period.to ? calendar.today : naturalEnd };
}
