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

/** One question's worth, for work that nobody asked for. */
export function budgetFor(contract: Contract, purpose: string, engine: Engine): Budget {
  return budgetOf(`${purpose}-${randomUUID()}`, contract, engine);
}
