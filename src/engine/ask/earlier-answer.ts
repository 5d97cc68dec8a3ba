import { AskBack, Refusal } from "../../lib/outcomes.ts";
import { type Answer, answerOf, type Content, contentOf } from "../answer/answer.ts";
import { csvOf } from "../answer/csv.ts";
import { partsOf, sqlOf } from "../answer/parts.ts";
import type { Contracts } from "../contract/load.ts";
import { isExternal, isWithdrawn, mayStillRead } from "./access/admit.ts";
import type { Principal } from "./access/principal.ts";
import { warningOn } from "./verdict-marks.ts";

/** An answer as it now stands, and whether it was made for people outside the agency. */
export interface GivenAnswer {
  answer: Answer;
  external: boolean;
}

export const hasFigures = (answer: Answer): boolean => partsOf(answer).some(({ basis }) => basis);

/** "Show me the SQL" and "export that as CSV". Nothing is run again, so both are of the figures that were shown. */
export function fromEarlier(
  wanted: "sql" | "csv",
  given: GivenAnswer | undefined,
  principal: Principal,
  contracts: Contracts,
): Answer | AskBack | Refusal {
  const readers = principal.kind === "audience" ? principal : undefined;
  if (wanted === "sql" && readers && isExternal(readers.audience))
    return new Refusal("no_access", "I do not show SQL where people outside the agency can read it.");
  if (!given) return new AskBack("ambiguous", "There are no figures in this thread yet. Ask a question first.");
  const { answer, external } = given;
  const mayRead = !readers || mayStillRead(readers.place, { ...answer, external }, readers.audience, contracts);
  if (!mayRead || isWithdrawn(answer, contracts))
    return new Refusal("no_access", "Those numbers can no longer be shown here.");

  // Delivery checks access again, by these fields.
  const { client, clients, route, open_to_outsiders } = answer;
  const content = wanted === "sql" ? sqlReply(answer) : csvReply(answer);
  return answerOf(
    { ...content, notes: partsOf(answer).map(({ text }) => text), clients, route, open_to_outsiders },
    client,
  );
}

function sqlReply(answer: Answer): Content {
  const sql = sqlOf(answer);
  if (!sql) return contentOf(new AskBack("no_data", "I have no SQL for this answer."));
  return { status: "answered", text: "Here is the SQL behind this answer.", sql };
}

function csvReply(answer: Answer): Content {
  const parts = partsOf(answer);
  // A file would travel on without the warning.
  if ([...parts, ...(answer.parts ?? [])].some(({ verdict }) => verdict === "wrong"))
    return contentOf(new AskBack("no_data", `${warningOn("wrong")}. I am not exporting this answer.`));
  const tables = parts.filter(({ rows }) => rows.length > 0).map(csvOf);
  if (tables.length === 0) return contentOf(new AskBack("no_data", "This answer has no rows to export."));
  // Only the start of a file takes a byte-order mark.
  const csv = tables.map((table, at) => (at === 0 ? table : table.slice(1))).join("\r\n");
  return { status: "answered", text: "Here is this answer as CSV.", csv };
}
