import { sql } from "kysely";
import type { Account, Ledger, Reservation } from "../budget/ledger.ts";
import type { Db } from "./database.ts";
import { inMs } from "./tables.ts";

export class PostgresLedger implements Ledger {
  /** The database is opened only when something costs money. */
  constructor(private readonly open: () => Promise<Db>) {}

  async reserve(
    { client, question, day, usd, dailyUsd }: Account,
    wantUsd: number,
    ttlMs: number,
  ): Promise<Reservation> {
    return (await this.open()).transaction().execute(async (db) => {
      // One reservation at a time for each client, or two workers could both take the last cent.
      await sql`SELECT pg_advisory_xact_lock(hashtext(${`spending ${client}`}))`.execute(db);
      const held = sql`CASE WHEN settled_usd IS NULL AND expires_at > now() THEN reserved_usd END`;
      const used = await db
        .selectFrom("spending")
        .select([
          sql<number>`coalesce(sum(settled_usd) FILTER (WHERE day = ${day}), 0)`.as("today"),
          sql<number>`coalesce(sum(settled_usd) FILTER (WHERE question_id = ${question}), 0)`.as("question"),
          sql<number>`coalesce(sum(${held}) FILTER (WHERE day = ${day}), 0)`.as("heldToday"),
          sql<number>`coalesce(sum(${held}) FILTER (WHERE question_id = ${question}), 0)`.as("heldForQuestion"),
        ])
        .where("client", "=", client)
        .where("question_id", question === null ? "is" : "is not", null)
        .where((eb) => eb.or([eb("day", "=", day), eb("question_id", "=", question ?? "")]))
        .executeTakeFirstOrThrow();
      const limits: [Reservation["limitedBy"], number][] = [
        ["question", Math.min(wantUsd, usd - used.question)],
        ["day", dailyUsd - used.today],
        ["others", Math.min(dailyUsd - used.today - used.heldToday, usd - used.question - used.heldForQuestion)],
      ];
      const [limitedBy, room] = limits.reduce((least, next) => (next[1] < least[1] ? next : least));
      const granted = Math.max(0, room);
      const { id } = await db
        .insertInto("spending")
        .values({ client, day, question_id: question, reserved_usd: granted, expires_at: inMs(ttlMs) })
        .returning("id")
        .executeTakeFirstOrThrow();
      return { id, usd: granted, limitedBy };
    });
  }

  async settle(id: string, usd: number): Promise<void> {
    await (await this.open()).updateTable("spending").set({ settled_usd: usd }).where("id", "=", id).execute();
  }
}
