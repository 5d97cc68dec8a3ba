import { Deadline, untilAborted } from "../../../lib/deadline.ts";
import { CostlyFault, Fault, Refusal, TooCostly } from "../../../lib/outcomes.ts";
import type { Statement } from "../../../lib/sql/statement.ts";
import { formatCost } from "../../../lib/text/numbers.ts";
import { type LostQuery, type QueryResult, type Warehouse, WarehouseFault } from "../warehouse.ts";
import type { Account, Ledger, Reservation } from "./ledger.ts";

/** Shorter than the grace on a worker's claim, so that whoever takes over from a dead worker finds the money free. */
const RESERVATION_GRACE_MS = 15_000;

/** One attempt's time, and what is left of its question's money. */
export class Budget {
  readonly deadline: Deadline;
  spentUsd = 0;

  constructor(
    private readonly ledger: Ledger,
    private readonly account: Account,
    seconds: number,
  ) {
    this.deadline = new Deadline(seconds * 1000);
  }

  query(warehouse: Warehouse, statement: Statement, maxRows: number): Promise<QueryResult> {
    const { client, question } = this.account;
    const labels = { client, question: question ?? "background" };
    const run = (maxUsd: number): Promise<QueryResult> =>
      warehouse.query(statement, { deadline: this.deadline, maxRows, maxUsd, labels });
    return warehouse.metered ? this.spend(this.account.usd, run) : run(0);
  }

  /** Reserves, runs `work` under what was granted, then settles from what it reports, whether or not it succeeded. */
  async spend<T extends { costUsd: number }>(wantUsd: number, work: (maxUsd: number) => Promise<T>): Promise<T> {
    const reservation = await this.within(
      this.ledger.reserve(this.account, wantUsd, this.deadline.remainingMs + RESERVATION_GRACE_MS),
    );
    let costUsd = 0;
    let lost: LostQuery | undefined;
    try {
      const result = await work(reservation.usd);
      costUsd = result.costUsd;
      return result;
    } catch (error) {
      if (error instanceof CostlyFault) costUsd = error.costUsd;
      if (error instanceof WarehouseFault) lost = error.lost;
      throw error instanceof TooCostly ? this.overLimit(reservation) : error;
    } finally {
      this.spentUsd += costUsd;
      await this.ledger.settle(reservation.id, costUsd, lost);
    }
  }

  /** Waits for something that cannot be cancelled, but no longer than the deadline. */
  async within<T>(work: Promise<T>): Promise<T> {
    try {
      return await untilAborted(work, this.deadline.signal);
    } catch (error) {
      throw error === this.deadline.signal.reason ? new Fault("timeout", "That ran out of time.", error) : error;
    }
  }

  private overLimit({ limitedBy }: Reservation): Error {
    const { usd, dailyUsd, question } = this.account;
    if (limitedBy === "others")
      return new Fault("unavailable", "Other questions are holding the rest of today's budget.");
    if (question === null) {
      return new Refusal(
        "over_budget",
        `Reading this client's names and dates would go over the daily limit of ${formatCost(dailyUsd)} for that. Someone who looks after the bot can raise budget.background_daily_usd.`,
      );
    }
    const limit =
      limitedBy === "day"
        ? `what is left of this client's daily limit of ${formatCost(dailyUsd)}, which resets at midnight`
        : `the limit of ${formatCost(usd)} a question`;
    return new Refusal(
      "over_budget",
      `That would cost more than ${limit}. To narrow it, ask for a shorter period, fewer metrics or no breakdown.`,
    );
  }
}
