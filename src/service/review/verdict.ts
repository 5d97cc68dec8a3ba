import { groupBy } from "../../lib/collections.ts";
import { storable } from "../../lib/text/english.ts";
import type { Report } from "./db/review-items.ts";
import type { Verdict, Verdicts } from "./db/verdicts.ts";
import { Declined } from "./declined.ts";

export const VERDICTS = {
  right: "right",
  wrong: "wrong",
  data_problem: "a data problem",
  out_of_scope: "out of scope",
} as const;

export type VerdictKind = keyof typeof VERDICTS;

export const MAX_NOTE_LENGTH = 2000;

export interface Ruling {
  verdict: VerdictKind;
  note?: string;
  by: string;
  /** Which result it is on, where the item holds several. */
  report?: number;
}

/** Reports that gave the same figures, together. Those that gave none are one group. */
export function byResult(reports: Report[]): [Report, ...Report[]][] {
  return [...groupBy(reports, (report) => report.result_key).values()] as [Report, ...Report[]][];
}

/**
 * Records a verdict. A data problem or "out of scope" is about the cause, so it covers the whole item.
 * Right and wrong are about figures, so they cover one result: a correction must never land under another number.
 */
export function giveVerdict(itemId: number, ruling: Ruling, verdicts: Verdicts): Promise<Verdict> {
  const { verdict, by, report } = ruling;
  const note = storable(ruling.note ?? "").trim() || null;
  if (verdict === "wrong" && !note) throw new Declined('Give the correction with "wrong": the asker will be sent it.');
  if (note && note.length > MAX_NOTE_LENGTH) throw new Declined(`Keep the note under ${MAX_NOTE_LENGTH} characters.`);
  return verdicts.give(itemId, { verdict, note, given_by: by }, (waiting, last) => {
    const results = byResult(waiting);
    const named = results.filter((same) => report === undefined || same.some(({ id }) => id === report));
    const [only, ...others] = named;
    if (!only) {
      throw new Declined(
        last
          ? `${last.given_by} has already marked item ${itemId} as ${VERDICTS[last.verdict]}.`
          : `Item ${itemId} has ${waiting.length > 0 ? "no such answer" : "been withdrawn"}.`,
      );
    }
    if (verdict === "data_problem" || verdict === "out_of_scope") return waiting;
    if (others.length === 0) return only;
    throw new Declined(`Item ${itemId} holds ${results.length} different results, and each needs its own verdict.`);
  });
}
