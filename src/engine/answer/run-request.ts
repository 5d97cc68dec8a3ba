import { groupBy } from "../../lib/collections.ts";
import { AskBack, Refusal } from "../../lib/outcomes.ts";
import type { ClientContext } from "../plan/client-context.ts";
import { type Analysis, type Choice, type Request, requestOf } from "../plan/request.ts";
import { FailedCheck } from "../plan/verify/checks.ts";
import type { Budget } from "../warehouse/budget/budget.ts";
import type { Sharing } from "../warehouse/shared-results.ts";
import type { Warehouse } from "../warehouse/warehouse.ts";
import { answerOf, type Content, contentOf } from "./answer.ts";
import { runAnalysis } from "./run-analysis.ts";

/** As many as one chat message can show. */
export const MAX_PARTS = 6;

interface Part {
  analysis: Analysis;
  content: Content;
  /** Why it has no number. */
  declined?: AskBack | Refusal;
  costUsd: number;
  ms: number;
}

/**
 * Answers each part in turn, under one budget. A part that gets no number says why. A fault is thrown, so that the whole
 * message is tried again, and so is a question back or a refusal that every part shares.
 */
export async function runRequest(
  request: Request,
  context: ClientContext,
  warehouse: Warehouse,
  budget: Budget,
  sharing?: Sharing,
): Promise<Content> {
  if (request.parts.length > MAX_PARTS)
    throw new AskBack("too_many_rows", `That is ${request.parts.length} questions. I can take ${MAX_PARTS} at a time.`);
  const parts: Part[] = [];
  for (const analysis of request.parts) {
    const [started, spent] = [performance.now(), budget.spentUsd];
    const outcome = await runAnalysis(analysis, context, warehouse, budget, sharing).then(
      (content) => ({ content }),
      asDeclined,
    );
    parts.push({ analysis, ...outcome, costUsd: budget.spentUsd - spent, ms: Math.round(performance.now() - started) });
  }
  const [first, ...others] = parts as [Part, ...Part[]];
  if (first.declined && others.every(({ declined }) => declined?.message === first.declined?.message))
    throw first.declined;
  if (others.length === 0) return first.content;
  return {
    ...withItsChoices(first),
    offers: offersFor(parts),
    further: others.map((part) => answerOf(withItsChoices(part), context.contract.client, part.costUsd, part.ms)),
  };
}

function asDeclined(error: unknown): Pick<Part, "content" | "declined"> {
  if (!(error instanceof AskBack || error instanceof Refusal)) throw error;
  return {
    content: { ...contentOf(error), checks: error instanceof FailedCheck ? [error.check] : [] },
    declined: error,
  };
}

/** Only what would mend a part with no number. Any other choice would be read as a follow-up to every part. */
function mendsOf({ analysis, content, declined }: Part): { label: string; parts: Analysis[] }[] {
  return (declined ? (content.offers ?? []) : []).flatMap(({ label, edit, request }) => {
    const parts = request?.parts ?? (edit && [{ ...analysis, ...edit }]);
    return parts ? [{ label, parts }] : [];
  });
}

function withItsChoices(part: Part): Content {
  return { ...part.content, offers: undefined, choices: mendsOf(part).map(({ label }) => label) };
}

/** A choice that several parts offer mends them all. */
function offersFor(parts: Part[]): Choice[] {
  return [...groupBy(parts.flatMap(mendsOf), ({ label }) => label)].map(([label, same]) => ({
    label,
    request: requestOf(...same.flatMap((mend) => mend.parts)),
  }));
}
