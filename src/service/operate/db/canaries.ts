import type { Generated, Kysely } from "kysely";
import { type Selectable, sql } from "kysely";
import { inMs } from "../../store/columns.ts";
import type { Db } from "../../store/database.ts";

type CanaryTables = {
  canaries: {
    client: string;
    due_at: Date;
    /** The question that is on its way. */
    question_id: string | null;
    failure: string | null;
    told_failing: Generated<boolean>;
  };
};

export type Canary = Selectable<CanaryTables["canaries"]>;

/** Each client's last test question. Every process tends them, so each update is conditional and only one process wins it. */
export class Canaries {
  private readonly db: Kysely<CanaryTables>;

  constructor(db: Db) {
    this.db = db.withTables<CanaryTables>();
  }

  all(): Promise<Canary[]> {
    return this.db.selectFrom("canaries").selectAll().execute();
  }

  async enrol(client: string, firstInMs: number): Promise<void> {
    await this.db
      .insertInto("canaries")
      .values({ client, due_at: inMs(firstInMs) })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  async asked({ client }: Canary, question_id: string, nextInMs: number): Promise<void> {
    await this.db
      .updateTable("canaries")
      .set({ question_id, due_at: inMs(nextInMs) })
      .where("client", "=", client)
      .where("due_at", "<=", inMs(0))
      .execute();
  }

  async judged({ client, question_id }: Canary, failure: string | null): Promise<void> {
    await this.db
      .updateTable("canaries")
      .set({ question_id: null, failure })
      .where("client", "=", client)
      .where("question_id", "=", question_id)
      .execute();
  }

  /** Those that have started or stopped failing since the operator was told. If `tell` throws, they stay untold. */
  async tellChanges(tell: (changed: Canary[]) => Promise<void>): Promise<void> {
    const isFailing = sql<boolean>`(failure is not null)`;
    const changed = await this.db
      .updateTable("canaries")
      .set({ told_failing: isFailing })
      .where("told_failing", "<>", isFailing)
      .returningAll()
      .execute();
    if (changed.length === 0) return;
    // Not a transaction: `tell` reads the database, and the embedded one serves one transaction at a time.
    try {
      await tell(changed);
    } catch (error) {
      await this.db
        .updateTable("canaries")
        .set({ told_failing: sql`not told_failing` })
        .where(
          "client",
          "in",
          changed.map(({ client }) => client),
        )
        .execute();
      throw error;
    }
  }
}
