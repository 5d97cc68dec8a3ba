import type { Answer } from "../answer/answer.ts";
import { resultKey } from "../answer/keys.ts";
import { formatDay } from "../calendar/format.ts";
import type { Request } from "../plan/request.ts";

/** What an account lead said of a result. */
export interface VerdictMark {
  verdict: NonNullable<Answer["verdict"]>;
  note: string | null;
  given_by: string;
  given_at: Date;
}

/** Where verdicts are kept. */
export interface VerdictLookup {
  /** The last verdict on a result, with the answer that the lead saw. */
  latestOn(resultKey: string): Promise<(VerdictMark & { evidence: { answer: Answer } }) | undefined>;
}

export function signature({ given_by }: VerdictMark, external: boolean): string {
  return external ? "An account lead" : given_by;
}

const labelOf = (verdict: VerdictMark["verdict"]): string =>
  verdict === "wrong" ? "Marked wrong" : "Marked as a data problem";

export function warningOn(verdict: Answer["verdict"]): string | undefined {
  return verdict && verdict !== "right" ? `${labelOf(verdict)}, do not use` : undefined;
}

/** An answer, with what a lead has said of its result. */
export function marked(answer: Answer, verdict: VerdictMark, external: boolean): Answer {
  const who = external ? "an account lead" : verdict.given_by;
  const when = formatDay(verdict.given_at.toISOString().slice(0, 10), answer.locale ?? "en");
  if (verdict.verdict === "right")
    return { ...answer, verdict: "right", notes: [`Verified by ${who} on ${when}.`, ...answer.notes] };
  const note = `${labelOf(verdict.verdict)} by ${who} on ${when}${verdict.note && !external ? `: ${verdict.note}` : "."}`;
  return {
    ...answer,
    verdict: verdict.verdict,
    text: `${warningOn(verdict.verdict)}: ${answer.text}`,
    notes: [note, ...answer.notes],
  };
}

/** A result that was marked wrong stays so under any contract. One that was verified holds only under the same one. */
export async function withVerdict(
  answer: Answer,
  request: Request | null,
  external: boolean,
  verdicts: VerdictLookup,
): Promise<Answer> {
  const key = resultKey(answer, request);
  const last = key ? await verdicts.latestOn(key) : undefined;
  const holds = last && (last.verdict === "wrong" || last.evidence.answer.contract_version === answer.contract_version);
  return holds ? marked(answer, last, external) : answer;
}
