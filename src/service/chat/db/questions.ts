import { createHash } from "node:crypto";
import type { Kysely } from "kysely";
import { type Selectable, sql } from "kysely";
import { type Answer, showsMissingWords } from "../../../engine/answer/answer.ts";
import { planKey, resultKey } from "../../../engine/answer/keys.ts";
import { askedParts } from "../../../engine/answer/parts.ts";
import type { Platform } from "../../../engine/ask/access/principal.ts";
import type { Outcome } from "../../../engine/ask/answer-question.ts";
import { storedRequestSchema } from "../../../engine/plan/released.ts";
import type { Request } from "../../../engine/plan/request.ts";
import { storable } from "../../../lib/text/english.ts";
import { inMs, json } from "../../store/columns.ts";
import type { Db } from "../../store/database.ts";
import type { Message, Venue } from "../chat.ts";
import type { ChatTables } from "./schema.ts";
import { IS_UNFINISHED } from "./schema.ts";

type QuestionRow = Selectable<ChatTables["questions"]>;

/** A schedule's question has the Request to run. */
export type Question = Omit<QuestionRow, "plan"> & { request: Request | null };

function decoded(row: QuestionRow | undefined): Question | undefined {
  if (!row) return undefined;
  const { plan, ...rest } = row;
  return { ...rest, request: storedRequestSchema.nullable().parse(plan) };
}

/** A worker's lease on a question for one attempt. It carries two facts that would otherwise each cost a query. */
export interface Lease {
  attempt: number;
  hasThread: boolean;
  askedInMinuteBefore: number;
}

/** Not a parameter, so that a prepared statement can use the index of unsettled questions. */
const IS_UNSETTLED = sql<boolean>`NOT settled`;
const IS_UNCLAIMED = sql<boolean>`(claimed_until IS NULL OR claimed_until <= now())`;

/** The same message always gets the same id, however often it is delivered. It is also a valid BullMQ job id. */
export function questionId({ platform, key }: Pick<Message, "platform" | "key">): string {
  return `q${createHash("sha256").update(`${platform} ${key}`).digest("hex").slice(0, 31)}`;
}

/** From when a look at its readers counts. What nobody asked for has just had its place looked up, before it was stored. */
export function askedAt({ origin, received_at }: Pick<Question, "origin" | "received_at">): Date {
  return origin === "person" ? received_at : new Date(received_at.getTime() - 60_000);
}

export function venueOf({ platform, channel, conversation, reply_to }: Omit<Question, "request">): Venue {
  return { platform, channel, conversation, replyTo: reply_to };
}

/** Questions, from being stored to being settled by an attempt. */
export class Questions {
  private readonly db: Kysely<ChatTables>;

  constructor(db: Db) {
    this.db = db.withTables<ChatTables>();
  }

  /** Stores a message once. False if it was already there. */
  async record(
    id: string,
    message: Message,
    client: string | null,
    scheduled?: Pick<Question, "origin" | "request" | "preface">,
  ): Promise<boolean> {
    const { platform, channel, conversation, asker, text, replyTo, follows } = message;
    const added = await this.db
      .with("added", (db) =>
        db
          .insertInto("questions")
          .values({
            id,
            platform,
            channel,
            conversation,
            asker,
            client,
            follows,
            text: storable(text),
            reply_to: json(replyTo),
            ...(scheduled && { origin: scheduled.origin, preface: scheduled.preface, plan: json(scheduled.request) }),
          })
          .onConflict((conflict) => conflict.doNothing())
          .returning("id"),
      )
      .insertInto("deliveries")
      .columns(["question_id"])
      .expression((eb) => eb.selectFrom("added").select("id"))
      .returning("question_id")
      .executeTakeFirst();
    return added !== undefined;
  }

  async find(id: string): Promise<Question | undefined> {
    return decoded(await this.db.selectFrom("questions").selectAll().where("id", "=", id).executeTakeFirst());
  }

  async findByMessage(channel: string, messageId: string): Promise<Question | undefined> {
    const query = this.db
      .selectFrom("questions")
      .innerJoin("deliveries", "deliveries.question_id", "questions.id")
      .selectAll("questions");
    return decoded(await query.where("channel", "=", channel).where("message_id", "=", messageId).executeTakeFirst());
  }

  /** The latest question in the side thread that a message is in, counting the one that it hangs from. */
  async lastUnder({ platform, conversation, replyTo, under }: Message): Promise<string | undefined> {
    if (!under) return undefined;
    const query = this.db
      .selectFrom("questions")
      .innerJoin("deliveries", "deliveries.question_id", "questions.id")
      .select("id")
      .where("conversation", "=", conversation)
      .where((eb) =>
        eb("id", "=", questionId({ platform, key: under.key }))
          .or("message_id", "=", under.messageId)
          .or(sql<boolean>`reply_to = ${json(replyTo)}`),
      );
    return (await query.orderBy("sequence", "desc").limit(1).executeTakeFirst())?.id;
  }

  async lastConversation(platform: Platform, channel: string, asker: string): Promise<string | undefined> {
    const query = this.db
      .selectFrom("questions")
      .select("conversation")
      .where("platform", "=", platform)
      .where("asker", "=", asker);
    return (await query.where("channel", "=", channel).orderBy("received_at", "desc").limit(1).executeTakeFirst())
      ?.conversation;
  }

  async hasAskedIn(conversation: string, asker: string): Promise<boolean> {
    const query = this.db
      .selectFrom("questions")
      .select("id")
      .where("conversation", "=", conversation)
      .where("asker", "=", asker);
    return (await query.limit(1).executeTakeFirst()) !== undefined;
  }

