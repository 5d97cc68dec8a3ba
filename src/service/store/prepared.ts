import type { PostgresPool, PostgresPoolClient } from "kysely";
import type pg from "pg";

/** Each connection keeps every statement that it has prepared, so their number is bounded. */
const MOST_STATEMENTS = 300;
/** Postgres's code for, among other things, "cached plan must not change result type". */
const FEATURE_NOT_SUPPORTED = "0A000";

/** A pool whose statements are parsed and planned once for each connection, which costs more than running most of them. */
export function preparing(pool: pg.Pool): PostgresPool {
  const names = new Map<string, string>();
  let named = 0;
  const run = async (client: pg.PoolClient, text: string, values: unknown[]): Promise<pg.QueryResult> => {
    // Text without parameters may be several statements, which cannot be prepared.
    if (values.length > 0 && named < MOST_STATEMENTS && !names.has(text)) names.set(text, `plumbline_${++named}`);
    try {
      return await client.query({ name: names.get(text), text, values });
    } catch (error) {
      // A newer release has added a column to a table that this reads. The next try prepares it afresh.
      if ((error as pg.DatabaseError).code === FEATURE_NOT_SUPPORTED) names.delete(text);
      throw error;
    }
  };
  return {
    end: () => pool.end(),
    connect: async () => {
      const client = await pool.connect();
      const query = (text: string, values: unknown[]) => run(client, text, values);
      // The type also has cursors, which nothing here uses.
      return { query, release: client.release } as unknown as PostgresPoolClient;
    },
  };
}
