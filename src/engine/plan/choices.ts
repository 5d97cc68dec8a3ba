import { AskBack, type AskBackReason } from "../../lib/outcomes.ts";
import type { Choice } from "./request.ts";

/** A question back whose choices say what they would change, so that picking one needs no reading. */
export class Clarification extends AskBack {
  constructor(
    reason: AskBackReason,
    message: string,
    readonly offers: Choice[] = [],
  ) {
    super(reason, message, labelsOf(offers));
  }
}

export const labelsOf = (choices: Choice[]): string[] => choices.map(({ label }) => label);

export function offersOf(question: AskBack): Choice[] {
  return question instanceof Clarification ? question.offers : question.choices.map((label) => ({ label }));
}
