import { answerQuestion } from "../../engine/ask/answer-question.ts";
import { describeCadence, nextAfter } from "../../engine/calendar/cadence.ts";
import { NEW_THREAD } from "../../engine/read/thread.ts";
import { capitalised } from "../../lib/text/english.ts";
import type { Venue } from "../chat/chat.ts";
import { questionId } from "../chat/db/questions.ts";
import type { Runtime } from "../runtime.ts";
import type { Schedule } from "./db/schedules.ts";
import { concernsIn } from "./watch.ts";

const LATE_AFTER_MS = 15 * 60_000;

/**
 * Turns a due schedule into a question, which is then checked, answered and delivered like any other. Its id comes from
 * the time that it was due, so doing this twice asks once. False if it has to be tried again.
 */
export async function fire(schedule: Schedule, runtime: Runtime): Promise<boolean> {
  const { engine, stores, queues } = runtime;
  const { id, kind, client, cadence, timezone, next_at: dueAt, plan, title } = schedule;
  const key = `schedule ${schedule.key} ${dueAt.toISOString()}`;
  const now = engine.now();
  let [next, missed] = [nextAfter(dueAt, cadence, timezone), 0];
  for (; next <= now; next = nextAfter(next, cadence, timezone)) missed += 1;

  let { episode } = schedule;
  let isUnchecked = false;
  const contract = engine.contracts.get(client);
  if (kind === "alert" && plan && contract) {
    const { answer } = await answerQuestion(
      { id: `alert-${id}-${dueAt.getTime()}`, contract, text: "", thread: NEW_THREAD, plan },
      engine,
    );
    // An outage is waited out for an hour. After that, not being able to check is itself the news.
    isUnchecked = answer.status === "error";
    if (isUnchecked && now.getTime() - dueAt.getTime() < 4 * LATE_AFTER_MS) return false;
    episode = concernsIn(answer, schedule.watch);
  }
  const isNews = kind === "digest" || episode.some((concern) => !schedule.episode.includes(concern));
  const venue = isNews ? await venueOf(schedule, runtime) : undefined;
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
    await stores.questions.record(question, message, client, {
      origin: kind,
      plan,
      preface: preface.filter(Boolean).join(" "),
    });
    await queues.soon(queues.start(question));
  } else if (isNews) {
    const text = `Digest ${id} for ${contract?.name ?? client} was not sent, because ${schedule.recipient} cannot be reached.`;
    engine.log.error({ client, schedule: id }, text);
    await runtime.messenger.tellOperator(key, text);
  }
  await stores.schedules.advance(schedule, next, episode);
  return true;
}

/** A contract names a person or a channel, and where that is can change. */
async function venueOf(
  { venue, recipient }: Schedule,
  { chats, messenger, stores }: Runtime,
): Promise<Venue | undefined> {
  if (venue || !recipient) return venue ?? undefined;
  if (!/^(19:|[CG][A-Z0-9]+$)/.test(recipient)) return messenger.find(recipient);
  const platform = recipient.startsWith("19:") ? "teams" : "slack";
  return chats[platform]?.channelVenue(recipient, await stores.questions.lastVenueIn(platform, recipient));
}
