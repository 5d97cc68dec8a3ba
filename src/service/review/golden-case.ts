import type { Answer } from "../../engine/answer/answer.ts";
import { isKey } from "../../engine/answer/table.ts";
import type { Engine } from "../../engine/ask/engine.ts";
import type { Alias } from "../../engine/contract/alias.ts";
import type { Contract } from "../../engine/contract/contract.ts";
import type { Cell } from "../../engine/warehouse/warehouse.ts";
import { present } from "../../lib/collections.ts";
import { indent } from "../../lib/sql/layout.ts";
import { identifier } from "../../lib/sql/statement.ts";
import { tokenise } from "../../lib/text/tokens.ts";
import { askInTurn, examEngine, Outage } from "../exam/exam.ts";
import type { Folders } from "../exam/folders.ts";
import type { ExpectedRow, WrittenCase } from "../exam/golden.ts";
import { reworded } from "./alias.ts";
import type { Change, Changes } from "./db/changes.ts";
import type { ReviewItem, ReviewItems } from "./db/review-items.ts";
import type { Verdict } from "./db/verdicts.ts";
import { Declined } from "./declined.ts";
import { diffOf, rewriteFor } from "./edits.ts";
import type { Evidence } from "./evidence.ts";

/** Live data is revised after the fact, so a case allows this much either side of a lead's figure. */
const TOLERANCE = 0.01;

export interface GoldenCaseDeps {
  engine: Engine;
  items: ReviewItems;
  changes: Changes;
  folders: Folders;
}

/** Turns a verdict into a golden case, approved by the lead who asked for it. */
export async function addGoldenCase(
  item: ReviewItem,
  verdict: Verdict,
  by: string,
  deps: GoldenCaseDeps,
): Promise<Change> {
  const { changes, folders } = deps;
  const edit = { case: await caseFrom(item, verdict, deps) };
  const diff = diffOf(rewriteFor(item.client, edit, folders));
  return changes.add(item.id, item.client, edit, { state: "approved", decided_by: by, diff });
}

async function caseFrom(
  item: ReviewItem,
  verdict: Verdict,
  { engine, items, changes }: GoldenCaseDeps,
): Promise<WrittenCase> {
  const reports = await items.reportsOf(item.id);
  const { evidence } = present(
    reports.find((report) => report.verdict_id === verdict.id),
    "report",
  );
  const { answer } = evidence;
  const id = `review-${item.id}-${verdict.id}`;
  const contract = present(engine.contracts.get(item.client), "contract");
  const noFigure = { ...askedIn(id, evidence), status: answer.status === "refused" ? "refused" : "clarify" } as const;
  if (verdict.verdict === "out_of_scope") return noFigure;
  if (verdict.verdict !== "wrong") {
    if (answer.status === "error") throw new Declined("That question failed, so there is nothing to expect of it.");
    if (answer.status !== "answered") return noFigure;
    // The gate's exam has no model, so such a case could only ever count against the contract.
    if (answer.route !== "rules")
      throw new Declined("A model read that question. Add its wording to the contract first.");
    // An answer for outsiders is stored without its SQL, so the question is asked again to get it.
    const given =
      answer.sql || !answer.basis ? answer : await answerTo(messagesOf(evidence), evidence, contract, engine);
    return {
      ...askedIn(id, evidence),
      ...expectationOf(given, evidence.request?.parts.some(({ kind }) => kind !== "figures") ?? false),
    };
  }
  const meant = (await changes.on(item.id)).findLast(
    ({ edit, state }) => "alias" in edit && !/rejected|declined/.test(state),
  );
  if (meant && "alias" in meant.edit) return caseFromAlias(id, meant.edit.alias, evidence, contract, engine);
  return { ...askedIn(id, evidence), rows: [correctedRow(answer, verdict.note ?? "")] };
}

