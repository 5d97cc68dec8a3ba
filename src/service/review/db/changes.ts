import type { Kysely } from "kysely";
import { type Selectable, sql } from "kysely";
import { json } from "../../store/columns.ts";
import type { Db } from "../../store/database.ts";
import type { Edit } from "../edits.ts";
import { lockItem } from "./review-items.ts";
import type { ReviewTables } from "./schema.ts";

export type Change = Selectable<ReviewTables["changes"]>;
type Progress = Pick<Change, "state"> & Partial<Pick<Change, "findings" | "diff" | "decided_by">>;

/** Every change to a contract or golden set that a verdict has led to, whatever became of it. */
export class Changes {
  private readonly db: Kysely<ReviewTables>;

  constructor(db: Db) {
    this.db = db.withTables<ReviewTables>();
  }

  /** An edit that is already under way is not added again, so a double click makes one. */
  add(itemId: number, client: string, edit: Edit, { findings = [], ...progress }: Progress): Promise<Change> {
    return this.db.transaction().execute(async (db) => {
      await lockItem(db, itemId);
      const same = await db
        .selectFrom("changes")
        .selectAll()
        .where("item_id", "=", itemId)
        .where(sql<boolean>`edit::text = ${json(edit)}`)
        .where("state", "not in", ["rejected", "declined"])
        .executeTakeFirst();
      const row = { ...progress, item_id: itemId, client, edit: json(edit), findings: json(findings) };
      return same ?? db.insertInto("changes").values(row).returningAll().executeTakeFirstOrThrow();
    });
  }

  on(itemId: number): Promise<Change[]> {
    return this.db.selectFrom("changes").selectAll().where("item_id", "=", itemId).orderBy("id").execute();
  }

  inState(state: Change["state"]): Promise<Change[]> {
    return this.db.selectFrom("changes").selectAll().where("state", "=", state).orderBy("id").execute();
  }

  /** False if it was no longer in the state `from`. */
  async move(id: number, from: Change["state"], { findings, ...progress }: Progress): Promise<boolean> {
    const { numUpdatedRows } = await this.db
      .updateTable("changes")
      .set({ ...progress, findings: findings && json(findings) })
      .where("id", "=", id)
      .where("state", "=", from)
      .executeTakeFirst();
    return numUpdatedRows > 0;
  }
}
