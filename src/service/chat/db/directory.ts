import { type Kysely, sql } from "kysely";
import type { Platform } from "../../../engine/ask/access/principal.ts";
import type { Db } from "../../store/database.ts";
import type { ChatTables } from "./schema.ts";

export interface DirectoryEntry {
  /** Undefined if it was never looked up, is too old, or has changed since. */
  value: unknown;
  /** How many changes had been reported when this was read. A new value is saved with it. */
  changes: number;
}

/**
 * What a platform last said of its channels and people, shared by every process. Changes are counted and not timed, so
 * one that is reported while a look-up is in flight still outdates that look-up, whatever the clocks say.
 */
export class DirectoryStore {
  private readonly db: Kysely<ChatTables>;

  constructor(
    db: Db,
    private readonly platform: Platform,
  ) {
    this.db = db.withTables<ChatTables>();
  }

  /** `wanted` gives each key the time from which a look-up will do. */
  async read(wanted: Map<string, Date>): Promise<Map<string, DirectoryEntry>> {
    const rows = await this.db
      .selectFrom("directory")
      .selectAll()
      .where("platform", "=", this.platform)
      .where(sql<boolean>`key = ANY(${[...wanted.keys()]})`)
      .execute();
    return new Map(
      rows.map(({ key, value, looked_at, changes, changes_seen }) => {
        const isCurrent = changes === changes_seen && looked_at !== null && looked_at >= (wanted.get(key) as Date);
        return [key, { value: isCurrent ? value : undefined, changes }];
      }),
    );
  }

  /** How many changes have been reported of each key of a kind, for those that have any. */
  async changesOf(kind: string): Promise<Map<string, number>> {
    const query = this.db.selectFrom("directory").select(["key", "changes"]).where("platform", "=", this.platform);
    const rows = await query.where("key", "like", `${kind} %`).where("changes", ">", 0).execute();
    return new Map(rows.map(({ key, changes }) => [key, changes]));
  }

  /** `lookedAt` is when the look-up began. */
  async save(entries: Map<string, DirectoryEntry>, lookedAt: Date): Promise<void> {
    const rows = JSON.stringify([...entries].map(([key, entry]) => ({ key, ...entry })));
    await sql`
      INSERT INTO directory (platform, key, value, looked_at, changes_seen)
      SELECT ${this.platform}, key, value, ${lookedAt}, changes
      FROM jsonb_to_recordset(${rows}) AS entry(key text, value jsonb, changes integer) ORDER BY key
      ON CONFLICT (platform, key) DO UPDATE
      SET value = excluded.value, looked_at = excluded.looked_at, changes_seen = excluded.changes_seen
      WHERE directory.looked_at IS NULL OR directory.looked_at <= excluded.looked_at`.execute(this.db);
  }

  async noteChange(key: string): Promise<void> {
    await this.db
      .insertInto("directory")
      .values({ platform: this.platform, key, changes: 1 })
      .onConflict((conflict) =>
        conflict.columns(["platform", "key"]).doUpdateSet({ changes: sql`directory.changes + 1` }),
      )
      .execute();
  }
}
