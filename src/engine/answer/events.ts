import { overlaps, type Range, spanOf } from "../calendar/days.ts";
import { formatRange } from "../calendar/format.ts";
import type { Answer, NotedEvent } from "./answer.ts";

/** Where events are kept. */
export interface EventLookup {
  /** A client's events that touch these days, latest first. */
  during(client: string, days: Range): Promise<NotedEvent[]>;
}

const MOST_SHOWN = 5;

export function describeEvent({ id, text, author, ...days }: NotedEvent, locale: string): string {
  return `Note ${id}, on ${formatRange(days, locale)}, from ${author}: ${text}`;
}

/** An answer with the events that touch its days, or the days that it compares them with. */
export async function withEvents(answer: Answer, lookup: EventLookup): Promise<Answer> {
  const { client, period, compare_period, locale = "en" } = answer;
  const periods = [period, compare_period].filter((days) => days !== undefined);
  const span = spanOf(periods);
  if (!client || !span || answer.status !== "answered") return answer;
  const events = (await lookup.during(client, span)).filter((event) => periods.some((days) => overlaps(event, days)));
  if (events.length === 0) return answer;
  const lines = events.slice(0, MOST_SHOWN).map((event) => describeEvent(event, locale));
  const more = events.length > MOST_SHOWN ? [`${events.length} notes cover these days. Say "notes" for all.`] : [];
  return { ...answer, events, notes: [...answer.notes, ...lines, ...more] };
}
