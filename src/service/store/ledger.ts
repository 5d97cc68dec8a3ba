import type { Generated } from "kysely";
import { sql } from "kysely";
import type { Account, Ledger, Reservation } from "../../engine/warehouse/budget/ledger.ts";
import type { LostQuery } from "../../engine/warehouse/warehouse.ts";
import { present } from "../../lib/collections.ts";
import { inMs, json } from "./columns.ts";
import type { Db } from "./database.ts";

/** Long enough for a query that was still on its way to have become a job. */
const LOOK_AFTER_MS = 60_000;

type LedgerTables = {
  spending: {
    id: Generated<string>;
    client: string;
    day: string;
    question_id: string | null;
    reserved_usd: number;
    settled_usd: number | null;
    expires_at: Date;
    lost: string | null;
    /** When to look for the lost query's job. */
    look_at: Date | null;
  };
};

export class PostgresLedger implements Ledger {
  /** The database is opened only when something costs money. */
  constructor(private readonly open: () => Promise<Db>) {}

  async reserve(
    { client, question, day, usd, dailyUsd }: Account,
    wantUsd: number,
    ttlMs: number,
  ): Promise<Reservation> {
    const { rows } = await sql<Reservation>`
      SELECT id, usd, limited_by AS "limitedBy"
      FROM reserve_spending(${client}, ${question}, ${day}, ${wantUsd}, ${usd}, ${dailyUsd}, ${inMs(ttlMs)})`.execute(
      await this.open(),
    );
    return present(rows[0], "reservation");
  }

  async settle(id: string, usd: number, lost?: LostQuery): Promise<void> {
    const db = (await this.open()).withTables<LedgerTables>();
    const unsure = lost && { lost: json(lost), look_at: inMs(LOOK_AFTER_MS) };
    await db
      .updateTable("spending")
      .set({ settled_usd: usd, ...unsure })
      .where("id", "=", id)
      .execute();
  }
}
