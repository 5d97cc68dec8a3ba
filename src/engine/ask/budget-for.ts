import { randomUUID } from "node:crypto";
import { type Contract, calendarOf } from "../contract/contract.ts";
import { Budget } from "../warehouse/budget/budget.ts";
import type { Engine } from "./engine.ts";

/** The budget of the question with this id. Caps go by the real day, even when questions are read as of another. */
export function budgetOf(question: string, contract: Contract, { ledger, now }: Engine): Budget {
  const { usd, daily_usd: dailyUsd, seconds } = contract.budget;
  const account = { client: contract.client, question, day: calendarOf(contract, now()).today, usd, dailyUsd };
  return new Budget(ledger, account, seconds);
}

/** A budget the size of one question's, for queries that are not questions, such as the doctor's. */
export function budgetFor(contract: Contract, purpose: string, engine: Engine): Budget {
  return budgetOf(`${purpose}-${randomUUID()}`, contract, engine);
}
