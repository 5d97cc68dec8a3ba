import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";
import { openBridge } from "./bridge.ts";
import { SharedSession } from "./shared-session.ts";

/** The worker thread that owns PGlite, so that its queries never pause the service's event loop. */

const { dir, socket } = workerData as { dir: string; socket: string };

async function openDatabase(): Promise<PGlite> {
  const data = join(dir, "postgres");
  if (!existsSync(data)) {
    // Set up elsewhere and renamed, so that a kill halfway leaves nothing that looks like a database.
    const fresh = `${data}.new`;
    rmSync(fresh, { recursive: true, force: true });
    await (await PGlite.create(fresh)).close();
    renameSync(fresh, data);
  }
  return PGlite.create(data);
}

// The socket is the lock, so it is taken before the files are touched and given up after they are closed.
const bridge = await openBridge(new SharedSession(async (bytes) => (await database).execProtocolRaw(bytes)), socket);
parentPort?.postMessage("locked");
const database = openDatabase();
await database;
parentPort?.postMessage("open");
parentPort?.once("message", async () => {
  bridge.dropConnections();
  await (await database).close();
  await bridge.close();
  parentPort?.close();
});
