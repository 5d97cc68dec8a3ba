import type { Kysely } from "kysely";
import { type Selectable, type SelectQueryBuilder, sql, type Updateable } from "kysely";
import type { Flag } from "../../chat/db/votes.ts";
import { inMs, json } from "../../store/columns.ts";
import type { Db } from "../../store/database.ts";
import type { Cause } from "../cause.ts";
import type { Evidence } from "../evidence.ts";
import { storedEvidenceSchema } from "../evidence.ts";
import type { ReviewTables } from "./schema.ts";

export type ReviewItem = Selectable<ReviewTables["items"]>;
export type Report = Omit<Selectable<ReviewTables["reports"]>, "evidence"> & { evidence: Evidence };

export function withEvidence<R extends { evidence: unknown }>(row: R): Omit<R, "evidence"> & { evidence: Evidence } {
  return { ...row, evidence: storedEvidenceSchema.parse(row.evidence) };
}

/** An item, with enough of its reports for a list. */
export interface ListedItem extends ReviewItem {
  question: string;
  reason: string | null;
  reports: number;
  flags: number;
}

/** Whose items may be seen. */
type Scope = string[] | "all";

interface Listing {
  clients: Scope;
  states?: ReviewItem["state"][];
  /** Flagged by a person, or only a question that could not be read. */
  kind?: "flag" | "gap";
  claimedBy?: string;
  limit?: number;
  offset?: number;
}

export const UNRESOLVED: ReviewItem["state"][] = ["open", "claimed"];

/** How often a question goes unread, with nobody flagging it, before the leads hear of it. */
const GAPS_WORTH_TELLING = 3;

/** The triage queue. An item is one cause, and a report is one answer that has it. */
export class ReviewItems {
  private readonly db: Kysely<ReviewTables>;

  constructor(db: Db) {
    this.db = db.withTables<ReviewTables>();
  }

  /** Adds a report to the unresolved item for its cause, or to a new one, and returns the item's id. */
  add(client: string, key: string, cause: Cause, report: NewReport): Promise<number> {
    return this.db.transaction().execute(async (db) => {
      const { id } = await db
        .insertInto("items")
        .values({ client, cause_key: key, cause: json(cause) })
        // The update changes nothing. It locks the item against a verdict, and returns it.
        .onConflict((conflict) =>
          conflict.columns(["client", "cause_key"]).where(sql<boolean>`state <> 'resolved'`).doUpdateSet({ client }),
        )
        .returning("id")
        .executeTakeFirstOrThrow();
      await db
        .insertInto("reports")
        .values({ ...report, item_id: id, evidence: json(report.evidence), flags: json(report.flags) })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
      await updateState(db, id);
      return id;
    });
  }

  /** False if a verdict came first. */
  reflag({ id, item_id }: Report, flags: Flag[], withdrawn: boolean): Promise<boolean> {
    return this.db.transaction().execute(async (db) => {
      await lockItem(db, item_id);
      const { numUpdatedRows } = await db
        .updateTable("reports")
        .set({ flags: json(flags), withdrawn })
        .where("id", "=", id)
        .where("verdict_id", "is", null)
        .executeTakeFirst();
      await updateState(db, item_id);
      return numUpdatedRows > 0;
    });
  }

  /** Only ever among the given clients' items. */
  find(id: number, clients: Scope): Promise<ReviewItem | undefined> {
    return this.of(clients).selectAll().where("id", "=", id).executeTakeFirst();
  }

  async reportsOf(id: number): Promise<Report[]> {
    const rows = await this.db.selectFrom("reports").selectAll().where("item_id", "=", id).orderBy("id").execute();
    return rows.map(withEvidence);
  }

  async latestReportOn(questionId: string): Promise<Report | undefined> {
    const query = this.db.selectFrom("reports").selectAll().where("question_id", "=", questionId);
    const row = await query.orderBy("id", "desc").limit(1).executeTakeFirst();
    return row && withEvidence(row);
  }

