import { describeEvent } from "../../engine/answer/events.ts";
import { isExternal } from "../../engine/ask/access/admit.ts";
import type { Outcome } from "../../engine/ask/answer-question.ts";
import { formatRange } from "../../engine/calendar/format.ts";
import type { Contract } from "../../engine/contract/contract.ts";
import type { EventCommand } from "../../engine/read/rules/events.ts";
import { present } from "../../lib/collections.ts";
import { counted } from "../../lib/text/english.ts";
import type { Chats } from "../chat/chat.ts";
import { type HeardMessage, personIn, replyWith } from "../chat/commands.ts";
import type { Events } from "./db/events.ts";

/** Adds, lists or removes a client's events. */
export async function eventCommand(
  command: EventCommand,
  { question, audience }: HeardMessage,
  { client, name, locale }: Contract,
  { events, chats }: { events: Events; chats: Chats },
): Promise<Outcome> {
  const reply = (content: Parameters<typeof replyWith>[0]): Outcome => replyWith(content, client);
  if (isExternal(audience)) {
    const text = "Notes are for the agency, and people outside it can read this.";
    return reply({ status: "refused", reason: "no_access", text });
  }
  // A private chat can be about any client, so a button there must say which.
  const forClient = audience.kind === "private" ? ` for ${name}` : "";

  if (command.kind === "addEvent") {
    const chat = present(chats[question.platform], "chat");
    const email = personIn(audience) ?? (await chat.emailOf(question.reply_to, question.asker));
    const author = email?.toLowerCase() ?? question.asker;
    const event = await events.add(question.id, client, { ...command, author });
    return reply({
      text: `Note ${event.id} is kept for ${name}. It will show on internal answers that cover ${formatRange(event, locale)}.`,
      choices: [`Remove note ${event.id}${forClient}`],
    });
  }
  if (command.kind === "removeEvent") {
    const event = await events.remove(client, command.id);
    if (event) return reply({ text: `Removed note ${event.id}.`, notes: [describeEvent(event, locale)] });
    const text = `${name} has no note ${command.id}.`;
    return reply({ status: "clarify", reason: "ambiguous", text, choices: [`Notes${forClient}`] });
  }

  const all = await events.during(client);
  if (all.length === 0)
    return reply({ text: `${name} has no notes. Add one like this: "Note: tracking was broken 13-15 Oct".` });
  return reply({
    text: `${name} has ${counted(all.length, "note")}. Say "remove note ${all[0]?.id}${forClient}" to remove one.`,
    notes: all.length === 1 ? all.map((event) => describeEvent(event, locale)) : [],
    columns: ["Note", "Days", "What", "From"].map((label) => ({ name: label.toLowerCase(), label, format: "text" })),
    rows: all.map(({ id, text, author, ...days }) => ({
      note: String(id),
      days: formatRange(days, locale),
      what: text,
      from: author,
    })),
  });
}
