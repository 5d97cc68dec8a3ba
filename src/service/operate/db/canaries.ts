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
    /** When it last asked a real question. */
    asked_at: Date | null;
    wants_dry_run: Generated<boolean>;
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
      .set({ question_id, asked_at: inMs(0), due_at: inMs(nextInMs) })
      .where("client", "=", client)
      .where("due_at", "<=", inMs(0))
      .execute();
  }

  async wantDryRun({ client }: Canary, nextInMs: number): Promise<void> {
    await this.db
      .updateTable("canaries")
      .set({ wants_dry_run: true, due_at: inMs(nextInMs) })
      .where("client", "=", client)
      .where("due_at", "<=", inMs(0))
      .execute();
  }

  /** The clients whose dry run is now this process's to make. */
  async claimDryRuns(): Promise<string[]> {
    const claimed = await this.db
      .updateTable("canaries")
      .set({ wants_dry_run: false })
      .where("wants_dry_run", "=", true)
      .returning("client")
      .execute();
    return claimed.map(({ client }) => client);
  }

  async askNow(client: string): Promise<void> {
    await this.db
      .updateTable("canaries")
      .set({ asked_at: null, due_at: inMs(0) })
      .where("client", "=", client)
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
