import { clientsFor, isExternal } from "../../engine/ask/access/admit.ts";
import { clientsLedBy } from "../../engine/ask/access/channels.ts";
import type { Outcome } from "../../engine/ask/answer-question.ts";
import { describeCadence } from "../../engine/calendar/cadence.ts";
import type { Contracts } from "../../engine/contract/load.ts";
import type { ScheduleCommand } from "../../engine/read/rules/grammar/chat-commands.ts";
import { unique } from "../../lib/collections.ts";
import { Refusal } from "../../lib/outcomes.ts";
import { capitalised, listOf } from "../../lib/text/english.ts";
import type { HeardMessage } from "../chat/commands.ts";
import { personIn, replyWith } from "../chat/commands.ts";
import { NO_ACCESS } from "./check.ts";
import type { Schedule, Schedules } from "./db/schedules.ts";

/** "My digests" and "stop digest 3". In a channel they reach only what is posted there, so that no other client shows. */
export async function manageCommand(
  command: ScheduleCommand,
  { question, audience }: HeardMessage,
  schedules: Schedules,
  contracts: Contracts,
): Promise<Outcome> {
  const allowed = clientsFor(question, audience, contracts);
  const email = personIn(audience);
  const owned = await schedules.ownedBy(question.platform, question.asker);
  const isAllowed = ({ client }: Schedule): boolean =>
    !(allowed instanceof Refusal) && (client === null || allowed.some((one) => one.client === client));
  const visible = owned.filter((one) => email || (isAllowed(one) && one.venue.channel === question.channel));

  const stop = command.kind === "stopSchedules" ? command : undefined;
  const isOfKind = ({ kind }: Schedule): boolean => kind === (stop?.of ?? kind);
  if (stop?.id !== undefined) {
    // A lead can stop one that its owner has left behind.
    const leads = email ? clientsLedBy(email, contracts).map(({ client }) => client) : [];
    const found = [...owned, ...(await schedules.madeInChat(stop.id, leads))].find(({ id }) => id === stop.id);
    if (!found || isOfKind(found)) return stopAll(found ? [found] : [], schedules);
    const text = `You have no ${stop.of} ${found.id}, but there is ${found.kind} ${found.id}. I have stopped nothing.`;
    return replyWith({ status: "clarify", reason: "ambiguous", text, choices: [`Stop ${nameOf(found)}`] });
  }
  const listed = visible.filter(isOfKind);
  if (stop && (stop.all || listed.length <= 1)) return stopAll(listed, schedules);

  const elsewhere = email ? [] : ["Those that come to you directly are listed in a direct message."];
  if (listed.length === 0) return replyWith({ text: "You have no digests or alerts here.", notes: elsewhere });
  const lines = listed.map((one) => {
    const { id, kind, client, title, cadence, timezone } = one;
    // Its owner can still stop it, but is told nothing of a client that they have lost.
    if (!isAllowed(one))
      return one.episode.includes(NO_ACCESS)
        ? `${capitalised(kind)} ${id} is paused, as its numbers can no longer be shown where it goes.`
        : `${capitalised(kind)} ${id} is about numbers that I cannot show you here.`;
    // A title may name a metric that outsiders are not meant to know of.
    const titled = kind === "alert" ? `if ${title}, ` : `"${title}", `;
    const what = isExternal(audience) ? "" : titled;
    return `${capitalised(kind)} ${id}, ${client === null ? "your clients" : contracts.get(client)?.name}: ${what}${describeCadence(cadence, timezone)}.`;
  });
  return replyWith({
    text: stop ? "Which should I stop?" : "Your digests and alerts:",
    notes: [...lines, ...elsewhere],
    choices: listed.slice(0, 10).map((one) => `Stop ${nameOf(one)}`),
    clients: unique(listed.filter(isAllowed).flatMap(({ client }) => client ?? [])),
  });
}

const nameOf = ({ kind, id }: Schedule): string => `${kind} ${id}`;

async function stopAll(chosen: Schedule[], schedules: Schedules): Promise<Outcome> {
  for (const { id } of chosen) await schedules.remove(id);
  if (chosen.length > 0) return replyWith({ text: `Stopped ${listOf(chosen.map(nameOf), "and", 25)}.` });
  const text = "You have no such digest or alert.";
  return replyWith({ status: "clarify", reason: "ambiguous", text, choices: ["my digests"] });
}
