import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import type { Guest, SharedSession } from "./shared-session.ts";
import { firstMessage, message, PROTOCOL_3, typeOf } from "./wire.ts";

/** Serves the session on a Unix socket, so that the ordinary `pg` driver can use it. Folder permissions are its only login. */
export async function openBridge(
  session: SharedSession,
  path: string,
): Promise<{ dropConnections(): void; close(): Promise<void> }> {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket));
    serve(socket, session);
  });
  await once(server.listen(path), "listening");
  const dropConnections = (): void => {
    for (const socket of sockets) socket.destroy();
  };
  return {
    dropConnections,
    close: async () => {
      dropConnections();
      await once(server.close(), "close");
    },
  };
}

function serve(socket: Socket, session: SharedSession): void {
  const guest: Guest = {
    searchPath: "public",
    channels: new Set(),
    send: (bytes) => socket.write(bytes),
    dismiss: (bytes) => socket.end(bytes, () => socket.destroy()),
  };
  let unread: Buffer = Buffer.alloc(0);
  let batch: Buffer[] = [];
  let work = Promise.resolve();
  const inTurn = (step: () => Promise<void>): void => {
    work = work.then(step).catch((error: Error) => void socket.destroy(error));
  };

  const greet = (startup: Buffer): void => {
    // Anything else is a request for encryption, which is declined.
    if (startup.length < 8 || startup.readInt32BE(4) !== PROTOCOL_3) return void socket.write("N");
    guest.searchPath = /search_path=("?\w+"?)/.exec(startup.toString())?.[1] ?? guest.searchPath;
    session.guests.add(guest);
    socket.write(Buffer.concat([message("R", Buffer.alloc(4)), message("Z", Buffer.from("I"))]));
  };

  const receive = (frame: Buffer): void => {
    const type = typeOf(frame);
    if (type === "X") return void socket.end();
    if (type === "Q")
      for (const [, channel = ""] of frame.toString("utf8", 5).matchAll(/(?:^|;)[ \t]*LISTEN\s+"?(\w+)/gim))
        guest.channels.add(channel);
    batch.push(frame);
    if (!"QSH".includes(type)) return;
    const whole = Buffer.concat(batch);
    batch = [];
    inTurn(() => session.run(guest, whole));
  };

  socket.on("data", (data) => {
    unread = Buffer.concat([unread, data]);
    for (
      let frame = firstMessage(unread, session.guests.has(guest));
      frame;
      frame = firstMessage(unread, session.guests.has(guest))
    ) {
      unread = unread.subarray(frame.length);
      (session.guests.has(guest) ? receive : greet)(frame);
    }
  });
  // The client sees its own error. Here it only means that "close" is coming.
  socket.on("error", () => socket.destroy());
  socket.on("close", () => inTurn(() => session.leave(guest)));
}
