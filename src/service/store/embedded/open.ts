import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Worker } from "node:worker_threads";
import { SetupError } from "../../../lib/outcomes.ts";
import { startThread } from "../../../lib/worker-thread.ts";

/** What is opening the database. A service must not rely on one that a command owns, since the command may exit at any moment. */
export type ProcessKind = "service" | "command";

export interface Embedded {
  connection: { host: string; port: number; user: string };
  close(): Promise<void>;
}

const PORT = 5432;
const ABANDONED_ELECTION_MS = 30_000;
const WAIT_FOR_COMMAND_MS = 60_000;

/**
 * The first process to arrive opens PGlite, and later ones reach it through that process's socket.
 * Two processes that both opened the files would lose data with no error.
 */
export async function openEmbedded(dataDir: string, kind: ProcessKind): Promise<Embedded> {
  const dir = resolve(dataDir, "database");
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  // A socket's path is limited to about 100 bytes, so the folder is reached through a short link.
  const links = mkdtempSync(join(tmpdir(), "plumbline-"));
  const host = join(links, "db");
  symlinkSync(dir, host);
  const removeLinks = (): void => rmSync(links, { recursive: true, force: true });
  try {
    const thread = await elect(dir, join(host, `.s.PGSQL.${PORT}`), kind);
    const close = async (): Promise<void> => {
      thread?.postMessage("close");
      if (thread) await once(thread, "exit");
      removeLinks();
    };
    return { connection: { host, port: PORT, user: "postgres" }, close };
  } catch (error) {
    removeLinks();
    throw error;
  }
}

/** The database's thread if this process became the owner, or undefined if it is to use another's. */
async function elect(dir: string, socket: string, kind: ProcessKind): Promise<Worker | undefined> {
  const ownerFile = join(dir, "owner");
  for (const giveUpAt = Date.now() + WAIT_FOR_COMMAND_MS; Date.now() < giveUpAt; await sleep(250)) {
    const role = await aloneIn(dir, async () => {
      if (await isListening(socket))
        return kind === "service" && readFileSync(ownerFile, "utf8") === "command" ? "wait" : "guest";
      rmSync(socket, { force: true });
      writeFileSync(ownerFile, kind);
      const thread = startThread("thread", import.meta.url, { dir, socket });
      await once(thread, "message");
      return { thread, opened: once(thread, "message") };
    });
    if (role === "guest") return undefined;
    if (role !== "wait") return role.opened.then(() => role.thread);
  }
  throw new SetupError(
    `A plumbline command is still using the database in ${dir}. Start the service once it has finished.`,
  );
}

/** Creating a folder is atomic, which makes it a lock around the election. */
async function aloneIn<T>(dir: string, work: () => Promise<T>): Promise<T> {
  const gate = join(dir, "electing");
  for (;;) {
    try {
      mkdirSync(gate);
      break;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
      const heldFor = Date.now() - (statSync(gate, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
      if (heldFor > ABANDONED_ELECTION_MS) rmSync(gate, { recursive: true, force: true });
      await sleep(25);
    }
  }
  try {
    return await work();
  } finally {
    rmSync(gate, { recursive: true, force: true });
  }
}

/** Only a missing socket or a refused connection proves that there is no owner. After any other error, assume that there is. */
function isListening(path: string): Promise<boolean> {
  return new Promise((settle) => {
    const socket = connect(path, () => {
      socket.destroy();
      settle(true);
    });
    socket.on("error", ({ code }: NodeJS.ErrnoException) => settle(code !== "ENOENT" && code !== "ECONNREFUSED"));
  });
}
