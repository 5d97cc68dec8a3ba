import { clientsFor, isExternal } from "../../engine/ask/access/admit.ts";
import { clientsLedBy } from "../../engine/ask/access/channels.ts";
import type { Outcome } from "../../engine/ask/answer-question.ts";
import { describeCadence } from "../../engine/calendar/cadence.ts";
import type { Contracts } from "../../engine/contract/load.ts";
import { unique } from "../../lib/collections.ts";
import { Refusal } from "../../lib/outcomes.ts";
import { capitalised, listOf } from "../../lib/text/english.ts";
import type { HeardMessage } from "../chat/commands.ts";
import { personIn, replyWith } from "../chat/commands.ts";
import type { Schedules } from "./db/schedules.ts";

const THINGS = "(?:digests?|alerts?|schedules?|subscriptions?|scheduled reports?)";
const LIST = new RegExp(
  `^\\W*(?:(?:list|show|show me|what are|which are|what) )?(?:all )?(?:my )?${THINGS}(?: (?:and|or) ${THINGS})?(?: do i have)?(?: please)?\\W*$`,
  "i",
);
const STOP = new RegExp(
  `^\\W*(?:please )?(?:stop|cancel|delete|remove|turn off|unsubscribe(?: from)?)(?: sending)?(?<all> all)?(?: (?:my|the|this|that))?(?: (?<what>${THINGS}))?(?: #?(?<id>\\d{1,9}))?(?: please)?\\W*$`,
  "i",
);

/** "My digests" and "stop digest 3". In a channel they reach only what is posted there, so that no other client shows. */
export async function manageCommand(
  { question, audience }: HeardMessage,
  schedules: Schedules,
  contracts: Contracts,
): Promise<Outcome | undefined> {
  const stop = STOP.exec(question.text)?.groups;
  if (
    !(stop && (stop.what || stop.id || stop.all || /unsub|sending/i.test(question.text))) &&
    !LIST.test(question.text)
  )
    return undefined;
  const allowed = clientsFor(question, audience, contracts);
  const email = personIn(audience);
  const owned = await schedules.ownedBy(question.platform, question.asker);
  const visible = owned.filter(
    ({ client, venue }) =>
      !(allowed instanceof Refusal) &&
      allowed.some((one) => one.client === client) &&
      (email || venue.channel === question.channel),
  );

  if (stop?.id || stop?.all || (stop && visible.length === 1)) {
    const id = Number(stop.id);
    // A lead can stop one that its owner has left behind.
    const led =
      email && stop.id
        ? await schedules.madeInChat(
            id,
            clientsLedBy(email, contracts).map(({ client }) => client),
          )
        : [];
    const kind = /^(digest|alert)/i.exec(stop.what ?? "")?.[0].toLowerCase();
    const chosen = stop.id
      ? [...owned, ...led].filter((one) => one.id === id).slice(0, 1)
      : visible.filter((one) => one.kind === (kind ?? one.kind));
    for (const schedule of chosen) await schedules.remove(schedule.id);
    if (chosen.length > 0)
      return replyWith({
        text: `Stopped ${listOf(
          chosen.map((one) => `${one.kind} ${one.id}`),
          "and",
          25,
        )}.`,
      });
    return replyWith({
      status: "clarify",
      reason: "ambiguous",
      text: "You have no such digest or alert.",
      choices: ["my digests"],
    });
  }
  const elsewhere = email ? [] : ["Those that come to you directly are listed in a direct message."];
  if (visible.length === 0) return replyWith({ text: "You have no digests or alerts here.", notes: elsewhere });
  const lines = visible.map(({ id, kind, client, title, cadence, timezone }) => {
    // A title is as it was typed, perhaps before outsiders joined.
    const titled = kind === "alert" ? `if ${title}, ` : `"${title}", `;
    const what = isExternal(audience) ? "" : titled;
    return `${capitalised(kind)} ${id}, ${contracts.get(client)?.name}: ${what}${describeCadence(cadence, timezone)}.`;
  });
  return replyWith({
    text: stop ? "Which should I stop?" : "Your digests and alerts:",
    notes: [...lines, ...elsewhere],
    choices: visible.slice(0, 10).map(({ kind, id }) => `Stop ${kind} ${id}`),
    clients: unique(visible.map(({ client }) => client)),
  });
}
