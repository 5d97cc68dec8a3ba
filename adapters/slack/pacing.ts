import { setTimeout as sleep } from "node:timers/promises";
import type { FetchFunction } from "@slack/web-api";

/** Calls a minute that Slack documents for each method. Posting is limited for each channel. */
const PER_MINUTE: Record<string, number> = {
  "chat.postMessage": 60,
  "conversations.members": 100,
  "files.completeUploadExternal": 100,
  "files.getUploadURLExternal": 100,
  "users.info": 100,
  "users.list": 20,
  "views.open": 100,
};
const USUAL_PER_MINUTE = 50;
const MINUTE_MS = 60_000;
/** Turns are kept for this many times as long as Slack asked us to wait, since a short wait means a small excess. */
const CAUTION = 5;
/** A longer wait is left to the queue, so that it holds no worker. */
const LONGEST_SLEEP_MS = 3000;

/**
 * Slack allows bursts, so calls go at once until one is refused. For a while after that, calls under the same limit take
 * turns at the documented rate, and do not all come back at the same moment to be refused again.
 */
export function paced(send: FetchFunction): FetchFunction {
  const limits = new Map<string, { nextTurn: number; until: number }>();
  return async (url, init) => {
    const method = String(url).split("/").at(-1) ?? "";
    const channel = method === "chat.postMessage" ? new URLSearchParams(String(init?.body)).get("channel") : "";
    const key = `${method} ${channel}`;
    const limit = limits.get(key);
    if (limit && limit.until < Date.now()) limits.delete(key);
    else if (limit) {
      const waitMs = Math.max(0, limit.nextTurn - Date.now());
      if (waitMs > LONGEST_SLEEP_MS)
        return new Response(null, { status: 429, headers: { "retry-after": String(Math.ceil(waitMs / 1000)) } });
      limit.nextTurn = Date.now() + waitMs + MINUTE_MS / (PER_MINUTE[method] ?? USUAL_PER_MINUTE);
      await sleep(waitMs);
    }
    const reply = await send(url, init);
    if (reply.status === 429) {
      const closedMs = Number(reply.headers.get("retry-after") ?? 1) * 1000;
      const openAt = Date.now() + closedMs;
      limits.set(key, {
        nextTurn: Math.max(openAt, limits.get(key)?.nextTurn ?? 0),
        until: openAt + Math.min(MINUTE_MS, CAUTION * closedMs),
      });
    }
    return reply;
  };
}
