import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import pg from "pg";
import { vi } from "vitest";
import manifest from "../../package.json" with { type: "json" };

const CACHE = fileURLToPath(new URL("../../node_modules/.cache/plumbline", import.meta.url));
const EMPTY = `${CACHE}/pglite-${manifest.dependencies["@electric-sql/pglite"]}`;

type Running = Awaited<ReturnType<typeof startDatabase>>;

const free: Running[] = [];
const lent = new Map<string, Promise<Running>>();

/**
 * Links a new data folder to an embedded database that is already running, and emptied.
 * The product joins it as it would another process's, and runs every migration.
 */
export async function lendDatabase(dataDir: string) {
  const dir = resolve(dataDir, "database");
  if (!existsSync(dir) && !lent.has(dir)) lent.set(dir, linkDatabase(dir));
  await lent.get(dir);
}

export async function takeBackDatabases() {
  free.push(...(await Promise.all(lent.values())));
  lent.clear();
}

async function linkDatabase(dir: string) {
  const database = free.pop() ?? (await startDatabase());
  const client = new pg.Client(database.connection);
  await client.connect();
  const { rows } = await client.query("SELECT nspname FROM pg_namespace WHERE nspname !~ '^(pg_|information_schema)'");
  // Restoring a dump changes the settings of the one session that all connections share.
  await client.query(`DROP SCHEMA ${rows.map(({ nspname }) => nspname)} CASCADE; CREATE SCHEMA public;
    RESET ALL; SET search_path TO public; SELECT pg_advisory_unlock_all()`);
  await client.end();
  mkdirSync(resolve(dir, ".."), { recursive: true });
  symlinkSync(database.dir, dir);
  return database;
}

async function startDatabase() {
  const dataDir = mkdtempSync(join(tmpdir(), "database-"));
  await giveOwnDatabase(dataDir);
  const { openEmbedded } = await vi.importActual("../../src/service/store/embedded/open.ts");
  const { connection } = await openEmbedded(dataDir, "service");
  return { dir: join(dataDir, "database"), connection };
}

/** For tests of who opens the files. An empty Postgres takes seconds to create, so one is kept and copied. */
export async function giveOwnDatabase(dataDir: string) {
  await makeEmptyDatabase();
  const dir = resolve(dataDir, "database");
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  cpSync(EMPTY, `${dir}/postgres`, { recursive: true });
}

async function makeEmptyDatabase() {
  if (existsSync(EMPTY)) return;
  const { PGlite } = await import("@electric-sql/pglite");
  mkdirSync(CACHE, { recursive: true });
  const fresh = mkdtempSync(`${EMPTY}-`);
  await (await PGlite.create(fresh)).close();
  try {
    renameSync(fresh, EMPTY);
  } catch (error) {
    // Another worker may have finished first.
    if (!existsSync(EMPTY)) throw error;
    rmSync(fresh, { recursive: true });
  }
}
