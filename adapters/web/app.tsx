import { randomUUID } from "node:crypto";
import type { RequestListener } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { csrf } from "hono/csrf";
import { html } from "hono/html";
import { secureHeaders } from "hono/secure-headers";
import { z } from "zod";
import { CSV_HEADERS, csvOf } from "../../src/answer/csv.ts";
import type { Charts } from "../../src/chart/charts.ts";
import type { Message } from "../../src/chat/chat.ts";
import type { Desk } from "../../src/chat/desk.ts";
import type { Questions } from "../../src/store/questions.ts";
import { SCRIPT, STYLESHEET } from "./assets.ts";
import { ChatPage } from "./chat-page.tsx";

const THREAD = "/chat/:client/:thread{[\\w-]{1,64}}";
const ASKER = "local";
const form = z.union([
  z.object({
    question: z.string().trim().min(1),
    key: z.string().max(64).optional(),
    follows: z.string().max(64).optional(),
  }),
  z.object({ on: z.string(), vote: z.enum(["up", "down", "withdrawn"]), reason: z.string().optional() }),
]);

const conversationOf = (client: string, thread: string): string => `web ${client} ${thread}`;

export function webMessage(client: string, thread: string, text: string, key: string = randomUUID()): Message {
  const conversation = conversationOf(client, thread);
  return {
    platform: "web",
    key: `${conversation} ${key} ${text}`,
    channel: client,
    conversation,
    asker: ASKER,
    text,
    addressed: true,
    replyTo: {},
  };
}

/** The demo's chat page. It has no sign-in, so it answers only to this machine's own names. */
export function chatPageListener(
  { contracts, intake, interactions }: Desk,
  questions: Questions,
  charts: Charts,
): RequestListener {
  const app = new Hono();
  // Checking the host stops a web page from reaching this server through a name that it controls.
  app.use(async (c, next) =>
    ["127.0.0.1", "localhost"].includes(new URL(c.req.url).hostname)
      ? next()
      : c.text("Open this page at localhost.", 403),
  );
  app.use(
    secureHeaders({ referrerPolicy: "same-origin", contentSecurityPolicy: { defaultSrc: ["'self'"] } }),
    csrf(),
    bodyLimit({ maxSize: 64_000 }),
  );

  app.get("/style.css", (c) => c.body(STYLESHEET, 200, { "content-type": "text/css" }));
  app.get("/script.js", (c) => c.body(SCRIPT, 200, { "content-type": "text/javascript" }));
  app.get("/", (c) => c.redirect(`/chat/${[...contracts.keys()][0]}`));
  app.get("/chat/:client", (c) =>
    contracts.has(c.req.param("client")) ? c.redirect(`/chat/${c.req.param("client")}/${randomUUID()}`) : c.notFound(),
  );
  app.get(THREAD, async (c) => {
    const contract = contracts.get(c.req.param("client"));
    if (!contract) return c.notFound();
    const turns = await questions.turnsOf(conversationOf(contract.client, c.req.param("thread")));
    return c.html(
      html`<!doctype html>${<ChatPage contract={contract} clients={[...contracts.values()]} turns={turns} />}`,
    );
  });
  app.post(THREAD, async (c) => {
    const { client, thread } = c.req.param();
    const sent = form.safeParse(await c.req.parseBody());
    if (!contracts.has(client)) return c.notFound();
    if (!sent.success) return c.text("Type a question first.", 400);
    const { data } = sent;
    if ("question" in data)
      await intake.receive({ ...webMessage(client, thread, data.question, data.key), follows: data.follows });
    else
      await interactions.vote(
        { platform: "web", channel: client, questionId: data.on },
        { ...data, voter: ASKER, at: new Date() },
      );
    return c.redirect(c.req.path, 303);
  });
  app.get("/files/:client/:question/:name", async (c) => {
    const { client, question, name } = c.req.param();
    const answer = (await interactions.open({ platform: "web", channel: client, questionId: question }))?.answer;
    if (answer && name === "rows.csv") return c.body(csvOf(answer), 200, CSV_HEADERS);
    const chart = answer && name === "chart.png" ? await charts.draw(answer) : undefined;
    return chart
      ? c.body(new Uint8Array(chart), 200, { "content-type": "image/png", "cache-control": "private, max-age=3600" })
      : c.notFound();
  });
  return getRequestListener(app.fetch, { overrideGlobalObjects: false });
}
