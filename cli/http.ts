import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, SetupError } from "../src/lib/outcomes.ts";

/** A body that does not declare its length is cut off at the same size by whichever route reads it. */
const MAX_BODY_BYTES = 1_000_000;

export interface HttpServer {
  url: string;
  close(): Promise<void>;
}

/** One port for everything: listeners by exact path, and `rest` for all other paths. */
export async function listen(
  host: string,
  port: number,
  routes: Map<string, RequestListener>,
  rest?: RequestListener,
): Promise<HttpServer> {
  const server = createServer({ requestTimeout: 30_000, headersTimeout: 15_000 }, (request, response) => {
    if (Number(request.headers["content-length"]) > MAX_BODY_BYTES) return void response.writeHead(413).end();
    const listener = routes.get(request.url?.split("?")[0] ?? "") ?? rest;
    try {
      if (listener) return listener(request, response);
    } catch {
      // Bolt throws for a method that it does not serve, which is a 404 like any other.
    }
    response.writeHead(404).end();
  });
  await once(server.listen(port, host), "listening").catch((error: unknown) => {
    throw new SetupError(`Cannot listen on ${host}:${port} (${messageOf(error)}). Set PORT to a free port.`);
  });
  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}`,
    close: async () => {
      const closed = once(server.close(), "close");
      // Browsers hold connections open without using them.
      const timer = setTimeout(() => server.closeAllConnections(), 3000);
      await closed;
      clearTimeout(timer);
    },
  };
}
