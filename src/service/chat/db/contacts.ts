import type { Kysely } from "kysely";
import type { Platform } from "../../../engine/ask/access/principal.ts";
import { inMs, json } from "../../store/columns.ts";
import type { Db } from "../../store/database.ts";
import type { Address } from "../chat.ts";
import type { ChatTables } from "./schema.ts";

const LOOK_AGAIN_MS = { reachable: 6 * 60 * 60_000, unreachable: 5 * 60_000 };

/** Who can be reached, and how on a platform that cannot look people up by e-mail address. */
export class Contacts {
  private readonly db: Kysely<ChatTables>;

  constructor(db: Db) {
    this.db = db.withTables<ChatTables>();
  }

  async remember(platform: Platform, email: string, address: Address): Promise<void> {
    const row = { platform, email: email.toLowerCase(), address: json(address) };
    await this.db
      .insertInto("contacts")
      .values(row)
      .onConflict((conflict) => conflict.columns(["platform", "email"]).doUpdateSet(row))
      .execute();
  }

  async find(platform: Platform, email: string): Promise<Address | undefined> {
    const query = this.db
      .selectFrom("contacts")
      .select("address")
      .where("platform", "=", platform)
      .where("email", "=", email.toLowerCase());
    return (await query.executeTakeFirst())?.address;
  }

  async noteReach(email: string, reachable: boolean): Promise<void> {
    const row = { email: email.toLowerCase(), reachable, checked_at: inMs(0) };
    await this.db
      .insertInto("reachability")
      .values(row)
      .onConflict((conflict) => conflict.column("email").doUpdateSet(row))
      .execute();
  }

  /** By address, for those who have been looked for. */
  async reach(): Promise<Map<string, { reachable: boolean; checked_at: Date }>> {
    return new Map((await this.db.selectFrom("reachability").selectAll().execute()).map((row) => [row.email, row]));
  }

  /** Those of these people who have not been looked for lately, longest ago first. */
  async toLookFor(emails: string[]): Promise<string[]> {
    const known = await this.reach();
    const dueAt = (email: string): number => {
      const last = known.get(email.toLowerCase());
      return last ? last.checked_at.getTime() + LOOK_AGAIN_MS[last.reachable ? "reachable" : "unreachable"] : 0;
    };
    return emails.filter((email) => dueAt(email) <= Date.now()).sort((a, b) => dueAt(a) - dueAt(b));
  }
}
