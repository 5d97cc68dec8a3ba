import { sql } from "kysely";
import { z } from "zod";
import { type LostQuery, lostQuerySchema } from "../../../engine/warehouse/warehouse.ts";
import { inMs } from "../../store/columns.ts";
import type { Db } from "../../store/database.ts";

const BATCH = 50;

const claimed = z.array(z.object({ id: z.coerce.string(), client: z.string(), lost: lostQuerySchema }));

/** Takes the charges that are due a look, and leaves them to be taken again after `againInMs` unless they are closed. */
export async function claimLost(db: Db, againInMs: number): Promise<{ id: string; client: string; lost: LostQuery }[]> {
  // An exam's account is the client's name and a suffix.
  const { rows } = await sql`
    UPDATE spending SET look_at = ${inMs(againInMs)}
    WHERE id IN (SELECT id FROM spending WHERE look_at <= now() ORDER BY look_at LIMIT ${BATCH} FOR UPDATE SKIP LOCKED)
    RETURNING id, split_part(client, ' ', 1) AS client, lost`.execute(db);
  return claimed.parse(rows);
}

/** With no `usd`, the estimate stands. */
export async function closeLost(db: Db, id: string, usd: number | undefined): Promise<void> {
  await sql`
    UPDATE spending SET settled_usd = coalesce(${usd ?? null}::float8, settled_usd), lost = NULL, look_at = NULL
    WHERE id = ${id}`.execute(db);
}
