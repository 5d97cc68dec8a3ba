import type { Kysely } from "kysely";
import { type Selectable, type SelectQueryBuilder, sql } from "kysely";
import type { VerdictLookup } from "../../../engine/ask/verdict-marks.ts";
import type { Db } from "../../store/database.ts";
import { lockItem, type Report, updateState, withEvidence } from "./review-items.ts";
import type { ReviewTables } from "./schema.ts";

export type Verdict = Selectable<ReviewTables["verdicts"]>;

/** A verdict, beside one of the answers that it was on. */
export type JudgedResult = Omit<Verdict, "id"> & Pick<Report, "evidence" | "result_key"> & { client: string };

/** What leads have decided. Verdicts are only ever added. */
export class Verdicts implements VerdictLookup {
  private readonly db: Kysely<ReviewTables>;

  constructor(db: Db) {
    this.db = db.withTables<ReviewTables>();
  }

  /**
   * Gives a verdict on those of an item's waiting reports that `choose` returns. It runs under the item's lock,
   * so of two leads acting at once the second sees what the first did.
   */
  give(
    itemId: number,
    given: Pick<Verdict, "verdict" | "note" | "given_by">,
    choose: (waiting: Report[], last: Verdict | undefined) => Report[],
  ): Promise<Verdict> {
    return this.db.transaction().execute(async (db) => {
      await lockItem(db, itemId);
      const waiting = await db
        .selectFrom("reports")
        .selectAll()
        .where("item_id", "=", itemId)
        .where("verdict_id", "is", null)
        .where("withdrawn", "=", false)
        .orderBy("id")
        .execute();
      const ids = choose(waiting.map(withEvidence), (await verdictsOn(itemId, db)).at(-1)).map(({ id }) => id);
      const verdict = await db
        .insertInto("verdicts")
        .values({ ...given, item_id: itemId })
        .returningAll()
        .executeTakeFirstOrThrow();
      await db.updateTable("reports").set({ verdict_id: verdict.id }).where("id", "in", ids).execute();
      await updateState(db, itemId);
      return verdict;
    });
  }

  on(itemId: number): Promise<Verdict[]> {
    return verdictsOn(itemId, this.db);
  }

  /** Those that the askers have yet to hear. */
  unannounced(id?: number): Promise<Verdict[]> {
    const query = this.db.selectFrom("verdicts").selectAll().where("announced", "=", false);
    return (id === undefined ? query : query.where("id", "=", id)).execute();
  }

  async markAnnounced(id: number): Promise<void> {
    await this.db.updateTable("verdicts").set({ announced: true }).where("id", "=", id).execute();
  }

  /** The latest verdict on a result. "Out of scope" says nothing of the figures, so it is skipped. */
  async latestOn(resultKey: string): Promise<JudgedResult | undefined> {
    const row = await this.judged()
      .where("result_key", "=", resultKey)
      .where("verdict", "<>", "out_of_scope")
      .orderBy("verdicts.id", "desc")
      .limit(1)
      .executeTakeFirst();
    return row && withEvidence(row);
  }

  /** Results whose last verdict is "right", newest first, that hold every one of these words. */
  async verified(clients: string[], words: string[], limit: number): Promise<JudgedResult[]> {
    const lastOfEach = this.judged()
      .distinctOn("result_key")
      .where(sql<boolean>`client = ANY(${clients})`)
      .where("result_key", "is not", null)
      .where("verdict", "<>", "out_of_scope")
      .orderBy("result_key")
      .orderBy("verdicts.id", "desc");
    const text = sql`lower(concat_ws(' ', evidence ->> 'question', evidence -> 'answer' ->> 'text', note))`;
    const rows = await this.db
      .selectFrom(lastOfEach.as("last"))
      .selectAll()
      .where("verdict", "=", "right")
      .where((eb) => eb.and(words.map((word) => sql<boolean>`strpos(${text}, lower(${word})) > 0`)))
      .orderBy("given_at", "desc")
      .limit(limit)
      .execute();
    return rows.map(withEvidence);
  }

  private judged(): SelectQueryBuilder<
    ReviewTables,
    "verdicts" | "reports" | "items",
    Omit<JudgedResult, "evidence"> & { evidence: unknown }
  > {
    return this.db
      .selectFrom("verdicts")
      .innerJoin("reports", "reports.verdict_id", "verdicts.id")
      .innerJoin("items", "items.id", "verdicts.item_id")
      .select(["verdicts.item_id", "verdict", "note", "given_by", "given_at", "announced"])
      .select(["evidence", "result_key", "client"]);
  }
}

function verdictsOn(itemId: number, db: Kysely<ReviewTables>): Promise<Verdict[]> {
  return db.selectFrom("verdicts").selectAll().where("item_id", "=", itemId).orderBy("id").execute();
}