  /** Unresolved ones come first, flags before gaps and oldest first; then the rest, newest first. */
  list({ clients, states, kind, claimedBy, limit = 10_000, offset = 0 }: Listing): Promise<ListedItem[]> {
    const counts = sql<Pick<ListedItem, "question" | "reason" | "reports" | "flags">>`(
      SELECT (array_agg(evidence ->> 'question' ORDER BY id))[1] AS question,
        max(flags -> 0 ->> 'reason') AS reason,
        count(*)::int AS reports,
        sum(jsonb_array_length(flags))::int AS flags
      FROM reports WHERE item_id = items.id)`;
    const isWaiting = sql`state IN ('open', 'claimed')`;
    return this.of(clients)
      .crossJoinLateral(counts.as("counts"))
      .selectAll()
      .$if(states !== undefined, (query) => query.where("state", "in", states ?? []))
      .$if(kind !== undefined, (query) => query.where("counts.flags", kind === "flag" ? ">" : "=", 0))
      .$if(claimedBy !== undefined, (query) => query.where("claimed_by", "=", claimedBy ?? ""))
      .orderBy(sql`CASE WHEN NOT ${isWaiting} THEN 2 WHEN counts.flags = 0 THEN 1 ELSE 0 END`)
      .orderBy(sql`CASE WHEN ${isWaiting} THEN id ELSE -id END`)
      .limit(limit)
      .offset(offset)
      .execute();
  }

  /** False if someone else has it, or it no longer waits. */
  async claim(id: number, by: string): Promise<boolean> {
    const query = this.db.updateTable("items").set({ state: "claimed", claimed_by: by }).where("id", "=", id);
    return (await query.where("state", "=", "open").executeTakeFirst()).numUpdatedRows > 0;
  }

  /** Records how far the chasing has got, and when to look again, if ever. */
  async chased(id: number, stage: ReviewItem["stage"], againInMs?: number): Promise<void> {
    const due_at = againInMs === undefined ? null : inMs(againInMs);
    await this.db.updateTable("items").set({ stage, due_at }).where("id", "=", id).execute();
  }

  /** Items that someone should be told about now. */
  due(id?: number): Promise<ReviewItem[]> {
    return this.db
      .selectFrom("items")
      .selectAll()
      .where("state", "in", UNRESOLVED)
      .where("due_at", "<=", inMs(0))
      .$if(id !== undefined, (query) => query.where("id", "=", id ?? 0))
      .execute();
  }

  /** For each client, the unclaimed items that a lead should be reading. */
  unread(): Promise<{ client: string; count: number; oldest: Date }[]> {
    return this.db
      .selectFrom("items")
      .select(["client", sql<number>`count(*)::int`.as("count"), sql<Date>`min(opened_at)`.as("oldest")])
      .where("state", "=", "open")
      .where("stage", "<>", "quiet")
      .groupBy("client")
      .execute();
  }

  private of(clients: Scope): SelectQueryBuilder<ReviewTables, "items", object> {
    const items = this.db.selectFrom("items");
    return clients === "all" ? items : items.where(sql<boolean>`client = ANY(${clients})`);
  }
}

interface NewReport {
  question_id: string;
  result_key: string | null;
  evidence: Evidence;
  flags: Flag[];
}

/** Held to the end of the transaction, so that what happens to one item happens in turn. */
export function lockItem(db: Kysely<ReviewTables>, id: number): Promise<ReviewItem> {
  return db.selectFrom("items").selectAll().where("id", "=", id).forUpdate().executeTakeFirstOrThrow();
}

/**
 * Sets an item's state from its reports. A withdrawn item reopens at the stage that it had reached, so that toggling a
 * vote does not message the leads twice. If its next reminder fell due while it was withdrawn, it starts from the top.
 */
export async function updateState(db: Kysely<ReviewTables>, id: number): Promise<void> {
  const found = await lockItem(db, id);
  const hasLapsed =
    found.state === "withdrawn" && found.stage !== "new" && (found.due_at?.getTime() ?? 0) <= Date.now();
  const fresh = hasLapsed ? { stage: "quiet" as const, claimed_by: null, due_at: null } : {};
  const item = { ...found, ...fresh };
  const reports = await db
    .selectFrom("reports")
    .select(["flags", "withdrawn", "verdict_id"])
    .where("item_id", "=", id)
    .execute();
  const waiting = reports.filter((report) => report.verdict_id === null && !report.withdrawn);
  const ending = reports.some((report) => report.verdict_id !== null) ? "resolved" : "withdrawn";
  const changes: Updateable<ReviewTables["items"]> = {
    state: waiting.length === 0 ? ending : item.claimed_by ? "claimed" : "open",
    ...fresh,
  };
  const isWorthTelling = waiting.some(({ flags }) => flags.length > 0) || waiting.length >= GAPS_WORTH_TELLING;
  await db
    .updateTable("items")
    .set(
      item.stage === "quiet" && isWorthTelling
        ? { ...changes, stage: "new", due_at: inMs(0), opened_at: inMs(0) }
        : changes,
    )
    .where("id", "=", id)
    .execute();
  // Withdrawn reports are dropped from a resolved item, so that flagging those answers again opens a new one.
  if (changes.state === "resolved")
    await db.deleteFrom("reports").where("item_id", "=", id).where("verdict_id", "is", null).execute();
}
