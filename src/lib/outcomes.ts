/** The three ways in which a question ends without a number. Each message is fit to show to the asker. */

export type AskBackReason =
  /** The words were not read for sure, and `choices` are guesses at them. */
  | "confirm"
  | "no_question"
  | "not_understood"
  | "ambiguous"
  | "not_in_contract"
  | "no_such_name"
  | "no_data"
  | "cannot_split"
  | "too_many_rows"
  | "which_client"
  /** A schedule or other command, asked where there is no chat to carry it out. */
  | "chat_only";

/** No number can be given as asked. `choices` are replies that would complete the question. */
export class AskBack extends Error {
  constructor(
    readonly reason: AskBackReason,
    message: string,
    readonly choices: string[] = [],
  ) {
    super(message);
  }
}

export type RefusalReason =
  | "other_client"
  | "write"
  | "instructions"
  | "no_access"
  | "over_budget"
  | "too_long"
  | "rate_limited"
  | "not_live"
  /** By the language model, or its provider's content filter. */
  | "declined";

/** A decision, and final: it is never retried. */
export class Refusal extends Error {
  constructor(
    readonly reason: RefusalReason,
    message: string,
  ) {
    super(message);
  }
}

export type FaultReason = "timeout" | "unavailable" | "broken" | "model" | "internal";

/** Something failed. `cause` is for the operator and may name tables or files, so askers never see it. */
export class Fault extends Error {
  constructor(
    readonly reason: FaultReason,
    message: string,
    cause?: unknown,
    /** How long the failing service asked to be left alone. */
    readonly retryAfterMs?: number,
  ) {
    super(message, { cause });
  }
}

/** A fault in something that is paid for, with what the failed call may have been billed. */
export class CostlyFault extends Fault {
  constructor(
    reason: FaultReason,
    message: string,
    cause: unknown,
    readonly costUsd: number,
    retryAfterMs?: number,
  ) {
    super(reason, message, cause, retryAfterMs);
  }
}

/** The call would cost more than was granted for it. Nothing was charged. */
export class TooCostly extends Error {}

/** A mistake in settings, contracts or arguments, which the command line prints without a stack. */
export class SetupError extends Error {}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return error.errors.map(messageOf).join("; ");
  return error instanceof Error ? error.message : String(error);
}

/** The most specific account of an error: its cause where it has one. */
export function detailOf(error: unknown): string {
  return messageOf(error instanceof Fault && error.cause !== undefined ? error.cause : error);
}
