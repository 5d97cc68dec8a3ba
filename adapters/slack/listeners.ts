import type { App, BlockButtonAction, BlockFeedbackButtonsAction } from "@slack/bolt";
import { sqlOf } from "../../src/engine/answer/parts.ts";
import { clientsOfPeople } from "../../src/engine/ask/access/channels.ts";
import type { Target } from "../../src/service/chat/interactions.ts";
import type { ReceiverDeps } from "../../src/service/chat/receiver.ts";
import type { SlackChat } from "./chat.ts";
import { ACTIONS } from "./elements.ts";
import { messageIn, voteIn } from "./events.ts";
import { homeView, reasonModal, sqlModal } from "./views.ts";

const CHOICE = new RegExp(`^${ACTIONS.choice}_\\d+$`);

const targetOf = (questionId = "", channel = ""): Target => ({ platform: "slack", channel, questionId });

/** Slack never sends a click again, so one that must be stored is acknowledged last: then a failure shows as one. */
export function addListeners(
  app: App,
  botUserId: string,
  { client, directory }: SlackChat,
  { intake, interactions, contracts }: ReceiverDeps,
): void {
  app.event(/^(app_mention|message)$/, async ({ body }) => {
    const message = messageIn(body, botUserId);
    if (message) await intake.receive(message);
  });

  app.event(/^reaction_(added|removed)$/, async ({ event }) => {
    const reaction = voteIn(event);
    if (reaction) await interactions.vote(reaction.target, reaction.vote);
  });

  app.event("app_home_opened", async ({ event }) => {
    if (event.tab !== "home") return;
    const { email } = await directory.person(event.user);
    await client.views.publish({ user_id: event.user, view: homeView(clientsOfPeople([email], contracts)) });
  });

  app.action<BlockButtonAction>(CHOICE, async ({ ack, body, action }) => {
    await interactions.choose(
      targetOf(action.value, body.channel?.id),
      Number(action.action_id.split("_")[1]),
      body.user.id,
    );
    await ack();
  });

  // Slack opens the link itself, and still wants an acknowledgement.
  app.action(ACTIONS.link, ({ ack }) => ack());

  // A click's trigger lasts three seconds, so modals are opened here and not by a worker.
  app.action<BlockButtonAction>(ACTIONS.showSql, async ({ ack, body, action }) => {
    await ack();
    const opened = await interactions.open(targetOf(action.value, body.channel?.id));
    await client.views.open({ trigger_id: body.trigger_id, view: sqlModal(opened && sqlOf(opened.answer)) });
  });

  app.action<BlockFeedbackButtonsAction>(ACTIONS.vote, async ({ ack, body, action }) => {
    const [side, questionId = ""] = action.value.split(" ");
    const [vote, channel] = [side === "up" ? "up" : "down", body.channel?.id ?? ""] as const;
    const counted = await interactions.vote(targetOf(questionId, channel), {
      voter: body.user.id,
      vote,
      at: new Date(),
    });
    await ack();
    if (counted && vote === "down")
      await client.views.open({ trigger_id: body.trigger_id, view: reasonModal(questionId, channel) });
  });

  app.view(ACTIONS.reason, async ({ ack, body, view }) => {
    const [questionId, channel] = view.private_metadata.split(" ");
    const reason = view.state.values[ACTIONS.reason]?.[ACTIONS.reason]?.value ?? undefined;
    await interactions.vote(targetOf(questionId, channel), {
      voter: body.user.id,
      vote: "down",
      reason,
      at: new Date(),
    });
    await ack();
  });
}
