import { contentOf } from "../../engine/answer/answer.ts";
import { clientsFor, isExternal } from "../../engine/ask/access/admit.ts";
import type { Outcome } from "../../engine/ask/answer-question.ts";
import { ask } from "../../engine/ask/ask.ts";
import type { Engine } from "../../engine/ask/engine.ts";
import { describeCadence, nextAfter } from "../../engine/calendar/cadence.ts";
import { hasFixedDates } from "../../engine/calendar/period.ts";
import type { Contract } from "../../engine/contract/contract.ts";
import type { Request } from "../../engine/plan/request.ts";
import { NEW_THREAD } from "../../engine/read/thread.ts";
import { present } from "../../lib/collections.ts";
import { AskBack, Refusal } from "../../lib/outcomes.ts";
import { shortened } from "../../lib/text/english.ts";
import type { Chats } from "../chat/chat.ts";
import { Undeliverable, type Venue } from "../chat/chat.ts";
import { type HeardMessage, replyWith } from "../chat/commands.ts";
import { venueOf } from "../chat/db/questions.ts";
import type { Schedules } from "./db/schedules.ts";
import { readRequest, type ScheduleRequest } from "./requests.ts";
import { concernsIn, watching } from "./watch.ts";

const MOST_EACH = 25;

interface SubscribeDeps {
  engine: Engine;
  schedules: Schedules;
  chats: Chats;
}

/** "Send me this every Monday at 9", and "tell me if CPL goes over 100". */
export async function subscribeCommand(heard: HeardMessage, deps: SubscribeDeps): Promise<Outcome | undefined> {
  const request = readRequest(heard.question.text);
  if (!request) return undefined;
  try {
    return await subscribe(request, heard, deps);
  } catch (error) {
    if (error instanceof AskBack) return replyWith(contentOf(error));
    throw error;
  }
}

async function subscribe(request: ScheduleRequest, heard: HeardMessage, deps: SubscribeDeps): Promise<Outcome> {
  const { question, audience, last } = heard;
  const { engine, schedules } = deps;
  const { kind, cadence } = request;
  if (!cadence) throw new AskBack("not_understood", "Give a time of day, and for a monthly one a day from 1 to 28.");
  const owned = await schedules.ownedBy(question.platform, question.asker);
  if (owned.length >= MOST_EACH)
    throw new AskBack("ambiguous", `You already have ${MOST_EACH} digests and alerts. Stop one first.`, ["my digests"]);

  // It is answered now, as any question is. That checks access, and shows what will be sent.
  const principal = { kind: "audience", place: question, audience } as const;
  const run = (input: Request, client: string | null): Promise<Outcome> =>
    ask({ id: question.id, principal: { ...principal, client }, input }, engine);
  if (!request.question && (!last?.answer.basis || !last.thread.request))
    throw new AskBack("ambiguous", "Ask the question first, and then tell me when to send it.");
  const afresh = last && { ...last, thread: NEW_THREAD };
  let outcome =
    request.question || !last?.thread.request
      ? await ask({ id: question.id, principal, input: request.question, conversation: { last: afresh } }, engine)
      : await run(last.thread.request, last.answer.client);
  if (outcome.answer.route === "sql" || (!request.question && last?.answer.route === "sql"))
    throw new AskBack("cannot_split", "That needs ad hoc SQL, which I cannot repeat on a schedule.");
  const contract = engine.contracts.get(outcome.answer.client ?? "");
  let repeated = outcome.thread?.request;
  // A figure with no value today can still be watched.
  const isUsable = outcome.answer.basis || outcome.answer.checks?.includes("all_null");
  if (!contract || !repeated || !isUsable) {
    const notes = [
      ...outcome.answer.notes,
      `No ${kind} is set. Please send the whole request again${outcome.answer.reason === "which_client" ? ", with the client's name" : ""}.`,
    ];
    return { ...outcome, answer: { ...outcome.answer, notes, choices: [] }, thread: null };
  }
  const watched = request.limit && watching(repeated, request.limit, contract);
  if (watched) {
    repeated = watched.request;
    outcome = await run(repeated, contract.client);
    if (outcome.answer.status === "error") return outcome;
  }

  const { venue, where } = await venueFor(request, contract, heard, deps);
  const alertTitle = repeated.parts[0]?.kind === "pacing" ? "pacing goes outside its band" : "a day is unusual";
  const title =
    watched?.title ?? (kind === "digest" ? shortened(request.question || last?.question || "", 80) : alertTitle);
  const episode = kind === "alert" ? concernsIn(outcome.answer, watched?.watch ?? null) : [];
  const schedule = await schedules.add({
    key: question.id,
    kind,
    client: contract.client,
    platform: question.platform,
    owner: question.asker,
    venue,
    title,
    request: repeated,
    watch: watched?.watch ?? null,
    cadence,
    timezone: contract.timezone,
    next_at: nextAfter(engine.now(), cadence, contract.timezone),
    episode,
  });
  const when = describeCadence(cadence, contract.timezone);
  const isFixed = repeated.parts.some(({ period }) => period !== null && hasFixedDates(period));
  const text =
    kind === "digest"
      ? `Digest ${schedule.id} is set. I will send this ${where} ${when}.`
      : `Alert ${schedule.id} is set. I will check ${when}, and say ${where} if ${title}.`;
  const notes = [
    ...(isFixed
      ? ['Its dates are fixed, so it will repeat the same days. For dates that move, use words such as "last week".']
      : []),
    ...(episode.length > 0
      ? ["That is so already. I will speak again when something new goes wrong, or this recovers and comes back."]
      : []),
    `As of now: ${outcome.answer.text}`,
  ];
  const { cost_usd, ms, route, open_to_outsiders } = outcome.answer;
  const { answer } = replyWith({ text, notes, route, choices: [`Stop ${kind} ${schedule.id}`] }, contract.client);
  return { answer: { ...answer, cost_usd, ms, open_to_outsiders }, thread: null };
}

function unlessUndeliverable(error: unknown): undefined {
  if (!(error instanceof Undeliverable)) throw error;
}

async function venueFor(
  { isPrivate }: ScheduleRequest,
  contract: Contract,
  { question, audience }: HeardMessage,
  { chats, engine }: SubscribeDeps,
): Promise<{ venue: Venue; where: string }> {
  if (audience.kind === "private") return { venue: venueOf(question), where: "here" };
  const chat = present(chats[question.platform], "chat");
  // Someone who asks where outsiders can read may be one of them.
  const direct =
    isPrivate && !isExternal(audience)
      ? await chat.directWith(question.reply_to, question.asker).catch(unlessUndeliverable)
      : undefined;
  const allowed = direct && clientsFor(direct, await chat.audienceOf(direct.replyTo), engine.contracts);
  if (direct && allowed && !(allowed instanceof Refusal) && allowed.some(({ client }) => client === contract.client))
    return { venue: direct, where: "in a direct message" };
  const venue = present(await chat.channelVenue(question.channel, venueOf(question)), "channel");
  return {
    venue,
    where: isPrivate ? "in this channel, as I cannot message you directly about this client," : "in this channel",
  };
}
