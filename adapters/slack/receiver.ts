import type { RequestListener } from "node:http";
import { App, HTTPReceiver, type ReceiverEvent } from "@slack/bolt";
import { messageOf, SetupError } from "../../src/lib/outcomes.ts";
import type { ReceiverDeps } from "../../src/service/chat/receiver.ts";
import type { SlackChat } from "./chat.ts";
import { clientOptions, type SlackSettings, sdkLogger } from "./client.ts";
import { addListeners } from "./listeners.ts";
import { SLACK_EVENTS_PATH } from "./manifest.ts";

/** Bolt acknowledges an event before its listener runs, which loses the question if storing it then fails. */
class AcknowledgeLastApp extends App {
  override async processEvent(event: ReceiverEvent): Promise<void> {
    if (event.body.type !== "event_callback") return super.processEvent(event);
    await super.processEvent({ ...event, ack: async () => undefined });
    await event.ack();
  }
}

export interface SlackReceiver {
  /** None in Socket Mode. */
  routes: [path: string, listener: RequestListener][];
  close(): Promise<void>;
}

/** Socket Mode when there is an app token, and HTTP otherwise. */
export async function startSlackReceiver(
  settings: SlackSettings,
  chat: SlackChat,
  deps: ReceiverDeps,
): Promise<SlackReceiver> {
  const { log } = deps;
  const { botToken: token, appToken, signingSecret = "" } = settings;
  const { user_id: botUserId = "", bot_id: botId } = await chat.client.auth.test().catch((error: unknown) => {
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

  addListeners(app, botUserId, chat, deps);
  app.error(async (err) => {
    log.error({ err }, "Could not handle a Slack event");
    // Returning normally would acknowledge it, and Slack would not send it again.
    throw err;
  });

  if (http) return { routes: [[SLACK_EVENTS_PATH, http.requestListener]], close: async () => undefined };
  await app.start().catch((error: unknown) => {
    throw new SetupError(`Slack did not accept SLACK_APP_TOKEN: ${messageOf(error)}`);
  });
  return { routes: [], close: async () => void (await app.stop()) };
}
