import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { freePort } from "./loopback.ts";

/** A missing prerequisite fails the test; it never skips. */
export function findProgram(names: string[], install: string, otherDirs: string[] = []) {
  const dirs = [...otherDirs, ...(process.env.PATH ?? "").split(delimiter)];
  const found = dirs.flatMap((dir) => names.map((name) => join(dir, name))).find(existsSync);
  if (!found) throw new Error(`${names[0]} is not installed. On Debian or Ubuntu: apt-get install ${install}`);
  return found;
}

/** Resolves once its output matches `ready`. */
export async function startProcess(program: string, args: string[], ready: RegExp, options: object = {}) {
  const child = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(child, "exit");
  let output = "";
  await new Promise((resolve, reject) => {
    const read = (text: Buffer) => {
      output = (output + text).slice(-20_000);
      if (ready.test(output)) resolve(undefined);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    exited.then(() => reject(new Error(`${program} stopped:\n${output}`)), reject);
  });
  return {
    pid: child.pid,
    output: () => output,
    isRunning: () => child.exitCode === null && child.signalCode === null,
    /** Resolves to the exit code. */
    stop: async (signal: NodeJS.Signals = "SIGINT") => {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}

/** A server that can crash and come back on the same port and files. */
async function restartable(dir: string, crash: NodeJS.Signals, start: () => ReturnType<typeof startProcess>) {
  let running = await start();
  return {
    restart: async (whileDown?: () => Promise<unknown>) => {
      await running.stop(crash);
      await whileDown?.();
      running = await start();
    },
    close: async () => {
      await running.stop();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

export async function startRedis() {
  const [dir, port] = [mkdtempSync(join(tmpdir(), "plumbline-redis-")), await freePort()];
  const args = `--port ${port} --bind 127.0.0.1 --appendonly yes --maxmemory-policy noeviction --dir`.split(" ");
  const start = () => startProcess(findProgram(["redis-server"], "redis-server"), [...args, dir], /Ready to accept/);
  return { url: `redis://127.0.0.1:${port}`, ...(await restartable(dir, "SIGKILL", start)) };
}

export async function startPostgres() {
  const debian = existsSync("/usr/lib/postgresql")
    ? readdirSync("/usr/lib/postgresql").map((version) => `/usr/lib/postgresql/${version}/bin`)
    : [];
  const initdb = findProgram(["initdb"], "postgresql", debian);
  const [dir, port] = [mkdtempSync(join(tmpdir(), "plumbline-postgres-")), await freePort()];
  // Postgres refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;
  if (user) chownSync(dir, user.uid, user.gid);
  const options = { ...user, cwd: dir };
  execFileSync(
    initdb,
    ["-D", dir, "-U", "plumbline", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"],
    options,
  );
  const args = ["-D", dir, "-p", String(port), "-h", "127.0.0.1", "-k", dir];
  const start = () => startProcess(join(initdb, "../postgres"), args, /ready to accept connections/, options);
  // SIGQUIT is Postgres's immediate shutdown, after which it recovers as from a crash.
  return { url: `postgres://plumbline@127.0.0.1:${port}/postgres`, ...(await restartable(dir, "SIGQUIT", start)) };
}
