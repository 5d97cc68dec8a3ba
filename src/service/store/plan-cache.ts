import type { Generated, Kysely } from "kysely";
import type { Day } from "../../engine/calendar/days.ts";
import type { PlanCache } from "../../engine/read/model/plan-cache.ts";
import type { Submitted } from "../../engine/read/model/submission.ts";
import { TOOLS } from "../../engine/read/model/tools.ts";
import type { Json } from "./columns.ts";
import { json } from "./columns.ts";
import type { Db } from "./database.ts";

type PlanCacheTables = {
  cached_plans: {
    key: string;
    client: string;
    plan: Json<unknown>;
    only_on: string | null;
    created_at: Generated<Date>;
  };
};

export class PostgresPlanCache implements PlanCache {
  constructor(private readonly open: () => Promise<Db>) {}

  async get(key: string, today: Day): Promise<Submitted | undefined> {
    const row = await (await this.db())
      .selectFrom("cached_plans")
      .select("plan")
      .where("key", "=", key)
      .where((eb) => eb.or([eb("only_on", "is", null), eb("only_on", "=", today)]))
      .executeTakeFirst();
    // An entry in another release's shape is only a miss.
    return TOOLS.submit_reading.schema.safeParse(row?.plan).data;
  }

  async put(key: string, client: string, submitted: Submitted, onlyOn: Day | null): Promise<void> {
    const row = { key, client, plan: json(submitted), only_on: onlyOn };
    await (await this.db())
      .insertInto("cached_plans")
      .values(row)
      .onConflict((conflict) => conflict.column("key").doUpdateSet(row))
      .execute();
  }

  async forget(client: string): Promise<void> {
    await (await this.db()).deleteFrom("cached_plans").where("client", "=", client).execute();
  }

  private async db(): Promise<Kysely<PlanCacheTables>> {
    return (await this.open()).withTables<PlanCacheTables>();
  }
}
