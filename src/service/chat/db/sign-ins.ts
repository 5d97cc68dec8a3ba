import { createHash, randomBytes } from "node:crypto";
import type { Kysely } from "kysely";
import { inMs } from "../../store/columns.ts";
import type { Db } from "../../store/database.ts";
import type { ChatTables } from "./schema.ts";

export const LIFETIME_MS = { link: 15 * 60_000, cookie: 12 * 60 * 60_000 };

type Kind = keyof typeof LIFETIME_MS;

const hashOf = (token: string): string => createHash("sha256").update(token).digest("hex");

/** Sign-in links, and the cookies that they are exchanged for. Only hashes are kept, so a copy of the table opens nothing. */
export class SignIns {
  private readonly db: Kysely<ChatTables>;

  constructor(db: Db) {
    this.db = db.withTables<ChatTables>();
  }

  async issue(kind: Kind, email: string): Promise<string> {
    const token = randomBytes(32).toString("base64url");
    await this.db.deleteFrom("sign_ins").where("expires_at", "<", inMs(0)).execute();
    await this.db
      .insertInto("sign_ins")
      .values({ token_hash: hashOf(token), kind, email: email.toLowerCase(), expires_at: inMs(LIFETIME_MS[kind]) })
      .execute();
    return token;
  }

  /** Whose token it is, if it is still good. */
  async holderOf(kind: Kind, token: string): Promise<string | undefined> {
    const query = this.db.selectFrom("sign_ins").select("email").where("token_hash", "=", hashOf(token));
    return (await query.where("kind", "=", kind).where("expires_at", ">", inMs(0)).executeTakeFirst())?.email;
  }

  /** Like `holderOf`, but also deletes the token. */
  async useUp(kind: Kind, token: string): Promise<string | undefined> {
    const query = this.db.deleteFrom("sign_ins").returning("email").where("token_hash", "=", hashOf(token));
    return (await query.where("kind", "=", kind).where("expires_at", ">", inMs(0)).executeTakeFirst())?.email;
  }
}
