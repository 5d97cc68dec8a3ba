import type { Generated, Kysely } from "kysely";
import { sql } from "kysely";
import type { SavedContract } from "../../../engine/contract/saved.ts";
import type { Json } from "../../store/columns.ts";
import { json } from "../../store/columns.ts";
import type { Db } from "../../store/database.ts";
import type { Run } from "../run.ts";

type ExamTables = {
  exam_runs: {
    id: Generated<string>;
    client: string;
    contract_version: string;
    golden_version: string;
    model: string | null;
    passed: boolean;
    run: Json<Run>;
    leads_told: Generated<boolean>;
    ran_at: Generated<Date>;
  };
  live_contracts: { client: string; file_name: string; saved: Json<SavedContract> };
};

export interface LiveContract {
  client: string;
  file_name: string;
  saved: SavedContract;
}

/** Every exam that has been sat, and the contract that each client last served on. Runs are only ever added. */
export class Exams {
  private readonly db: Kysely<ExamTables>;

  constructor(db: Db) {
    this.db = db.withTables<ExamTables>();
  }

  async record(run: Run): Promise<void> {
    const { client, contract_version, golden_version, model, passed } = run;
    await this.db
      .insertInto("exam_runs")
      .values({ client, contract_version, golden_version, model, passed, run: json(run) })
      .execute();
  }

  /** The last run, with this model or none, that got as far as its cases. */
  async previous(client: string, model: string | null): Promise<Run | undefined> {
    const row = await this.db
      .selectFrom("exam_runs")
      .select("run")
      .where("client", "=", client)
      .where("model", model === null ? "is" : "=", model)
      .where(sql<boolean>`jsonb_array_length(run -> 'cases') > 0`)
      .orderBy("id", "desc")
      .limit(1)
      .executeTakeFirst();
    return row?.run;
  }

  /** The last run with no model of exactly this contract and golden set. */
  find(
    client: string,
    version: string,
    golden: string,
  ): Promise<{ id: string; run: Run; leads_told: boolean } | undefined> {
    const query = this.db
      .selectFrom("exam_runs")
      .select(["id", "run", "leads_told"])
      .where("client", "=", client)
      .where("model", "is", null);
    return query
      .where("contract_version", "=", version)
      .where("golden_version", "=", golden)
      .orderBy("id", "desc")
      .limit(1)
      .executeTakeFirst();
  }

  recent(client: string, limit: number): Promise<{ run: Run; ran_at: Date }[]> {
    const query = this.db.selectFrom("exam_runs").select(["run", "ran_at"]).where("client", "=", client);
    return query.orderBy("id", "desc").limit(limit).execute();
  }

  async markLeadsTold(id: string): Promise<void> {
    await this.db.updateTable("exam_runs").set({ leads_told: true }).where("id", "=", id).execute();
  }

  async count(): Promise<number> {
    return (
      await this.db.selectFrom("exam_runs").select(sql<number>`count(*)::int`.as("runs")).executeTakeFirstOrThrow()
    ).runs;
  }

  passes(): Promise<{ client: string; contract_version: string; model: string | null }[]> {
    return this.db
      .selectFrom("exam_runs")
      .select(["client", "contract_version", "model"])
      .distinct()
      .where("passed", "=", true)
      .execute();
  }

  liveContracts(): Promise<LiveContract[]> {
    return this.db.selectFrom("live_contracts").selectAll().execute();
  }

  /** Keeps these clients' definitions, but no longer as what a broken file of that name falls back to. */
  async releaseFilesOf(clients: string[]): Promise<void> {
    await this.db.updateTable("live_contracts").set({ file_name: "" }).where("client", "in", clients).execute();
  }

  async keepLive({ client, file_name, saved }: LiveContract): Promise<void> {
    const row = { client, file_name, saved: json(saved) };
    await this.db
      .insertInto("live_contracts")
      .values(row)
      .onConflict((conflict) => conflict.column("client").doUpdateSet(row))
      .execute();
  }
}
