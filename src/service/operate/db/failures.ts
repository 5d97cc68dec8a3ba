import type { Kysely } from "kysely";
import { sql } from "kysely";
import { shortened, storable } from "../../../lib/text/english.ts";
import { inMs } from "../../store/columns.ts";
import type { Db } from "../../store/database.ts";

type FailureTables = {
  job_failures: { queue: string; job: string; failures: number; last_error: string; failed_at: Date };
};

/** Work that has not gone through. */
export interface Failure {
  id: string;
  /** `answer` and `delivery`, or the name of the queue whose job throws. */
  kind: string;
  client: string | null;
  /** A job that is still being retried needs nobody to retry it. */
  state: "gave up" | "retrying";
  failures: number;
  at: Date;
  error: string | null;
}

/** A job that still fails is tried at every sweep, so one that has not failed for this long has gone through. */
const STILL_FAILING_MS = 10 * 60_000;
const SHOWN_FOR_MS = 7 * 24 * 60 * 60_000;

export class Failures {
  private readonly db: Kysely<FailureTables>;

  constructor(db: Db) {
    this.db = db.withTables<FailureTables>();
  }

  async noteThrown(queue: string, job: string, error: string): Promise<void> {
    const row = { last_error: storable(shortened(error, 500)), failed_at: inMs(0) };
    await this.db
      .insertInto("job_failures")
      .values({ queue, job, failures: 1, ...row })
      .onConflict((conflict) =>
        conflict.columns(["queue", "job"]).doUpdateSet({ ...row, failures: sql`job_failures.failures + 1` }),
      )
      .execute();
  }

  /** The last week's, newest first. */
  async list(): Promise<Failure[]> {
    const { rows } = await sql<Failure>`
      SELECT id, 'answer' AS kind, client, 'gave up' AS state, claims AS failures, received_at AS at, last.error
      FROM questions, LATERAL (
        SELECT status, coalesce(detail, reason) AS error FROM attempts WHERE question_id = questions.id ORDER BY id DESC LIMIT 1
      ) AS last
      WHERE received_at > ${inMs(-SHOWN_FOR_MS)} AND settled AND NOT retried AND last.status = 'error' AND origin <> 'canary'
      UNION ALL
      SELECT id, 'delivery', client, CASE state WHEN 'undeliverable' THEN 'gave up' ELSE 'retrying' END, failures, received_at, last_error
      FROM deliveries JOIN questions ON id = question_id
      WHERE received_at > ${inMs(-SHOWN_FOR_MS)} AND failures > 0 AND state IN ('open', 'shown', 'undeliverable')
      UNION ALL
      SELECT job, queue, NULL, 'retrying', failures, failed_at, last_error FROM job_failures WHERE failed_at > ${inMs(-STILL_FAILING_MS)}
      ORDER BY at DESC`.execute(this.db);
    return rows;
  }
}
