import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, RequestListener } from "node:http";
import { sql } from "kysely";
import { groupBy } from "../src/lib/collections.ts";
import { untilAborted } from "../src/lib/deadline.ts";
import { clientFaults, FAULTS } from "../src/service/operate/faults.ts";
import type { Runtime } from "../src/service/runtime.ts";
import type { Db } from "../src/service/store/database.ts";
import { ANSWERS } from "../src/service/store/queue/queues.ts";

const PROBE_MS = 2000;

type Reply = [status: number, body: string | object];

/** /healthz, /readyz and /metrics. Clients' ids are shown only to someone who may read the metrics. */
export function healthRoutes(runtime: Runtime, db: Db, token: string | undefined): [string, RequestListener][] {
  const probe = <T>(work: Promise<T>): Promise<T> => untilAborted(work, AbortSignal.timeout(PROBE_MS));
  const answers = (work: Promise<unknown>): Promise<boolean> =>
    probe(work).then(
      () => true,
      () => false,
    );

  const health = async (request: IncomingMessage): Promise<Reply> => {
    const byFault = groupBy(await probe(clientFaults(runtime)), ({ fault }) => fault);
    const faults = [...byFault].map(([fault, some]) => ({
      fault,
      says: FAULTS[fault],
      count: some.length,
      clients: isTrusted(request, token) ? some.map(({ client }) => client) : undefined,
    }));
    // A restart mends none of these, so they do not fail the check.
    return [200, { status: faults.length > 0 ? "degraded" : "ok", faults }];
  };
  const ready = async (): Promise<Reply> => {
    const [database, queue] = await Promise.all([
      answers(sql`SELECT 1`.execute(db)),
      answers(runtime.queues.waiting(ANSWERS)),
    ]);
    return [database && queue ? 200 : 503, { database, queue }];
  };
  const metrics = async (request: IncomingMessage): Promise<Reply> =>
    isTrusted(request, token)
      ? [200, await probe(runtime.metrics.scrape(runtime))]
      : [401, "Send PLUMBLINE_METRICS_TOKEN as a bearer token.\n"];

  const listener =
    (reply: (request: IncomingMessage) => Promise<Reply>): RequestListener =>
    async (request, response) => {
      const [status, body] = await reply(request).catch((err: unknown): Reply => {
        runtime.engine.log.warn({ err }, "Could not read the database for a health check");
        return [503, { status: "down", says: "The database is not answering." }];
      });
      const type = typeof body === "string" ? "text/plain; version=0.0.4; charset=utf-8" : "application/json";
      response
        .writeHead(status, { "content-type": type })
        .end(typeof body === "string" ? body : `${JSON.stringify(body)}\n`);
    };
  return [
    ["/healthz", listener(health)],
    ["/readyz", listener(ready)],
    ["/metrics", listener(metrics)],
  ];
}

function isTrusted({ headers, socket }: IncomingMessage, token: string | undefined): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  if (token) return timingSafeEqual(digest(headers.authorization ?? ""), digest(`Bearer ${token}`));
  // A proxy on this machine also connects from here, and says so or passes on another host's name.
  const isDirect =
    !headers["x-forwarded-for"] &&
    !headers.forwarded &&
    /^(127\.0\.0\.1|localhost|\[::1\])(:|$)/.test(headers.host ?? "");
  return isDirect && /^(127\.|::1$|::ffff:127\.)/.test(socket.remoteAddress ?? "");
}
