import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { App, HTTPReceiver, HTTPReceiverDeferredRequestError, type ReceiverEvent } from "@slack/bolt";
import { Hono } from "hono";
import { messageOf, SetupError } from "../../src/lib/outcomes.ts";
import type { ReceiverDeps } from "../../src/service/chat/receiver.ts";
import type { Closable } from "../../src/service/store/queue/backend.ts";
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

/** Socket Mode when there is an app token, and otherwise a route on `router`. */
export async function startSlackReceiver(
  settings: SlackSettings,
  chat: SlackChat,
  deps: ReceiverDeps,
  router: Hono,
): Promise<Closable> {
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

  if (http) {
    router.route("/", eventRoutes(http));
    return { close: async () => undefined };
  }
  await app.start().catch((error: unknown) => {
    throw new SetupError(`Slack did not accept SLACK_APP_TOKEN: ${messageOf(error)}`);
  });
  return { close: async () => void (await app.stop()) };
}

/** Bolt checks the signature on the raw body and writes its own reply, so it is given Node's request and response. */
function eventRoutes(receiver: HTTPReceiver): Hono<{ Bindings: HttpBindings }> {
  return new Hono<{ Bindings: HttpBindings }>().all(SLACK_EVENTS_PATH, (c) => {
    try {
      receiver.requestListener(c.env.incoming, c.env.outgoing);
      return RESPONSE_ALREADY_SENT;
    } catch (error) {
      // Bolt throws this for a method that it does not serve.
      if (error instanceof HTTPReceiverDeferredRequestError) return c.body(null, 404);
      throw error;
    }
  });
}
