import { sql } from "kysely";
import type { Log } from "../src/log.ts";
import type { Closable } from "../src/queue/backend.ts";
import type { Queues } from "../src/queue/queues.ts";
import { repeating } from "../src/repeating.ts";
import type { Database } from "../src/store/database.ts";
import type { Questions } from "../src/store/questions.ts";

const BATCH = 2000;
const VACUUM_EVERY_MS = 60 * 60_000;

interface Dependencies {
  questions: Questions;
  queues: Queues;
  database: Database;
  everyMs: number;
  log: Log;
}

/** Queues again whatever Postgres says is unfinished. It runs on a timer, because a repeating job could be lost too. */
export function startSweeper({ questions, queues, database, everyMs, log }: Dependencies): Closable {
  let vacuumedAt = Date.now();
  const sweep = async (): Promise<void> => {
    for (const { id, settled } of await questions.unfinished(everyMs, BATCH)) {
      await (settled
        ? queues.deliver(id, "answer")
        : Promise.all([queues.answer(id), queues.deliver(id, "placeholder")]));
    }
    // PGlite has no autovacuum.
    if (database.isEmbedded && Date.now() - vacuumedAt > VACUUM_EVERY_MS) {
      vacuumedAt = Date.now();
      await sql`VACUUM ANALYZE`.execute(database.db);
    }
  };
  return repeating(everyMs, sweep, (err) => log.warn({ err }, "The sweep failed"));
}
