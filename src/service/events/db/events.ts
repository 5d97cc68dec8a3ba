import { type Generated, type Kysely, sql } from "kysely";
import type { NotedEvent } from "../../../engine/answer/answer.ts";
import type { EventLookup } from "../../../engine/answer/events.ts";
import type { Day, Range } from "../../../engine/calendar/days.ts";
import { storable } from "../../../lib/text/english.ts";
import type { Db } from "../../store/database.ts";

type EventTables = {
  events: {
    id: Generated<number>;
    /** The message that noted it. */
    key: string;
    client: string;
    first_day: Day;
    last_day: Day;
    text: string;
    author: string;
  };
};

// As text, because the driver turns a date into a moment in this machine's time zone.
const COLUMNS = [
  "id",
  "text",
  "author",
  sql<Day>`to_char(first_day, 'YYYY-MM-DD')`.as("from"),
  sql<Day>`to_char(last_day, 'YYYY-MM-DD')`.as("to"),
] as const;

export class Events implements EventLookup {
  private readonly db: Kysely<EventTables>;

  constructor(db: Db) {
    this.db = db.withTables<EventTables>();
  }

  /** A `key` that is already there gives back the event that has it. */
  add(key: string, client: string, { from, to, text, author }: Omit<NotedEvent, "id">): Promise<NotedEvent> {
    return this.db
      .insertInto("events")
      .values({ key, client, first_day: from, last_day: to, text: storable(text), author })
      .onConflict((conflict) => conflict.column("key").doUpdateSet({ key }))
      .returning(COLUMNS)
      .executeTakeFirstOrThrow();
  }

  /** Without `days`, all of the client's. */
  during(client: string, days?: Range): Promise<NotedEvent[]> {
    const own = this.db.selectFrom("events").select(COLUMNS).where("client", "=", client);
    const touching = days ? own.where("last_day", ">=", days.from).where("first_day", "<=", days.to) : own;
    return touching.orderBy("first_day", "desc").orderBy("id", "desc").execute();
  }

  remove(client: string, id: number): Promise<NotedEvent | undefined> {
    const query = this.db.deleteFrom("events").where("client", "=", client).where("id", "=", id);
    return query.returning(COLUMNS).executeTakeFirst();
  }
}
