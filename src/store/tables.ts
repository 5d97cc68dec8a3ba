import { type ColumnType, type Generated, type RawBuilder, sql } from "kysely";
import type { Answer } from "../answer/answer.ts";
import type { CatalogueData } from "../catalogue/catalogue.ts";
import type { Address, Platform } from "../chat/chat.ts";
import type { SavedContract } from "../contract/saved.ts";
import type { Run } from "../evals/run.ts";
import type { Thread } from "../question/thread.ts";
import { storable } from "../text/english.ts";

/** Written as a JSON string, read back parsed. */
type Json<T> = ColumnType<T, string, string>;

export interface Tables {
  questions: {
    id: string;
    sequence: Generated<string>;
    platform: Platform;
    channel: string;
    conversation: string;
    asker: string;
    client: string | null;
    text: string;
    reply_to: Json<Address>;
    /** The question whose button asked this one. */
    follows: string | null;
    received_at: Generated<Date>;
    /** It has its final answer. */
    settled: Generated<boolean>;
    claims: Generated<number>;
    claimed_until: Date | null;
  };
  attempts: {
    id: Generated<string>;
    question_id: string;
    status: Answer["status"];
    reason: string | null;
    detail: string | null;
    cost_usd: number;
    ms: number;
    finished_at: Generated<Date>;
  };
  answers: {
    id: Generated<string>;
    question_id: string;
    /** False for a notice that the question is being tried again. */
    final: boolean;
    answer: Json<Answer>;
    thread: Json<Thread | null>;
    /** Whether it is fit for people outside the agency. */
    external: boolean;
    created_at: Generated<Date>;
  };
  deliveries: {
    question_id: string;
    /** "shown" has its text, and still needs its chart or CSV. */
    state: Generated<"open" | "shown" | "delivered" | "withheld" | "undeliverable">;
    /** The placeholder, which becomes the answer. */
    message_id: string | null;
    shown_answer_id: string | null;
    failures: Generated<number>;
    last_error: string | null;
    claimed_until: Date | null;
  };
  spending: {
    id: Generated<string>;
    client: string;
    day: string;
    question_id: string | null;
    reserved_usd: number;
    settled_usd: number | null;
    expires_at: Date;
  };
  cached_plans: {
    key: string;
    client: string;
    plan: Json<unknown>;
    only_on: string | null;
    created_at: Generated<Date>;
  };
  votes: {
    question_id: string;
    voter: string;
    vote: "up" | "down" | "withdrawn";
    reason: string | null;
    voted_at: Date;
  };
  exam_runs: {
    id: Generated<string>;
    client: string;
    contract_version: string;
    golden_version: string;
    model: string | null;
    passed: boolean;
    run: Json<Run>;
    leads_told: Generated<boolean>;
    ran_at: Generated<Date>;
  };
  live_contracts: { client: string; file_name: string; saved: Json<SavedContract> };
  contacts: { platform: Platform; email: string; address: Json<Address> };
  catalogues: { client: string; definition: string; data: Json<CatalogueData>; checked_at: Date };
}

export function json(value: unknown): string {
  return JSON.stringify(value, (_, item: unknown) => (typeof item === "string" ? storable(item) : item));
}

/** By the database's clock, which every process shares. */
export function inMs(ms: number): RawBuilder<Date> {
  return sql<Date>`now() + ${ms}::float8 * interval '1 millisecond'`;
}

export const IS_UNCLAIMED = sql<boolean>`(claimed_until IS NULL OR claimed_until <= now())`;

export const IS_UNFINISHED = sql<boolean>`state IN ('open', 'shown')`;
