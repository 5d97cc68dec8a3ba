import { Kysely, PostgresDialect } from "kysely";
import pg from "pg";
import type { Log } from "../../lib/log.ts";
import { messageOf, SetupError } from "../../lib/outcomes.ts";
import { openEmbedded, type ProcessKind } from "./embedded/open.ts";
import { migrate } from "./migrate.ts";
import { preparing } from "./prepared.ts";

/** So that the first question after a quiet spell does not wait for connections. */
const KEPT_OPEN = 2;
/** None is held while a warehouse or chat platform is awaited, so a few serve any number of questions. */
const MOST_OPEN = 5;

/** It knows no tables: each feature adds its own with `withTables`, and so can query no others. */
export type Db = Kysely<unknown>;

export type Connection =
  { host: string; port: number; user: string } | { connectionString?: string; connectionTimeoutMillis: number };

export interface Database {
  db: Db;
  /** For BullMQ, which has a pool of its own. */
  connection: Connection;
  isEmbedded: boolean;
  close(): Promise<void>;
}

/** Postgres at `url`, or else the embedded one under `dataDir`, migrated to this release's schema. */
export async function openDatabase(
  url: string | undefined,
  dataDir: string,
  kind: ProcessKind,
  log: Log,
): Promise<Database> {
  const embedded = url ? undefined : await openEmbedded(dataDir, kind);
  const connection = embedded?.connection ?? { connectionString: url, connectionTimeoutMillis: 10_000 };
  const pool = new pg.Pool({ ...connection, min: KEPT_OPEN, max: MOST_OPEN });
  // An unheard "error" event would end the process. A query in flight still gets its own error.
  const onLost = (err: Error): void => log.warn({ err }, "Lost a database connection");
  pool.on("error", onLost).on("connect", (client) => client.on("error", onLost));
  // The embedded database's connections share one session, in which their statements' names would clash.
  const db = new Kysely<unknown>({ dialect: new PostgresDialect({ pool: embedded ? pool : preparing(pool) }) });
  const close = async (): Promise<void> => {
    await db.destroy();
    await embedded?.close();
  };
  try {
    await migrate(db);
  } catch (error) {
    await close();
    throw new SetupError(`Cannot use the database ${url ? "at DATABASE_URL" : `in ${dataDir}`}: ${messageOf(error)}`);
  }
  return { db, connection, isEmbedded: embedded !== undefined, close };
}
