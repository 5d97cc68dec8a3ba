import type { Answer, Content } from "../answer/answer.ts";
import { Budget } from "../budget/budget.ts";
import type { Ledger } from "../budget/ledger.ts";
import type { Day } from "../calendar/days.ts";
import type { Catalogues } from "../catalogue/catalogues.ts";
import { unique } from "../collections.ts";
import { type Contract, calendarOf } from "../contract/contract.ts";
import type { Contracts } from "../contract/load.ts";
import type { Log } from "../log.ts";
import { AskBack, detailOf, Fault, Refusal } from "../outcomes.ts";
import type { Filter } from "../plan/plan.ts";
import type { Query } from "../plan/query.ts";
import type { Setting } from "../plan/setting.ts";
import { NEW_THREAD, type Thread, waitingOn } from "../question/thread.ts";
import type { Warehouses } from "../warehouse/warehouses.ts";
import { runQuery } from "./run-query.ts";
import { type Understanding, understand } from "./understand.ts";

export const MAX_QUESTION_LENGTH = 2000;

/** Everything that answering needs. Workers and the command line share it. */
export interface Engine {
  contracts: Contracts;
  warehouses: Warehouses;
  catalogues: Catalogues;
  ledger: Ledger;
  log: Log;
  now(): Date;
  /** Pins every client's today. */
  today?: Day;
}

export interface Asked {
  id: string;
  contract: Contract;
  text: string;
  thread: Thread;
}

export interface Outcome {
  answer: Answer;
  thread: Thread;
  /** For the operator: what went wrong, when the status is `error`. */
  detail?: string;
}

/** One attempt at one question. It never throws: whatever happens becomes an answer of some status. */
export async function answerQuestion(asked: Asked, engine: Engine): Promise<Outcome> {
  const started = performance.now();
  const { contract } = asked;
  const calendar = calendarOf(contract, engine.now(), engine.today);
  const { usd, daily_usd: dailyUsd, seconds } = contract.budget;
  // Caps go by the real day, even when questions are read as of another.
  const day = calendarOf(contract, engine.now()).today;
  const budget = new Budget(
    engine.ledger,
    { client: contract.client, question: asked.id, day, usd, dailyUsd },
    seconds,
  );
  // If a fault comes before the message is read, its follow-ups must not land on an older question.
  let thread = NEW_THREAD;
  const finish = (content: Content, detail?: string): Outcome => ({
    answer: answerOf(content, contract.client, budget.spentUsd, Math.round(performance.now() - started)),
    thread,
    detail,
  });
  try {
    if (asked.text.length > MAX_QUESTION_LENGTH) {
      throw new Refusal(
        "too_long",
        `That is too long for me. Please keep a question under ${MAX_QUESTION_LENGTH} characters.`,
      );
    }
    const { understood, setting, caveats } = await understandFreshly(asked, calendar, engine, budget);
    thread = understood.thread;
    if (understood.kind === "reply") return finish(understood.content);
    if (understood.kind === "ask") return finish({ ...contentOf(understood.question), notes: caveats });
    const content = await runQuery(understood.query, setting, await engine.warehouses.for(contract), budget);
    thread = { ...thread, picked: pickedIn(understood.query, content) };
    return finish({ ...content, notes: [...understood.notes, ...(content.notes ?? []), ...caveats] });
  } catch (error) {
    if (error instanceof AskBack) thread = waitingOn(error, thread);
    if (error instanceof Refusal && thread === NEW_THREAD) thread = { ...asked.thread, waiting: null };
    if (error instanceof AskBack || error instanceof Refusal) return finish(contentOf(error));
    engine.log.error({ err: error, question: asked.id, client: contract.client }, "The attempt failed");
    return finish(
      contentOf(error instanceof Fault ? error : new Fault("internal", "Something went wrong on my side.")),
      detailOf(error),
    );
  }
}

export function contentOf(outcome: AskBack | Refusal | Fault): Content {
  const { message: text, reason } = outcome;
  if (outcome instanceof AskBack) return { status: "clarify", text, reason, choices: outcome.choices };
  return { status: outcome instanceof Refusal ? "refused" : "error", text, reason };
}

export function answerOf({ status, ...content }: Content, client: string | null, costUsd = 0, ms = 0): Answer {
  return {
    status,
    client,
    route: "rules",
    ...content,
    notes: content.notes ?? [],
    columns: content.columns ?? [],
    rows: content.rows ?? [],
    cost_usd: costUsd,
    ms,
  };
}

/** Reads the message, and reads it again with a fresh catalogue if the first reading rested on what the catalogue lacks. */
async function understandFreshly(
  { contract, text, thread }: Asked,
  calendar: Setting["calendar"],
  { catalogues, contracts, log }: Engine,
  budget: Budget,
): Promise<{ understood: Understanding; setting: Setting; caveats: string[] }> {
  const held = await budget.within(catalogues.current(contract, calendar.today));
  let setting = { contract, calendar, catalogue: held.catalogue };
  const understood = understand(text, thread, setting, contracts);
  if (!understood.leansOnCatalogue) return { understood, setting, caveats: [] };
  try {
    setting = { ...setting, catalogue: (await budget.within(catalogues.recheck(contract, calendar.today))).catalogue };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    log.warn({ client: contract.client }, error.message);
    const when = new Date(held.checkedAt).toLocaleString(contract.locale, {
      timeZone: contract.timezone,
      dateStyle: "medium",
      timeStyle: "short",
    });
    return {
      understood,
      setting,
      caveats: [`Names and last days were checked at ${when}; today's budget for checking again is spent.`],
    };
  }
  return {
    understood: setting.catalogue === held.catalogue ? understood : understand(text, thread, setting, contracts),
    setting,
    caveats: [],
  };
}

function pickedIn({ order, thresholds, dimensions, grain }: Query, { rows = [] }: Content): Filter | null {
  const [dimension, ...others] = dimensions;
  const picks = Boolean(order?.limit) || thresholds.length > 0;
  if (!picks || !dimension || others.length > 0 || grain || rows.length === 0) return null;
  return { dimension, values: unique(rows.map((row) => String(row[dimension]))), exclude: false };
}
