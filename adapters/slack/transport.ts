import { STATUS_CODES } from "node:http";
import type { FetchFunction } from "@slack/web-api";
import { request } from "undici";

const SILENCE_MS = 10_000;

/** What the SDK calls in place of `fetch`, whose streams and signals were a quarter of a worker's time. */
export const send: FetchFunction = async (url, init = {}) => {
  const { method, headers, body } = init;
  // A file upload, which `fetch` knows how to encode.
  if (body instanceof FormData) return fetch(url, { ...init, signal: AbortSignal.timeout(SILENCE_MS) });
  const reply = await request(url, { method, headers, body, headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS });
  // Read at once, because the SDK leaves a 429's body unread, which would hold its connection.
  const bytes = await reply.body.arrayBuffer();
  const text = async (): Promise<string> => Buffer.from(bytes).toString();
  const fields = new Map(Object.entries(reply.headers).map(([name, value]) => [name, String(value)]));
  return {
    ok: reply.statusCode < 300,
    status: reply.statusCode,
    statusText: STATUS_CODES[reply.statusCode] ?? "",
    url: String(url),
    headers: { get: (name) => fields.get(name.toLowerCase()) ?? null, entries: () => fields.entries() },
    arrayBuffer: async () => bytes,
    text,
    json: async () => JSON.parse(await text()),
  };
};
