import type { RequestListener } from "node:http";
import { App, type BlockButtonAction, HTTPReceiver, type ReceiverEvent } from "@slack/bolt";
import type { Intake } from "../../src/chat/intake.ts";
import type { Log } from "../../src/log.ts";
import { messageOf, SetupError } from "../../src/outcomes.ts";
import type { Questions } from "../../src/store/questions.ts";
import { SHOW_SQL, sqlModal } from "./blocks.ts";
import { clientOptions, type SlackSettings, sdkLogger, webClient } from "./client.ts";
import { messageIn } from "./events.ts";

export const SLACK_EVENTS_PATH = "/slack/events";

/** Bolt acknowledges an event before its listener runs, which loses the question if storing it then fails. */
class AcknowledgeLastApp extends App {
  override async processEvent(event: ReceiverEvent): Promise<void> {
    if (event.body.type !== "event_callback") return super.processEvent(event);
    await super.processEvent({ ...event, ack: async () => undefined });
    await event.ack();
  }
}

export interface SlackReceiver {
  /** Serves `SLACK_EVENTS_PATH`. Undefined in Socket Mode. */
  listener?: RequestListener;
  close(): Promise<void>;
}

/** Socket Mode when there is an app token, and HTTP otherwise. */
export async function startSlackReceiver(
  settings: SlackSettings,
  intake: Intake,
  questions: Questions,
  log: Log,
): Promise<SlackReceiver> {
  const { botToken: token, appToken, signingSecret = "" } = settings;
  const { user_id: botUserId = "", bot_id: botId } = await webClient(settings, log)
    .auth.test()
    .catch((error: unknown) => {
      throw new SetupError(`Slack did not accept SLACK_BOT_TOKEN: ${messageOf(error)}`);
    });
  const logger = sdkLogger(log);
  const http = appToken
    ? undefined
    : new HTTPReceiver({ signingSecret, endpoints: SLACK_EVENTS_PATH, logger, bodyLimit: "1mb" });
  // Socket Mode reconnects through this client, so there it keeps the SDK's own retries.
  const patient = { slackApiUrl: settings.apiUrl };
  const app = new AcknowledgeLastApp({
    token,
    botId,
    botUserId,
    logger,
    convoStore: false,
    tokenVerificationEnabled: false,
    ...(http
      ? { receiver: http, clientOptions: clientOptions(settings, log) }
      : { socketMode: true, appToken, clientOptions: patient }),
  });

  app.event(/^(app_mention|message)$/, async ({ body }) => {
    const message = messageIn(body, botUserId);
    if (message) await intake.receive(message);
  });
  // A click's trigger lasts three seconds, so the modal is opened here and not by a worker.
  const client = webClient(settings, log);
  app.action<BlockButtonAction>(SHOW_SQL, async ({ ack, body, action }) => {
    await ack();
    const question = await questions.find(action.value ?? "");
    const latest =
      question && question.channel === body.channel?.id ? await questions.latestAnswer(question.id) : undefined;
    await client.views.open({ trigger_id: body.trigger_id, view: sqlModal(latest?.answer.sql) });
  });
  app.error(async (err) => {
    log.error({ err }, "Could not handle a Slack event");
    // Returning normally would acknowledge it, and Slack would not send it again.
    throw err;
  });

  if (http) return { listener: http.requestListener, close: async () => undefined };
  await app.start().catch((error: unknown) => {
    throw new SetupError(`Slack did not accept SLACK_APP_TOKEN: ${messageOf(error)}`);
  });
  return { close: async () => void (await app.stop()) };
}
