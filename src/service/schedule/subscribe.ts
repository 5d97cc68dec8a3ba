import { type Answer, contentOf } from "../../engine/answer/answer.ts";
import { clientsFor, isExternal } from "../../engine/ask/access/admit.ts";
import type { Outcome } from "../../engine/ask/answer-question.ts";
import { ask, type Exchange, type ScheduleIntent } from "../../engine/ask/ask.ts";
import { contextFor } from "../../engine/ask/context-for.ts";
import { hasFigures } from "../../engine/ask/earlier-answer.ts";
import type { Engine } from "../../engine/ask/engine.ts";
import { describeCadence, nextAfter } from "../../engine/calendar/cadence.ts";
import { hasFixedDates } from "../../engine/calendar/period.ts";
import type { Contract } from "../../engine/contract/contract.ts";
import { type PortfolioCommand, readPortfolio } from "../../engine/read/rules/grammar/portfolio.ts";
import { groupBy, present } from "../../lib/collections.ts";
import { fingerprint } from "../../lib/fingerprint.ts";
import { Refusal } from "../../lib/outcomes.ts";
import { capitalised } from "../../lib/text/english.ts";
import type { Chats } from "../chat/chat.ts";
import { Undeliverable, type Venue } from "../chat/chat.ts";
import { type HeardMessage, replyWith } from "../chat/commands.ts";
import { venueOf } from "../chat/db/questions.ts";
import { portfolioCommand, portfolioOf } from "../portfolio/portfolio.ts";
import type { Schedule, Schedules } from "./db/schedules.ts";
import { titleOf } from "./title.ts";
import { concernsIn } from "./watch.ts";

const MOST_EACH = 25;

interface SubscribeDeps {
  engine: Engine;
  schedules: Schedules;
  chats: Chats;
}

/** "Send me this every Monday at 9", and "tell me if CPL goes over 100". */
export async function subscribeCommand(
  intent: ScheduleIntent,
  heard: HeardMessage,
  read: Exchange,
  deps: SubscribeDeps,
): Promise<Outcome> {
  const { question, audience } = heard;
  const { engine } = deps;
  const { kind, request, cadence } = intent;
  const contract = present(engine.contracts.get(read.answer.client ?? ""), "contract");
  const { client, timezone } = contract;

  // It is answered now, as any question is. That checks access, and shows what will be sent.
  const principal = { kind: "audience", place: question, audience, client } as const;
  const { answer: now, detail } = await ask({ id: question.id, principal, input: request }, engine);
  const cost_usd = read.answer.cost_usd + now.cost_usd;
  // A figure with no value today can still be watched.
  if (!hasFigures(now) && !now.checks?.includes("all_null")) {
    const notes = [...now.notes, `No ${kind} is set. Please send the whole request again.`];
    return { answer: { ...now, notes, choices: [], further: undefined, cost_usd }, thread: null, detail };
  }

  const { venue, where } = await venueFor(intent, contract, heard, deps);
  const title = titleOf(intent, await contextFor(contract, engine));
  const watch = intent.kind === "alert" ? intent.watch : null;
  const episode = kind === "alert" ? concernsIn(now, watch) : [];
  const wanted = { kind, client, venue, title, request, watch, cadence, timezone, episode };
  const notes = [
    request.parts.some(({ period }) => period !== null && hasFixedDates(period)) &&
      'Its dates are fixed, so it will repeat the same days. For dates that move, use words such as "last week".',
    episode.length > 0 &&
      "That is so already. I will speak again when something new goes wrong, or this recovers and comes back.",
    `As of now: ${now.text}`,
  ].filter((note) => note !== false);
  const answer = await setUp(wanted, where, notes, heard, deps);
  const { ms, open_to_outsiders } = now;
  return { answer: { ...answer, cost_usd, ms, route: read.answer.route, open_to_outsiders }, thread: read.thread };
}

/** "Send me my roll-up every Monday". Its words are kept, and put to whichever clients the asker has on the day. */
export async function subscribeToPortfolio(
  { message, cadence }: PortfolioCommand & { kind: "portfolioDigest" },
  heard: HeardMessage,
  deps: SubscribeDeps,
): Promise<Outcome> {
  const portfolio = portfolioOf(heard, deps.engine);
  if (portfolio instanceof Refusal) return replyWith(contentOf(portfolio));
  const command = readPortfolio(message, undefined);
  const now = await portfolioCommand(
    present(command?.kind === "portfolio" ? command : undefined, "view"),
    heard,
    deps.engine,
  );
  const { status, notes, text, clients, cost_usd, ms } = now.answer;
  if (status !== "answered")
    return { answer: { ...now.answer, notes: [...notes, "No digest is set."], choices: [] }, thread: null };

  // Chat does not say where the asker is, so the time is that of most of their clients.
  const zones = [...groupBy(portfolio.clients, ({ timezone }) => timezone)].sort(([, a], [, b]) => b.length - a.length);
  const [timezone] = present(zones[0], "client");
  const own = { client: null, venue: venueOf(heard.question), title: message, request: null, watch: null, episode: [] };
  const answer = await setUp(
    { ...own, kind: "digest", cadence, timezone },
    "here",
    [`As of now: ${text}`],
    heard,
    deps,
  );
  return { answer: { ...answer, clients, cost_usd, ms }, thread: now.thread };
}

type Wanted = Omit<Schedule, "id" | "key" | "platform" | "owner" | "recipient" | "next_at" | "listed_at">;

const identityOf = ({ kind, client, venue, title, request, cadence }: Wanted): string =>
  fingerprint([kind, client, venue?.conversation, title, request, cadence]);

/** Stores a schedule and states it back. A button can be clicked twice, so one that the asker has is not made again. */
async function setUp(
  wanted: Wanted,
  where: string,
  notes: string[],
  { question }: HeardMessage,
  { engine, schedules }: SubscribeDeps,
): Promise<Answer> {
  const { kind, client, title, cadence, timezone } = wanted;
  const { id: key, platform, asker: owner } = question;
  const owned = await schedules.ownedBy(platform, owner);
  const same = owned.find((one) => identityOf(one) === identityOf(wanted));
  if (!same && owned.length >= MOST_EACH) {
    const text = `You already have ${MOST_EACH} digests and alerts. Stop one first.`;
    return replyWith({ status: "clarify", reason: "ambiguous", text, choices: ["my digests"] }, client).answer;
  }
  const next_at = nextAfter(engine.now(), cadence, timezone);
  const schedule = same ?? (await schedules.add({ ...wanted, key, platform, owner, next_at }));
  const when = describeCadence(cadence, timezone);
  const promise =
    kind === "digest"
      ? `I will send "${title}" ${where} ${when}.`
      : `I will check ${when}, and say ${where} if ${title}.`;
  const text = `${capitalised(kind)} ${schedule.id} is set${schedule.key === key ? "" : " already"}. ${promise}`;
  return replyWith({ text, notes, choices: [`Stop ${kind} ${schedule.id}`] }, client).answer;
}

function unlessUndeliverable(error: unknown): undefined {
  if (!(error instanceof Undeliverable)) throw error;
}

async function venueFor(
  { isPrivate }: ScheduleIntent,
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
