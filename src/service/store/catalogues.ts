import type { Kysely } from "kysely";
import type { CatalogueData } from "../../engine/warehouse/catalogue/catalogue.ts";
import type { CatalogueStore, StoredCatalogue } from "../../engine/warehouse/catalogue/catalogues.ts";
import type { Json } from "./columns.ts";
import { json } from "./columns.ts";
import type { Db } from "./database.ts";

type CatalogueTables = {
  catalogues: { client: string; definition: string; data: Json<CatalogueData>; checked_at: Date };
};

export class PostgresCatalogues implements CatalogueStore {
  private readonly db: Kysely<CatalogueTables>;

  constructor(db: Db) {
    this.db = db.withTables<CatalogueTables>();
  }

  async get(client: string, definition: string, newerThan: number): Promise<StoredCatalogue | undefined> {
    const row = await this.db
      .selectFrom("catalogues")
      .select(["data", "checked_at"])
      .where("client", "=", client)
      .where("definition", "=", definition)
      .where("checked_at", ">", new Date(newerThan))
      .executeTakeFirst();
    return row && { data: row.data, checkedAt: row.checked_at.getTime() };
  }

  async put(client: string, definition: string, { data, checkedAt }: StoredCatalogue): Promise<void> {
    const row = { client, definition, data: json(data), checked_at: new Date(checkedAt) };
    await this.db
      .insertInto("catalogues")
      .values(row)
      .onConflict((conflict) => conflict.column("client").doUpdateSet(row))
      .execute();
  }
}
