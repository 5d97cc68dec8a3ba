import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  url: URL;
  body: string;
  bytes: Buffer;
  reply(json: unknown, status?: number, headers?: Record<string, string>): void;
}

export async function loopback(handle: (exchange: Exchange) => unknown) {
  const server = createServer(async (request, response) => {
    const reply: Exchange["reply"] = (json, status = 200, headers = {}) => {
      response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(json));
    };
    const bytes = Buffer.concat(await request.toArray());
    await handle({
      request,
      response,
      url: new URL(request.url ?? "", "http://127.0.0.1"),
      body: bytes.toString(),
      bytes,
      reply,
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const close = async () => {
    server.closeAllConnections();
    await once(server.close(), "close");
  };
  /** Refuses connections while `meanwhile` runs. */
  const goAway = async (meanwhile: () => Promise<unknown>) => {
    await close();
    await meanwhile();
    await once(server.listen(port, "127.0.0.1"), "listening");
  };
  return { server, port, url: `http://127.0.0.1:${port}`, close, goAway };
}

export async function freePort() {
  const { port, close } = await loopback(() => undefined);
  await close();
  return port;
}
