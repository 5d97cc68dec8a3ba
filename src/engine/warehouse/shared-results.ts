import { sumOf } from "../../lib/collections.ts";
import type { Log } from "../../lib/log.ts";
import type { Statement } from "../../lib/sql/statement.ts";
import type { Budget } from "./budget/budget.ts";
import { stampIfKnown } from "./stamp.ts";
import type { QueryResult, Warehouse } from "./warehouse.ts";

/** A new row access policy changes no stamp, so nothing is kept for long. */
const KEEP_MS = 60 * 60_000;
const MOST_RESULTS = 200;
const MOST_ROWS = 20_000;

export interface SharedResult extends QueryResult {
  /** Set when the rows were kept from an earlier query: when that one began. */
  reusedFrom?: number;
}

/** Given only where an answer may rest on another question's query. */
export interface Sharing {
  /** Who will read the answer. Nothing is shared between two. */
  audience: string;
  log: Log;
}

/** A warehouse belongs to one version of one client's contract, and what it gave is freed with it. */
const byWarehouse = new WeakMap<Warehouse, SharedResults>();

/** Joins an identical query in flight, or reuses its result while its tables are unchanged, or else runs it. */
export async function sharedQuery(
  warehouse: Warehouse,
  statement: Statement,
  maxRows: number,
  budget: Budget,
  sharing: Sharing | undefined,
): Promise<SharedResult> {
  const run = (): Promise<QueryResult> => budget.query(warehouse, statement, maxRows);
  if (!sharing || !warehouse.stampOf) return run();
  const results = byWarehouse.get(warehouse) ?? new SharedResults();
  byWarehouse.set(warehouse, results);
  // Taken first, so that a change while the query runs is noticed by the next asker.
  const stamp = await budget.within(stampIfKnown(warehouse, statement, sharing.log));
  const key = JSON.stringify([sharing.audience, stamp, maxRows, statement.sql, statement.parameters]);
  return results.get(key, stamp !== undefined, run, budget);
}

/** One client's queries in flight and recent results, in this process. */
class SharedResults {
  private readonly running = new Map<string, Promise<QueryResult>>();
  /** Oldest first. */
  private readonly kept = new Map<string, { result: QueryResult; at: number }>();

  async get(key: string, mayKeep: boolean, run: () => Promise<QueryResult>, budget: Budget): Promise<SharedResult> {
    const kept = this.kept.get(key);
    if (kept && Date.now() - kept.at < KEEP_MS) return { ...kept.result, costUsd: 0, reusedFrom: kept.at };
    const running = this.running.get(key);
    if (running) {
      // Its own asker hears of a failure, which may be down to their time or money and not ours.
      const [other] = await budget.within(Promise.allSettled([running]));
      return other.status === "fulfilled" ? { ...other.value, costUsd: 0 } : run();
    }
    const [at, own] = [Date.now(), run()];
    this.running.set(key, own);
    const result = await own.finally(() => this.running.delete(key));
    if (mayKeep) this.keep(key, result, at);
    return result;
  }

  private keep(key: string, result: QueryResult, at: number): void {
    this.kept.delete(key);
    this.kept.set(key, { result, at });
    let rows = sumOf([...this.kept.values()].map((one) => one.result.rows.length));
    for (const [oldest, one] of this.kept) {
      if (this.kept.size <= MOST_RESULTS && rows <= MOST_ROWS && at - one.at < KEEP_MS) return;
      this.kept.delete(oldest);
      rows -= one.result.rows.length;
    }
  }
}
