import { type Answer, answerOf, contentOf } from "../../engine/answer/answer.ts";
import { briefConcernText } from "../../engine/answer/concerns.ts";
import { formatCell, isKey } from "../../engine/answer/table.ts";
import { clientsFor } from "../../engine/ask/access/admit.ts";
import type { Outcome } from "../../engine/ask/answer-question.ts";
import { ask } from "../../engine/ask/ask.ts";
import type { Engine } from "../../engine/ask/engine.ts";
import { warningOn } from "../../engine/ask/verdict-marks.ts";
import { formatRange } from "../../engine/calendar/format.ts";
import type { Contract } from "../../engine/contract/contract.ts";
import { summaryOf } from "../../engine/contract/labels.ts";
import { changeOf } from "../../engine/plan/compile/columns.ts";
import { figures, type Request, requestOf } from "../../engine/plan/request.ts";
import { Refusal } from "../../lib/outcomes.ts";
import { counted, listOf } from "../../lib/text/english.ts";
import type { HeardMessage } from "./commands.ts";
import { personIn, replyWith } from "./commands.ts";

const AT_ONCE = 8;
/** No client is started after this, so that the whole ends inside the question's lease. */
const STARTING_MS = 10_000;
const FIGURES_SHOWN = 3;

interface Line {
  contract: Contract;
  summary: Answer;
  concerns: string[];
  costUsd: number;
}

/** "How are my clients doing?" Each is asked about on its own, under its own contract and budget, and nothing is added up. */
export async function rollUpCommand({ question, audience }: HeardMessage, engine: Engine): Promise<Outcome> {
  const email = personIn(audience);
  if (!email)
    return replyWith({ status: "refused", reason: "other_client", text: "I give a roll-up only in a direct message." });
  const waiting = clientsFor(question, audience, engine.contracts);
  if (waiting instanceof Refusal) return replyWith(contentOf(waiting));

  const started = performance.now();
  const lines: Line[] = [];
  const work = async (): Promise<void> => {
    for (let contract = waiting.shift(); contract; contract = waiting.shift())
      lines.push(
        performance.now() - started > STARTING_MS
          ? skipped(contract, "There was no time to look")
          : await lineFor(contract, question.id, email, engine),
      );
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  lines.sort((a, b) => b.concerns.length - a.concerns.length || a.contract.name.localeCompare(b.contract.name));
  const troubled = lines.filter(({ concerns }) => concerns.length > 0).map(({ contract }) => contract.name);
  const sql = lines.flatMap(({ summary }) => summary.sql ?? []).join(";\n\n");
  const content = {
    status: "answered" as const,
    text:
      troubled.length > 0
        ? `${troubled.length} of your ${counted(lines.length, "client")} could use a look: ${listOf(troubled, "and", 5)}.`
        : `Nothing stands out for your ${counted(lines.length, "client")}.`,
    columns: [
      ["client", "Client"],
      ["concerns", "To look at"],
      ["figures", "Against the period before"],
      ["dates", "Dates"],
    ].map(([name = "", label = ""]) => ({ name, label, format: "text" as const })),
    rows: lines.map(({ contract, summary, concerns }) => ({
      client: contract.name,
      concerns: concerns.join("; ") || "Nothing",
      figures: figuresOf(summary, contract),
      dates: summary.period ? formatRange(summary.period, contract.locale) : "",
    })),
    basis: [
      "Each client is in its own currency, for its own default period. Where a source is behind, its figures stop earlier.",
    ],
    choices: lines.slice(0, 3).map(({ contract }) => `How is ${contract.name} doing?`),
    parts: lines.map(({ summary }) => summary),
    clients: lines.map(({ contract }) => contract.client),
    sql: sql || undefined,
  };
  const costUsd = lines.reduce((sum, line) => sum + line.costUsd, 0);
  return { answer: answerOf(content, null, costUsd, Math.round(performance.now() - started)), thread: null };
}

/** What "how are we doing?" is read as, so that a verdict on either applies to both. */
export const summaryRequest = (contract: Contract): Request =>
  requestOf(figures({ kind: "summary", metrics: summaryOf(contract) }));

function skipped(contract: Contract, why: string): Line {
  return { contract, summary: answerOf({ status: "error", text: why }, contract.client), concerns: [why], costUsd: 0 };
}

async function lineFor(contract: Contract, id: string, email: string, engine: Engine): Promise<Line> {
  const principal = { kind: "person", email, client: contract.client } as const;
  const run = async (input: Request): Promise<Answer> => (await ask({ id, principal, input }, engine)).answer;
  const summary = await run(summaryRequest(contract));
  if (summary.reason === "not_live") return skipped(contract, "Its contract has not passed its exam");
  const hasBudget = Object.values(contract.targets).some(({ monthly, flights, by }) => monthly ?? flights ?? by);
  const pace =
    hasBudget && summary.status === "answered" ? await run(requestOf(figures({ kind: "pacing" }))) : undefined;
  // Where pacing has run, its concern replaces the summary's rougher one about the month's plan.
  const own =
    summary.status === "answered"
      ? (summary.concerns ?? []).filter(({ code }) => !pace?.basis || code !== "off_plan").map(briefConcernText)
      : [`No figures: ${summary.text}`];
  const paced =
    !pace || pace.basis || pace.reason === "not_in_contract"
      ? (pace?.concerns ?? []).map(briefConcernText)
      : ["Its pace is unknown"];
  const warnings = [summary, pace].flatMap((answer) => warningOn(answer?.verdict) ?? []);
  return {
    contract,
    summary,
    concerns: [...new Set([...warnings, ...paced, ...own])],
    costUsd: summary.cost_usd + (pace?.cost_usd ?? 0),
  };
}

function figuresOf({ columns, rows: [row = {}] }: Answer, contract: Contract): string {
  const shown = columns.filter((column) => !isKey(column) && contract.metrics.has(column.name)).slice(0, FIGURES_SHOWN);
  return shown
    .map((column) => {
      const change = columns.find(({ name }) => name === changeOf(column.name) && row[name] !== null);
      return `${column.label} ${formatCell(row[column.name], column, contract)}${change ? ` (${formatCell(row[change.name], change, contract)})` : ""}`;
    })
    .join(", ");
}
