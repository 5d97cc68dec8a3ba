import type { AskBackReason } from "../../../lib/outcomes.ts";
import { Clarification } from "../choices.ts";
import type { Choice } from "../request.ts";

/** The fixed checks. An answer records which of them fired on the way to it. */
export type Check =
  | "misquoted"
  | "unsupported"
  | "from_remark"
  | "not_in_thread"
  | "dropped_from_thread"
  | "read_otherwise"
  | "dropped_words"
  | "dropped_name"
  | "dropped_date"
  | "dropped_exclusion"
  | "guard"
  | "invented_figure"
  | "not_a_median"
  | "empty"
  | "all_null"
  | "truncated"
  | "cannot_add"
  | "differs_from_total"
  | "short_ranking"
  | "residual_in_ranking"
  | "impossible_percentage"
  | "shares_do_not_add_up";

/** What a check found. To an asker the text is a note; to a model, what to mend. */
export interface Finding {
  check?: Check;
  text: string;
}

/** A check that leaves no number to give. */
export class FailedCheck extends Clarification {
  constructor(
    readonly check: Check,
    reason: AskBackReason,
    message: string,
    offers: Choice[] = [],
  ) {
    super(reason, message, offers);
  }
}

export function addsUpToOne(shares: unknown[]): boolean {
  return Math.abs(shares.reduce<number>((sum, share) => sum + Number(share), 0) - 1) < 0.001;
}

export function isOutsideZeroToOne(cell: unknown): boolean {
  return Number(cell) < 0 || Number(cell) > 1 + 1e-9;
}
