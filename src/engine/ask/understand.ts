import { AskBack } from "../../lib/outcomes.ts";
import type { Content } from "../answer/answer.ts";
import { explainMetrics, help } from "../answer/explain.ts";
import { onlyPartOf } from "../answer/run-analysis.ts";
import { add } from "../calendar/days.ts";
import type { Contracts } from "../contract/load.ts";
import type { ClientContext } from "../plan/client-context.ts";
import { behind } from "../plan/coverage.ts";
import type { Query } from "../plan/query.ts";
import { fromReleasedPlan } from "../plan/released.ts";
import { type Analysis, type Request, requestOf } from "../plan/request.ts";
import { resolve } from "../plan/resolve.ts";
import { fromPlanThread, toPlanThread } from "../read/rules/plan-thread.ts";
import { readMessage } from "../read/rules/read.ts";
import { screen } from "../read/screen.ts";
import { NEW_THREAD, type Thread, waitingOn } from "../read/thread.ts";

/** What a message turned out to be, before any query of its own. */
export type Understanding = {
  /** What the thread should remember. */
  thread: Thread;
  /** Whether a fresher catalogue could change this. */
  leansOnCatalogue: boolean;
} & (
  | { kind: "query"; analysis: Analysis; query: Query; notes: string[] }
  | { kind: "job"; analysis: Analysis; notes: string[] }
  | { kind: "ask"; question: AskBack; unread?: boolean }
  | { kind: "reply"; content: Content }
);

export function understand(
  message: string,
  thread: Thread,
  context: ClientContext,
  contracts: Contracts,
): Understanding {
  screen(message, context, contracts);
  const reading = readMessage(message, toPlanThread(thread), context);
  const reply = (content: Content): Understanding => ({ kind: "reply", content, thread, leansOnCatalogue: false });
  switch (reading.kind) {
    case "help":
      return reply(help(context.contract));
    case "thanks":
      return reply({ status: "answered", text: "Any time." });
    case "definition":
      return reply(explainMetrics(reading.metrics, context.contract));
    case "ask":
      return {
        ...reading,
        thread: fromPlanThread(reading.thread),
        leansOnCatalogue: reading.question.reason === "no_such_name" || reading.question.reason === "not_in_contract",
      };
    case "plan":
      return fromRequest(requestOf(fromReleasedPlan(reading.plan)), reading.notes, reading.guessedSpelling, context);
  }
}

export function fromRequest(
  request: Request,
  notes: string[],
  guessed: boolean,
  context: ClientContext,
): Understanding {
  const thread = { ...NEW_THREAD, request };
  const analysis = onlyPartOf(request);
  if (analysis.kind !== "figures" || analysis.forClient) {
    const yesterday = add(context.calendar.today, -1, "day");
    const isBehind = behind(context.contract.sources, { from: yesterday, to: yesterday }, context).length > 0;
    return { kind: "job", analysis, notes, thread, leansOnCatalogue: guessed || isBehind };
  }
  try {
    const query = resolve(analysis, context);
    return { kind: "query", analysis, query, notes, thread, leansOnCatalogue: guessed || query.leansOnCatalogue };
  } catch (error) {
    if (!(error instanceof AskBack)) throw error;
    return {
      kind: "ask",
      question: error,
      thread: waitingOn(error, thread),
      leansOnCatalogue: error.reason === "no_data",
    };
  }
}
