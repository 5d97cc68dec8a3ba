import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import type { Account, Ledger } from "../../src/engine/warehouse/budget/ledger.ts";

/** `ledgers` stand for separate workers on one database. */
export function ledgerSuite(ledgers: () => Ledger[]) {
  const accountOf = (changes: Partial<Account> = {}): Account => ({
    client: randomUUID(),
    question: "q",
    day: "2026-11-18",
    usd: 0.25,
    dailyUsd: 1,
    ...changes,
  });

  test("workers racing for a daily cap are granted exactly the cap", async () => {
    const account = accountOf();
    const racing = Array.from({ length: 24 }, (_, i) =>
      ledgers()[i % ledgers().length].reserve({ ...account, question: `q${i}` }, 0.25, 60_000),
    );
    const granted = await Promise.all(racing);
    expect(granted.reduce((sum, { usd }) => sum + usd, 0)).toBe(1);
    expect(granted.filter(({ usd }) => usd === 0).map(({ limitedBy }) => limitedBy)).toEqual(Array(20).fill("others"));
  });

  test("a question's attempts share one budget, and what is not spent comes back", async () => {
    const [[ledger], account] = [ledgers(), accountOf()];
    await ledger.settle((await ledger.reserve(account, 0.25, 60_000)).id, 0.125);
    expect(await ledger.reserve(account, 0.25, 60_000)).toMatchObject({ usd: 0.125, limitedBy: "question" });
  });

  test("the daily cap is each client's own, starts again each day, and is apart from background work", async () => {
    const [[ledger], account] = [ledgers(), accountOf({ usd: 1 })];
    await ledger.settle((await ledger.reserve(account, 1, 60_000)).id, 1);
    const next = (changes: Partial<Account>) =>
      ledger.reserve({ ...account, question: randomUUID(), ...changes }, 1, 60_000);
    expect(await next({})).toMatchObject({ usd: 0, limitedBy: "day" });
    for (const changes of [{ day: "2026-11-19" }, { client: randomUUID() }, { question: null }])
      expect((await next(changes)).usd).toBe(1);
  });

  test("a dead worker's reservation lapses", async () => {
    const [[ledger], account] = [ledgers(), accountOf()];
    await ledger.reserve(account, 0.25, 0);
    expect((await ledger.reserve(account, 0.25, 60_000)).usd).toBe(0.25);
  });
}
