import { runPlan } from "../../engine/answer/analyses/jobs.ts";
import type { Answer } from "../../engine/answer/answer.ts";
import { differences } from "../../engine/answer/differences.ts";
import { budgetFor } from "../../engine/ask/budget-for.ts";
import type { Engine } from "../../engine/ask/engine.ts";
import { type Day, sameRange } from "../../engine/calendar/days.ts";
import { formatRange } from "../../engine/calendar/format.ts";
import { type Contract, calendarOf } from "../../engine/contract/contract.ts";
import type { ClientContext } from "../../engine/plan/client-context.ts";
import type { Plan } from "../../engine/plan/plan.ts";
import { AskBack, Fault, messageOf, Refusal } from "../../lib/outcomes.ts";
import { listOf } from "../../lib/text/english.ts";

/** One person's thumbs-down. */
export interface Flag {
  voter: string;
  reason: string | null;
}

export interface Rerun {
  outcome: "same" | "moved" | "not_run";
  text: string;
}

/** An answer as it was when it was reported. It is a copy, so that it outlasts the question. */
export interface Evidence {
  question: string;
  /** The earlier messages about this client, oldest first. */
  thread: { question: string; answer: string }[];
  /** The client's date when it was asked. */
  day: Day;
  platform: string;
  /** People outside the agency can read the thread. */
  external: boolean;
  plan: Plan | null;
  answer: Answer;
  rerun: Rerun;
}

/** The client's data as it is now, with dates read as they were on `day`. */
export async function contextOn(day: Day, contract: Contract, engine: Engine): Promise<ClientContext> {
  const calendar = calendarOf(contract, engine.now(), engine.today);
  const { catalogue } = await engine.catalogues.recheck(contract, calendar.today);
  return { contract, catalogue, calendar: { ...calendar, today: day } };
}

/** Runs an answer's Plan again, under a question's budget, and says whether its figures have moved. A fault is thrown. */
export async function rerun(answer: Answer, plan: Plan | null, context: ClientContext, engine: Engine): Promise<Rerun> {
  if (!answer.basis || !plan) return { outcome: "not_run", text: "There was no figure to run again." };
  if (answer.route === "sql") return { outcome: "not_run", text: "Ad hoc SQL has no Plan to run again." };
  const { contract } = context;
  try {
    const now = await runPlan(
      plan,
      context,
      await engine.warehouses.for(contract),
      budgetFor(contract, "triage", engine),
    );
    const moves = differences(answer, now);
    const dates =
      now.period && answer.period && !sameRange(now.period, answer.period)
        ? ` It now covers ${formatRange(now.period, contract.locale)}.`
        : "";
    return moves.length === 0
      ? { outcome: "same", text: "The Plan was run again, and gave the same figures." }
      : { outcome: "moved", text: `The number has moved since: ${listOf(moves, "and", 3)}.${dates}` };
  } catch (error) {
    if (error instanceof AskBack || error instanceof Refusal) return notRun(error);
    throw error;
  }
}

export function notRun(error: unknown): Rerun {
  const why = error instanceof Fault || error instanceof AskBack || error instanceof Refusal;
  return { outcome: "not_run", text: `The Plan could not be run again. ${why ? messageOf(error) : "See the logs."}` };
}
