import { type ColumnType, type Generated, type RawBuilder, sql } from "kysely";
import type { Answer } from "../../engine/answer/answer.ts";
import type { Cadence } from "../../engine/calendar/cadence.ts";
import type { SavedContract } from "../../engine/contract/saved.ts";
import type { Plan } from "../../engine/plan/plan.ts";
import type { Thread } from "../../engine/read/thread.ts";
import type { CatalogueData } from "../../engine/warehouse/catalogue/catalogue.ts";
import { storable } from "../../lib/text/english.ts";
import type { Address, Platform, Venue } from "../chat/chat.ts";
import type { Run } from "../exam/run.ts";
import type { Cause } from "../review/cause.ts";
import type { Edit } from "../review/edits.ts";
import type { Evidence, Flag } from "../review/evidence.ts";
import type { Watch } from "../schedule/watch.ts";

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
    /** A notice has no question: the bot began it. */
    origin: Generated<"person" | "notice" | "digest" | "alert" | "canary">;
    /** For a schedule: what to run, and what to say of where it came from. */
    plan: ColumnType<Plan | null, string | undefined, string>;
    preface: string | null;
    /** Counts changes to its votes that triage has not seen. */
    triage_due: Generated<number>;
    /** It failed, and an operator has had it asked again. */
    retried: Generated<boolean>;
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
    /** The same for the same Plan, dates and rows. */
    result_key: string | null;
    /** The same for the same Plan in the same channel. */
    plan_key: string | null;
    /** The verdict that made this new version of the answer. */
    amended_by: number | null;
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
  items: {
    id: Generated<number>;
    client: string;
    cause_key: string;
    cause: Json<Cause>;
    state: Generated<"open" | "claimed" | "withdrawn" | "resolved">;
    claimed_by: string | null;
    /** Who has been told. A quiet item is a gap that is not yet worth a message. */
    stage: Generated<"quiet" | "new" | "told" | "chased" | "escalated">;
    due_at: Date | null;
    opened_at: Generated<Date>;
  };
  reports: {
    id: Generated<number>;
    item_id: number;
    question_id: string;
    result_key: string | null;
    evidence: Json<Evidence>;
    flags: Json<Flag[]>;
    withdrawn: Generated<boolean>;
    verdict_id: number | null;
    reported_at: Generated<Date>;
  };
  verdicts: {
    id: Generated<number>;
    item_id: number;
    verdict: NonNullable<Answer["verdict"]>;
    note: string | null;
    given_by: string;
    given_at: Generated<Date>;
    announced: Generated<boolean>;
  };
  changes: {
    id: Generated<number>;
    item_id: number;
    client: string;
    edit: Json<Edit>;
    /** Tests reject a change, and a lead declines one. */
    state: "testing" | "rejected" | "proposed" | "declined" | "approved" | "applied";
    findings: Json<string[]>;
    diff: string | null;
    decided_by: string | null;
    created_at: Generated<Date>;
  };
  schedules: {
    id: Generated<number>;
    key: string;
    kind: "digest" | "alert";
    client: string;
    /** One made in chat has these, and a Plan. One from a contract has a recipient, and its title is its question. */
    platform: Platform | null;
    owner: string | null;
    venue: Json<Venue | null>;
    recipient: string | null;
    title: string;
    plan: Json<Plan | null>;
    watch: Json<Watch | null>;
    cadence: Json<Cadence>;
    timezone: string;
    next_at: Date;
    /** What an alert has already spoken of. */
    episode: Json<string[]>;
  };
  canaries: {
    client: string;
    due_at: Date;
    /** The question that is on its way. */
    question_id: string | null;
    failure: string | null;
    told_failing: Generated<boolean>;
  };
  job_failures: { queue: string; job: string; failures: number; last_error: string; failed_at: Date };
  sign_ins: { token_hash: string; kind: "link" | "cookie"; email: string; expires_at: Date };
  reachability: { email: string; reachable: boolean; checked_at: Date };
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
