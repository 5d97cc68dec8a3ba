import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";
import { openBridge } from "./bridge.ts";
import { RecoveringDatabase } from "./recovering.ts";
import { SharedSession } from "./shared-session.ts";

/** The worker thread that owns PGlite, so that its queries never pause the service's event loop. */

const { dir, socket } = workerData as { dir: string; socket: string };

const data = join(dir, "postgres");
const database = new RecoveringDatabase(data);

async function openDatabase(): Promise<void> {
  if (!existsSync(data)) {
    // Set up elsewhere and renamed, so that a kill halfway leaves nothing that looks like a database.
    const fresh = `${data}.new`;
    rmSync(fresh, { recursive: true, force: true });
    await (await PGlite.create(fresh)).close();
    renameSync(fresh, data);
  }
  await database.open();
}

// The socket is the lock, so it is taken before the files are touched and given up after they are closed.
const bridge = await openBridge(new SharedSession((bytes) => opened.then(() => database.execute(bytes))), socket);
parentPort?.postMessage("locked");
const opened = openDatabase();
await opened;
parentPort?.postMessage("open");
parentPort?.once("message", async () => {
  bridge.dropConnections();
  await database.close();
  await bridge.close();
  parentPort?.close();
});
