import { ask } from "../../engine/ask/ask.ts";
import type { Engine } from "../../engine/ask/engine.ts";
import { describeCadence, nextAfter } from "../../engine/calendar/cadence.ts";
import { capitalised } from "../../lib/text/english.ts";
import type { Chats, Venue } from "../chat/chat.ts";
import { type Questions, questionId } from "../chat/db/questions.ts";
import type { Messenger } from "../chat/messenger.ts";
import type { Queues } from "../store/queue/queues.ts";
import type { Schedule, Schedules } from "./db/schedules.ts";
import { concernsIn } from "./watch.ts";

const LATE_AFTER_MS = 15 * 60_000;
const AFTER_OUTAGE_MS = 5 * 60_000;

interface FireDeps {
  engine: Engine;
  schedules: Schedules;
  questions: Questions;
  queues: Queues;
  chats: Chats;
  messenger: Messenger;
}

/** A job that is early or repeated does nothing, since only Postgres says what is due. Resolves to a delay after an outage. */
export async function fireIfDue(id: number, deps: FireDeps): Promise<number | undefined> {
  const schedule = await deps.schedules.find(id);
  if (!schedule || schedule.next_at > deps.engine.now()) return undefined;
  return (await fire(schedule, deps)) ? undefined : AFTER_OUTAGE_MS;
}

/**
 * Turns a due schedule into a question, which is then checked, answered and delivered like any other. Its id comes from
 * the time that it was due, so doing this twice asks once. False if it has to be tried again.
 */
export async function fire(schedule: Schedule, deps: FireDeps): Promise<boolean> {
  const { engine, schedules, questions, queues, messenger } = deps;
  const { id, kind, client, cadence, timezone, next_at: dueAt, request, title } = schedule;
  const key = `schedule ${schedule.key} ${dueAt.toISOString()}`;
  const now = engine.now();
  let [next, missed] = [nextAfter(dueAt, cadence, timezone), 0];
  for (; next <= now; next = nextAfter(next, cadence, timezone)) missed += 1;

  let { episode } = schedule;
  let isUnchecked = false;
  const contract = engine.contracts.get(client ?? "");
  if (kind === "alert" && request && contract) {
    // Nobody sees this answer. If it has news, the question is asked again below, for those who can read the venue.
    const principal = { kind: "operator", contract } as const;
    const { answer } = await ask({ id: `alert-${id}-${dueAt.getTime()}`, principal, input: request }, engine);
    // An outage is retried for an hour. After that the alert fires, to say that it could not be checked.
    isUnchecked = answer.status === "error";
    if (isUnchecked && now.getTime() - dueAt.getTime() < 4 * LATE_AFTER_MS) return false;
    episode = concernsIn(answer, schedule.watch);
  }
  const isNews = kind === "digest" || episode.some((concern) => !schedule.episode.includes(concern));
  const venue = isNews ? await venueOf(schedule, deps) : undefined;
  if (venue) {
    const due = dueAt.toLocaleString(contract?.locale, { timeZone: timezone, dateStyle: "medium", timeStyle: "short" });
    const isLate = kind === "digest" && now.getTime() - dueAt.getTime() > LATE_AFTER_MS;
    const preface = [
      `${capitalised(kind)} ${id}, ${describeCadence(cadence, timezone)}.`,
      isUnchecked && "It speaks because its check kept failing, so nothing may be wrong with the figures.",
      schedule.owner ? `Whoever set it can say "stop ${kind} ${id}".` : "It is set in the contract.",
      isLate && `It is late: it was due on ${due}${missed > 0 ? `, and stands for ${missed} more since` : ""}.`,
    ];
    const message = { ...venue, key, asker: `schedule ${id}`, text: title, addressed: true };
    const question = questionId(message);
    await questions.record(question, message, client, {
      origin: kind,
      request,
      preface: preface.filter(Boolean).join(" "),
    });
    await queues.soon(queues.start(question));
  } else if (isNews) {
    const text = `Digest ${id} for ${contract?.name ?? client} was not sent, because ${schedule.recipient} cannot be reached.`;
    engine.log.error({ client, schedule: id }, text);
    await messenger.tellOperator(key, text);
  }
  await schedules.advance(schedule, next, episode);
  return true;
}

/** A digest from a contract names a person or a channel, which is looked up at each send. */
async function venueOf(
  { venue, recipient }: Schedule,
  { chats, messenger, questions }: FireDeps,
): Promise<Venue | undefined> {
  if (venue || !recipient) return venue ?? undefined;
  if (!/^(19:|[CG][A-Z0-9]+$)/.test(recipient)) return messenger.find(recipient);
  const platform = recipient.startsWith("19:") ? "teams" : "slack";
  return chats[platform]?.channelVenue(recipient, await questions.lastVenueIn(platform, recipient));
}