  /**
   * Takes the question for one attempt. Undefined while another worker has it,
   * an earlier question in its thread is unsettled, or its client already has `perClient` questions running.
   * In a private chat the client is not known yet, so the limit applies to the asker instead.
   */
  claim(
    { id, conversation, sequence, client, platform, asker, received_at }: Question,
    leaseMs: number,
    perClient: number,
  ): Promise<Lease | undefined> {
    const unsettled = this.db.selectFrom("questions").where(IS_UNSETTLED);
    const earlier = unsettled.select("id").where("conversation", "=", conversation).where("sequence", "<", sequence);
    const running = unsettled
      .select((eb) => eb.fn.countAll<number>().as("count"))
      .where((eb) => (client ? eb("client", "=", client) : eb("client", "is", null).and("asker", "=", asker)))
      .where("claimed_until", ">", inMs(0));
    return this.db
      .updateTable("questions")
      .set({ claimed_until: inMs(leaseMs), claims: sql`claims + 1` })
      .where("id", "=", id)
      .where(IS_UNSETTLED)
      .where(IS_UNCLAIMED)
      .where((eb) => eb.and([eb.not(eb.exists(earlier)), eb(running, "<", perClient)]))
      .returning([
        "claims as attempt",
        sql<boolean>`EXISTS (SELECT FROM questions WHERE conversation = ${conversation} AND id <> ${id})`.as(
          "hasThread",
        ),
        sql<number>`(
          SELECT count(*)::int FROM questions WHERE platform = ${platform} AND asker = ${asker}
            AND received_at > ${new Date(received_at.getTime() - 60_000)} AND sequence < ${sequence}
        )`.as("askedInMinuteBefore"),
      ])
      .executeTakeFirst();
  }

  /** Undoes a claim under which nothing was tried, so that it does not count as an attempt. */
  async giveBack(id: string, attempt: number): Promise<void> {
    const query = this.db.updateTable("questions").set({ claimed_until: null, claims: attempt - 1 });
    await query.where("id", "=", id).where("claims", "=", attempt).execute();
  }

  async costSoFar(id: string): Promise<number> {
    const attempts = await this.db.selectFrom("attempts").select("cost_usd").where("question_id", "=", id).execute();
    return attempts.reduce((sum, attempt) => sum + attempt.cost_usd, 0);
  }

  /** Appends an attempt and gives up the claim. `shown` is what the asker should now see, if anything. */
  async finishAttempt(
    question: Question,
    attempt: number,
    { answer, thread, detail }: Outcome,
    { shown, final, external }: { shown?: Answer; final: boolean; external: boolean },
  ): Promise<void> {
    const { id } = question;
    const { status, reason = null, cost_usd, ms } = answer;
    const triageDue = final && question.origin === "person" && showsMissingWords(answer) ? 1 : null;
    const parts = shown ? askedParts(shown, thread?.request) : [];
    const results = parts.map((part) => resultKey(part.answer, part.request));
    const plans = parts.map((part) => planKey(part.answer, part.request, question));
    const keys = [results[0], plans[0], ...[results, plans].map((all) => (all.length > 1 ? all.slice(1) : null))];
    // If this worker's claim lapsed and another took the question, `own` matches no row and no answer is stored.
    await sql`
      WITH tried AS (
        INSERT INTO attempts (question_id, status, reason, detail, cost_usd, ms)
        VALUES (${id}, ${status}, ${reason}, ${detail ? storable(detail) : null}, ${cost_usd}, ${ms})
      ), own AS (
        UPDATE questions SET settled = ${final}, claimed_until = NULL,
          client = coalesce(${answer.client}, client), triage_due = coalesce(${triageDue}, triage_due)
        WHERE id = ${id} AND claims = ${attempt} AND NOT settled
        RETURNING id
      )
      INSERT INTO answers (question_id, final, external, answer, thread, result_key, plan_key, further_result_keys, further_plan_keys)
      SELECT id, ${final}, ${external}, ${json(shown ?? null)}, ${json(thread)}, ${sql.join(keys.map((key) => key ?? null))}
      FROM own WHERE ${shown !== undefined}`.execute(this.db);
  }

  async markRetried(id: string): Promise<void> {
    await this.db.updateTable("questions").set({ retried: true }).where("id", "=", id).execute();
  }

  async moveTo(id: string, conversation: string): Promise<void> {
    await this.db.updateTable("questions").set({ conversation }).where("id", "=", id).execute();
  }

  async lastVenueIn(platform: Platform, channel: string): Promise<Venue | undefined> {
    const query = this.db
      .selectFrom("questions")
      .selectAll()
      .where("platform", "=", platform)
      .where("channel", "=", channel);
    const last = await query.orderBy("sequence", "desc").limit(1).executeTakeFirst();
    return last && venueOf(last);
  }

  async untriaged(limit: number): Promise<string[]> {
    const rows = await this.db.selectFrom("questions").select("id").where("triage_due", ">", 0).limit(limit).execute();
    return rows.map(({ id }) => id);
  }

  /** False if its votes have changed again since it was read. */
  async markTriaged({ id, triage_due }: Question): Promise<boolean> {
    const query = this.db.updateTable("questions").set({ triage_due: 0 }).where("id", "=", id);
    return (await query.where("triage_due", "=", triage_due).executeTakeFirst()).numUpdatedRows > 0;
  }

  /** Questions that should have a job in a queue, oldest first. */
  unfinished(olderThanMs: number, limit: number): Promise<{ id: string; settled: boolean }[]> {
    return this.db
      .selectFrom("deliveries")
      .innerJoin("questions", "questions.id", "deliveries.question_id")
      .select(["id", "settled"])
      .where(IS_UNFINISHED)
      .where("received_at", "<=", inMs(-olderThanMs))
      .orderBy("sequence")
      .limit(limit)
      .execute();
  }
}
