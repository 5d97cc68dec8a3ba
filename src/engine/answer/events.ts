import { overlaps, type Range } from "../calendar/days.ts";
import { formatRange } from "../calendar/format.ts";

/** Something that a member has said happened on some of a client's days: "tracking was broken". */
export interface NotedEvent extends Range {
  id: number;
  text: string;
  author: string;
}

/** Where events are kept. */
export interface EventLookup {
  /** A client's events that touch these days, latest first. */
  during(client: string, days: Range): Promise<NotedEvent[]>;
}

const MOST_SHOWN = 5;

export function describeEvent({ id, text, author, ...days }: NotedEvent, locale: string): string {
  return `Note ${id}, on ${formatRange(days, locale)}, from ${author}: ${text}`;
}

/** The events that touch any of an answer's periods, and the lines that tell of them. */
export function eventsOver(
  events: NotedEvent[],
  periods: Range[],
  locale: string,
): { events: NotedEvent[]; notes: string[] } {
  const touching = events.filter((event) => periods.some((period) => overlaps(event, period)));
  const more = touching.length - MOST_SHOWN;
  const notes = touching.slice(0, MOST_SHOWN).map((event) => describeEvent(event, locale));
  return {
    events: touching,
    notes: more > 0 ? [...notes, `${more} more cover these days. Say "notes" for all.`] : notes,
  };
}
