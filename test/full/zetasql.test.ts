import { cpSync } from "node:fs";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { runPlan } from "../../src/engine/answer/analyses/jobs.ts";
import type { Engine } from "../../src/engine/ask/engine.ts";
import { type Contract, calendarOf } from "../../src/engine/contract/contract.ts";
import type { Plan } from "../../src/engine/plan/plan.ts";
import { Budget } from "../../src/engine/warehouse/budget/budget.ts";
import { AskBack } from "../../src/lib/outcomes.ts";
import { SAMPLE_CONTRACTS_DIR, writeSampleData } from "../../src/onboard/sample/agency.ts";
import { startZetaSql } from "../stand-ins/zetasql-engine.ts";
import { semanticsSuite } from "../suites/semantics.ts";
import { warehouseSuite } from "../suites/warehouse.ts";
import { AGENCY, cellsOf, editFile, engineOn, ON_BIGQUERY } from "../support/agency.ts";
import { agencyOnBigQuery } from "../support/on-bigquery.ts";
import { plansFor } from "../support/random-plans.ts";
import { scratch } from "../support/scratch.ts";

const zetaSql = await startZetaSql();
afterAll(() => zetaSql.close());

describe("the BigQuery client, with ZetaSQL running the SQL", async () => {
  const { bigQuery, engine } = await agencyOnBigQuery(await zetaSql.engineFor(`${AGENCY}/data`));
  afterAll(() => bigQuery.close());
  warehouseSuite(() => engine);
  semanticsSuite(() => engine);
});

describe("random Plans on the sample agency", async () => {
  const today = "2025-04-09";
  const [onFiles, moved] = [scratch(), scratch()];
  for (const dir of [onFiles, moved]) cpSync(SAMPLE_CONTRACTS_DIR, dir, { recursive: true });
  writeSampleData(`${onFiles}/sample/data`, new Date(`${today}T09:00:00Z`));
  editFile(`${moved}/_agency.yaml`, "{ type: files, dir: sample/data }", ON_BIGQUERY[1]);
  const files = engineOn(onFiles);
  const { bigQuery, engine: zeta } = await agencyOnBigQuery(await zetaSql.engineFor(`${onFiles}/sample/data`), moved);
  afterAll(() => bigQuery.close());

  async function rowsOf(plan: Plan, client: string, engine: Engine) {
    const contract = engine.contracts.get(client) as Contract;
    const setting = {
      contract,
      calendar: calendarOf(contract, new Date(), today),
      ...(await engine.catalogues.current(contract, today)),
    };
    const budget = new Budget(engine.ledger, { client, question: "q", day: today, usd: 1, dailyUsd: 1 }, 60);
    try {
      const { rows = [], total, notes } = await runPlan(plan, setting, await engine.warehouses.for(contract), budget);
      return { rows: cellsOf([...rows, ...(total ? [total] : [])]), notes };
    } catch (error) {
      if (error instanceof AskBack) return error.message;
      throw error;
    }
  }

  test.each([...files.contracts.keys()])(
    "%s gets the same rows from ZetaSQL and DuckDB",
    { timeout: 300_000 },
    async (client) => {
      const contract = files.contracts.get(client) as Contract;
      const { catalogue } = await files.catalogues.current(contract, today);
      let answered = 0;
      const agree = fc.asyncProperty(plansFor(contract, catalogue), async (plan) => {
        const [expected, actual] = await Promise.all([rowsOf(plan, client, zeta), rowsOf(plan, client, files)]);
        const closeTo = (cell: unknown) => (typeof cell === "number" ? expect.closeTo(cell, 3) : cell);
        expect(actual).toEqual(
          typeof expected === "string" ? expected : { ...expected, rows: expected.rows.map((row) => row.map(closeTo)) },
        );
        if (typeof expected !== "string") answered += 1;
      });
      await fc.assert(agree, { seed: 20_250_409, numRuns: 150, endOnFailure: true });
      expect(answered).toBeGreaterThan(40);
    },
  );
});
