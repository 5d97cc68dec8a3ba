import type { TurnContext } from "botbuilder";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { CSV_HEADERS, csvOf } from "../../src/engine/answer/csv.ts";
import { partsOf } from "../../src/engine/answer/parts.ts";
import type { ReceiverDeps } from "../../src/service/chat/receiver.ts";
import { type Activity, activitySchema, addressOf, meaningOf } from "./activities.ts";
import type { TeamsChat } from "./chat.ts";
import { isTrusted } from "./connect.ts";
import { DOWNLOAD_PATH, downloadIn } from "./downloads.ts";

const MESSAGES_PATH = "/teams/messages";

export function teamsRoutes(chat: TeamsChat, { intake, interactions, log }: ReceiverDeps): Hono {
  /** Runs only once the token has been verified. */
  const handle = async (activity: Activity, context: TurnContext): Promise<void> => {
    const meaning = meaningOf(activity);
    try {
      if (meaning?.kind === "message") await intake.receive(meaning.message);
      else if (meaning?.kind === "choice") await interactions.choose(meaning.target, meaning.index, meaning.asker);
      else if (meaning?.kind === "vote") await interactions.vote(meaning.target, meaning.vote);
    } catch (err) {
      log.error({ err }, "Could not store a Teams message");
      // Teams may not send it again, so the person has to know. A write that was only slow may still land.
      await context.sendActivity(
        "I may not have taken that in. If I have not replied in a minute, please send it again.",
      );
      throw err;
    }
    const isArrival =
      /^(installationUpdate|conversationUpdate)$/.test(activity.type) ||
      (meaning?.kind === "message" && activity.conversation.conversationType === "personal");
    if (isArrival)
      await chat
        .rememberMembers(addressOf(activity))
        .catch((err: unknown) => log.warn({ err }, "Could not note who has the Teams app"));
  };

  const app = new Hono();
  app.post(MESSAGES_PATH, bodyLimit({ maxSize: 1_000_000 }), async (c) => {
    const body = await c.req.json<Record<string, unknown>>().catch(() => undefined);
    const activity = activitySchema.safeParse(body).data;
    if (!activity) return c.body(null, 400);
    if (
      !isTrusted(chat.settings, activity.serviceUrl, [activity.conversation.tenantId, activity.channelData.tenant?.id])
    )
      return c.body(null, 403);
    let status = 500;
    const ignore = (): void => undefined;
    const response = {
      socket: undefined,
      header: ignore,
      send: ignore,
      end: ignore,
      status: (code: number): void => {
        status = code;
      },
    };
    await chat.adapter.process({ method: "POST", headers: c.req.header(), body }, response, (context) =>
      handle(activity, context),
    );
    return new Response(null, { status });
  });
  app.get(DOWNLOAD_PATH, async (c) => {
    const download = downloadIn(c.req.query(), chat.settings, Date.now());
    const opened = download && (await interactions.open({ platform: "teams", ...download }));
    const answer = opened && partsOf(opened.answer)[download.part];
    return answer
      ? c.body(csvOf(answer), 200, CSV_HEADERS)
      : c.text("This link has expired. Ask the question again for a new one.", 404);
  });
  // Other methods must not fall through to the pages, which would ask for a sign-in.
  return app.on("ALL", [MESSAGES_PATH, DOWNLOAD_PATH], (c) => c.body(null, 404));
}
