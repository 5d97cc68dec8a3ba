import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { freePort } from "./loopback.ts";
import { scratch } from "./scratch.ts";

/** A missing prerequisite fails the test; it never skips. */
export function findProgram(names: string[], install: string, otherDirs: string[] = []) {
  const dirs = [...otherDirs, ...(process.env.PATH ?? "").split(delimiter)];
  const found = dirs.flatMap((dir) => names.map((name) => join(dir, name))).find(existsSync);
  if (!found) throw new Error(`${names[0]} is not installed. On Debian or Ubuntu: apt-get install ${install}`);
  return found;
}

async function startServer(program: string, args: string[], ready: RegExp, options: object = {}) {
  const child = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(child, "exit");
  let output = "";
  await new Promise((resolve, reject) => {
    const read = (text: Buffer) => {
      output += text;
      if (ready.test(output)) resolve(undefined);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    exited.then(() => reject(new Error(`${program} stopped:\n${output}`)), reject);
  });
  return async () => {
    child.kill("SIGINT");
    await exited;
  };
}

export async function startRedis() {
  const port = await freePort();
  const args = [
    "--port",
    String(port),
    "--bind",
    "127.0.0.1",
    "--dir",
    scratch(),
    "--appendonly",
    "yes",
    "--maxmemory-policy",
    "noeviction",
  ];
  const close = await startServer(findProgram(["redis-server"], "redis-server"), args, /Ready to accept/);
  return { url: `redis://127.0.0.1:${port}`, close };
}

export async function startPostgres() {
  const debian = existsSync("/usr/lib/postgresql")
    ? readdirSync("/usr/lib/postgresql").map((version) => `/usr/lib/postgresql/${version}/bin`)
    : [];
  const initdb = findProgram(["initdb"], "postgresql", debian);
  const [dir, port] = [scratch(), await freePort()];
  // Postgres refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;
  if (user) chownSync(dir, user.uid, user.gid);
  execFileSync(initdb, ["-D", dir, "-U", "plumbline", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"], {
    ...user,
    cwd: dir,
  });
  const args = ["-D", dir, "-p", String(port), "-h", "127.0.0.1", "-k", dir];
  const close = await startServer(join(initdb, "../postgres"), args, /ready to accept connections/, {
    ...user,
    cwd: dir,
  });
  return { url: `postgres://plumbline@127.0.0.1:${port}/postgres`, close };
}
