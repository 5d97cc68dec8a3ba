import { clientsFor } from "../../engine/ask/access/admit.ts";
import { ask, type Exchange } from "../../engine/ask/ask.ts";
import type { Engine } from "../../engine/ask/engine.ts";
import { present } from "../../lib/collections.ts";
import { Refusal } from "../../lib/outcomes.ts";
import { type Chats, Undeliverable, type Venue } from "../chat/chat.ts";
import type { Schedule, Schedules } from "./db/schedules.ts";
import { concernsIn, UNCHECKABLE } from "./watch.ts";

export const NO_ACCESS = "Its readers have no access";

/** What a due schedule has to say. */
export interface ScheduleCheck {
  /** The problems that last: an alert's concerns, or that it cannot be shown to its readers. */
  episode: string[];
  isPaused?: boolean;
  /** The platform or the warehouse failed, so nothing is known. */
  isOutage?: boolean;
  /** The answer that an alert was judged on. */
  judged?: Exchange;
}

/** Checks who can read the venue, and runs an alert's query for them, so that the same answer can be posted. */
export async function checkSchedule(
  { id, kind, client, request, watch, episode, next_at }: Schedule,
  venue: Venue,
  question: string,
  { engine, chats, schedules }: { engine: Engine; chats: Chats; schedules: Schedules },
): Promise<ScheduleCheck> {
  const lookUp = async () =>
    present(chats[venue.platform], `settings for ${venue.platform}`).audienceOf(venue.replyTo, next_at);
  const audience = await lookUp().catch((err: Error) => err);
  if (audience instanceof Error) {
    engine.log.warn({ err: audience, schedule: id }, "Could not check who can read a schedule");
    // Its question looks again before anything is answered.
    if (kind === "digest") return { episode };
    return { episode: [UNCHECKABLE], isOutage: !(audience instanceof Undeliverable) };
  }
  const allowed = clientsFor(venue, audience, engine.contracts);
  if (allowed instanceof Refusal || !allowed.some((one) => one.client === (client ?? one.client)))
    return { episode: [NO_ACCESS], isPaused: true };
  if (kind === "digest" || !request) return { episode: [] };

  const principal = { kind: "audience", place: venue, audience, client } as const;
  const conversation = { history: schedules.historyOf(venue) };
  const judged = await ask({ id: question, principal, input: request, conversation }, engine);
  return { episode: concernsIn(judged.answer, watch), isOutage: judged.answer.status === "error", judged };
}
