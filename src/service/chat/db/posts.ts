import type { Kysely } from "kysely";
import type { Answer } from "../../../engine/answer/answer.ts";
import { json } from "../../store/columns.ts";
import type { Db } from "../../store/database.ts";
import type { Venue } from "../chat.ts";
import type { ChatTables } from "./schema.ts";

/** Messages that the bot starts. Each is stored as the answer to an empty question, so that delivery retries it like any answer. */
export class Posts {
  private readonly db: Kysely<ChatTables>;

  constructor(db: Db) {
    this.db = db.withTables<ChatTables>();
  }

  /** Does nothing if `id` has been posted before. */
  async add(id: string, venue: Venue, answer: Answer, external: boolean): Promise<void> {
    const { platform, channel, conversation, replyTo } = venue;
    await this.db.transaction().execute(async (db) => {
      const added = await db
        .insertInto("questions")
        .values({
          id,
          platform,
          channel,
          conversation,
          asker: "",
          client: answer.client,
          text: "",
          reply_to: json(replyTo),
          origin: "notice",
          settled: true,
        })
        .onConflict((conflict) => conflict.doNothing())
        .returning("id")
        .executeTakeFirst();
      if (!added) return;
      await db.insertInto("deliveries").values({ question_id: id }).execute();
      await db
        .insertInto("answers")
        .values({ question_id: id, final: true, external, answer: json(answer), thread: json(null) })
        .execute();
    });
  }

  /** Appends a new version of an answer, once for each verdict, and has its message edited to show it. */
  async amend(id: string, verdictId: number, answer: Answer, external: boolean): Promise<void> {
    await this.db.transaction().execute(async (db) => {
      const added = await db
        .insertInto("answers")
        .values({
          question_id: id,
          final: true,
          external,
          answer: json(answer),
          thread: json(null),
          amended_by: verdictId,
        })
        .onConflict((conflict) => conflict.doNothing())
        .returning("id")
        .executeTakeFirst();
      if (!added) return;
      await db
        .updateTable("deliveries")
        .set({ state: "open" })
        .where("question_id", "=", id)
        .where("state", "in", ["shown", "delivered"])
        .execute();
    });
  }
}
