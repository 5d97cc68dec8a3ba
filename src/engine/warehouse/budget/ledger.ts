import type { Day } from "../../calendar/days.ts";
import type { LostQuery } from "../warehouse.ts";

/** Whose money is being spent, and the limits on it. */
export interface Account {
  client: string;
  /** Null for background work, which has a daily cap of its own. */
  question: string | null;
  day: Day;
  usd: number;
  dailyUsd: number;
}

export interface Reservation {
  id: string;
  usd: number;
  /** What kept it from being larger. Money that others have only reserved may come back. */
  limitedBy: "question" | "day" | "others";
}

/** Spending, shared by every worker. */
export interface Ledger {
  /** Sets aside as much as the limits allow, up to `wantUsd`. It lapses after `ttlMs` if its holder dies. */
  reserve(account: Account, wantUsd: number, ttlMs: number): Promise<Reservation>;
  /** With `lost`, `usd` is an estimate, to be put right once the job can be found. */
  settle(id: string, usd: number, lost?: LostQuery): Promise<void>;
}
