import type { Address, Platform } from "../chat/chat.ts";
import type { Db } from "./database.ts";
import { json } from "./tables.ts";

/** How to reach people on a platform that cannot look them up by e-mail address. */
export class Contacts {
  constructor(private readonly db: Db) {}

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
}
