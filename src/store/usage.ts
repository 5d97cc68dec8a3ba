import { sql } from "kysely";
import type { Db } from "./database.ts";
import { IS_UNFINISHED } from "./tables.ts";

/** One client's week. A figure is null when there was nothing to measure. */
export interface Week {
  starts: string;
  questions: number;
  flagged: number;
  cost_usd: number;
  p95_ms: number | null;
  hours_to_verdict: number | null;
}

/** Figures about the bot's own work. */
export class Usage {
  constructor(private readonly db: Db) {}

  /** The last `count` weeks, from Monday in UTC, the current one included. */
  async weeksOf(client: string, count: number): Promise<Week[]> {
    const { rows } = await sql<Week>`
      SELECT to_char(monday AT TIME ZONE 'UTC', 'YYYY-MM-DD') AS starts, asked.*, judged.*
      FROM generate_series(0, ${count}::int - 1) AS ago,
        LATERAL (SELECT date_trunc('week', now(), 'UTC') - ago * interval '168 hours' AS monday) AS week,
        LATERAL (
          SELECT count(*)::int AS questions,
            count(*) FILTER (WHERE EXISTS (SELECT FROM votes WHERE question_id = questions.id AND vote = 'down'))::int AS flagged,
            coalesce(sum(cost_usd), 0) AS cost_usd,
            percentile_disc(0.95) WITHIN GROUP (ORDER BY ms) AS p95_ms
          FROM questions,
            LATERAL (SELECT sum(cost_usd) AS cost_usd, sum(ms)::int AS ms FROM attempts WHERE question_id = questions.id) AS spent
          WHERE client = ${client} AND origin = 'person'
            AND received_at >= monday AND received_at < monday + interval '168 hours'
        ) AS asked,
        LATERAL (
          SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY extract(epoch FROM given_at - opened_at) / 3600) AS hours_to_verdict
          FROM verdicts JOIN items ON items.id = item_id
          WHERE client = ${client} AND given_at >= monday AND given_at < monday + interval '168 hours'
        ) AS judged
      ORDER BY monday`.execute(this.db);
    return rows;
  }

  /** Unfinished work by queue. It is counted here and not in BullMQ, which may have lost some. */
  async backlog(): Promise<Record<string, number>> {
    const { rows } = await sql<Record<string, number>>`SELECT
      (SELECT count(*)::int FROM questions WHERE NOT settled) AS answers,
      (SELECT count(*)::int FROM deliveries WHERE ${IS_UNFINISHED}) AS deliveries,
      (SELECT count(*)::int FROM questions WHERE triage_due > 0) AS triage`.execute(this.db);
    return rows[0] ?? {};
  }
}