/** The question as it was asked, expecting what it gives when put in the contract's own words. */
export async function caseFromAlias(
  id: string,
  alias: Alias,
  evidence: Evidence,
  contract: Contract,
  engine: Engine,
): Promise<WrittenCase> {
  const messages = messagesOf(evidence).map((message) => reworded(message, alias, contract));
  const answer = await answerTo(messages, evidence, contract, engine);
  if (!answer.basis) throw new Declined(`"${messages.at(-1)}" has no figure either: ${answer.text}`);
  return {
    ...askedIn(id, evidence),
    ...expectationOf(answer, answer.concerns !== undefined || answer.columns.some(({ name }) => name === "effect")),
  };
}

const messagesOf = ({ thread, question }: Evidence): string[] => [...thread.map((turn) => turn.question), question];

function askedIn(id: string, evidence: Evidence): WrittenCase {
  return {
    id,
    kind: "edge",
    today: evidence.day,
    ask: evidence.thread.length > 0 ? messagesOf(evidence) : evidence.question,
  };
}

async function answerTo(messages: string[], { day }: Evidence, contract: Contract, service: Engine): Promise<Answer> {
  let answer: Answer | undefined;
  for await (const exchange of askInTurn(messages, contract, examEngine(service, day))) {
    answer = exchange.answer;
    if (answer.status === "error") throw new Outage(exchange.detail ?? answer.text);
  }
  return present(answer, "answer");
}

/** Expects whatever the answer's own SQL returns. So revised data does not break the case, and a changed definition does. */
function expectationOf({ sql, columns, rows, text }: Answer, isJob: boolean): Partial<WrittenCase> {
  if (!sql) return { says: text };
  if (rows.length === 0) return { status: "answered" };
  // A daily job's rows are worked out from its queries, so its figures are expected as ranges. Targets change freely.
  if (isJob) {
    const kept = columns.filter(({ name }) => !/_(target|expected|needed_per_day)$/.test(name));
    return { rows: rows.map((row) => Object.fromEntries(kept.map(({ name }) => [name, expectedCell(row[name])]))) };
  }
  const names = columns.map(({ name }) => identifier(name)).join(", ");
  return {
    reference: `SELECT ${names} FROM (\n${indent(sql)}\n)${/\bAS row_type\b/.test(sql) ? " WHERE row_type = 'result'" : ""}\n`,
  };
}

function expectedCell(cell: Cell | undefined): ExpectedRow[string] {
  if (typeof cell === "number") return around(cell, Math.abs(cell) * TOLERANCE + 0.005);
  return cell === null ? null : String(cell);
}

function correctedRow({ columns, rows }: Answer, correction: string): NonNullable<WrittenCase["rows"]>[number] {
  const [column, ...otherColumns] = columns.filter((one) => !isKey(one));
  const numbers = tokenise(correction).flatMap(({ quantity }) =>
    quantity && quantity.unit !== "ordinal" ? [quantity] : [],
  );
  const given = Number(rows[0]?.[column?.name ?? ""]);
  const values = numbers
    .map(({ value, unit }) => (column?.format === "percent" && unit === "percent" ? value / 100 : value))
    // A correction often repeats the wrong figure, and names a year.
    .filter((value) => Math.abs(value - given) > Math.abs(given) * 1e-3);
  const [value, ...others] = values.length > 1 ? values.filter((one) => !/^20\d\d$/.test(String(one))) : values;
  if (!column || otherColumns.length > 0 || rows.length !== 1 || value === undefined || others.length > 0) {
    throw new Declined(
      "A case needs something to expect: one figure in the correction, for an answer of one figure, or what a word means. Otherwise write it by hand.",
    );
  }
  const margin = Math.min(Math.abs(value) * TOLERANCE, Math.abs(value - given) / 2);
  return { [column.name]: around(value, margin) };
}

function around(value: number, margin: number): { min: number; max: number } {
  return { min: Number((value - margin).toPrecision(8)), max: Number((value + margin).toPrecision(8)) };
}
