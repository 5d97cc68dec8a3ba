import { sql } from "kysely";
import { unique } from "../src/lib/collections.ts";
import { repeating } from "../src/lib/repeating.ts";
import { forgetOlderThan } from "../src/service/operate/db/retention.ts";
import type { Runtime } from "../src/service/runtime.ts";
import { syncSchedules } from "../src/service/schedule/sync.ts";
import type { Database } from "../src/service/store/database.ts";
import type { Closable } from "../src/service/store/queue/backend.ts";

const BATCH = 2000;
const VACUUM_EVERY_MS = 60 * 60_000;
/** Few enough to stay inside Slack's limit on looking people up. */
const LEADS_PER_SWEEP = 4;

/** Queues again whatever Postgres says is unfinished. It runs on a timer, because a repeating job could be lost too. */
export function startSweeper(
  runtime: Runtime,
  database: Database,
  everyMs: number,
  retentionDays: number | undefined,
): Closable {
  const { engine, stores, queues, messenger } = runtime;
  const requeue = async (): Promise<void> => {
    for (const { id, settled } of await stores.questions.unfinished(everyMs, BATCH)) {
      await (settled ? queues.deliver(id, "answer") : queues.start(id));
    }
    for (const id of await stores.questions.untriaged(BATCH)) await queues.triage("answer", id);
    for (const { id } of await stores.items.due()) await queues.triage("item", id);
    for (const { id } of await stores.verdicts.unannounced()) await queues.triage("verdict", id);
    for (const { id } of await stores.changes.inState("testing")) await queues.triage("change", id);
  };

  const findLeads = async (): Promise<void> => {
    const leads = unique([...engine.contracts.values()].flatMap(({ access }) => access.account_leads));
    for (const email of (await stores.contacts.toLookFor(leads)).slice(0, LEADS_PER_SWEEP)) await messenger.find(email);
  };

  const forget = async (): Promise<void> => {
    if (retentionDays) await forgetOlderThan(retentionDays, database.db);
  };

  let vacuumedAt = Date.now();
  // PGlite has no autovacuum.
  const vacuum = async (): Promise<void> => {
    if (!database.isEmbedded || Date.now() - vacuumedAt < VACUUM_EVERY_MS) return;
    vacuumedAt = Date.now();
    await sql`VACUUM ANALYZE`.execute(database.db);
  };

  const chores = Object.entries({ requeue, findLeads, forget, vacuum, schedules: () => syncSchedules(runtime) }).map(
    ([chore, work]) => repeating(everyMs, work, (err) => engine.log.warn({ err, chore }, "A sweep failed")),
  );
  return { close: async () => void (await Promise.all(chores.map((chore) => chore.close()))) };
}
