import type { Generated } from "kysely";
import type { Answer } from "../../../engine/answer/answer.ts";
import type { Flag } from "../../chat/db/votes.ts";
import type { Json, VersionedJson } from "../../store/columns.ts";
import type { Cause } from "../cause.ts";
import type { Edit } from "../edits.ts";

export type ReviewTables = {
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
    evidence: VersionedJson;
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
};
