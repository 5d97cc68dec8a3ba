import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import manifest from "../../package.json" with { type: "json" };

const CACHE = fileURLToPath(new URL("../../node_modules/.cache/plumbline", import.meta.url));
const EMPTY = `${CACHE}/pglite-${manifest.dependencies["@electric-sql/pglite"]}`;

let made: Promise<void> | undefined;

/**
 * Gives a new data folder the files of an empty Postgres, which take seconds to create and a moment to copy.
 * They hold none of our tables, so every migration still runs.
 */
export async function copyEmptyDatabase(dataDir: string) {
  made ??= makeEmptyDatabase();
  await made;
  const dir = resolve(dataDir, "database");
  if (existsSync(dir)) return;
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
