import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import type { Contract } from "../../src/engine/contract/contract.ts";
import { guard } from "../../src/engine/read/model/ad-hoc/guard.ts";
import { policyFor, viewsOf } from "../../src/engine/read/model/ad-hoc/views.ts";
import { startOpenAi } from "../stand-ins/openai.ts";
import { startZetaSql } from "../stand-ins/zetasql-engine.ts";
import { adHocSuite } from "../suites/ad-hoc.ts";
import { AGENCY, converse } from "../support/agency.ts";
import { finish, runSql } from "../support/moves.ts";
import { agencyOnBigQuery } from "../support/on-bigquery.ts";
import { withModel } from "../support/with-model.ts";

const [zetaSql, openAi] = await Promise.all([startZetaSql(), startOpenAi()]);
const evaluate = await zetaSql.engineFor(`${AGENCY}/data`);
/** Tables that a dry run should report besides the real ones, for SQL that holds the key. */
const alsoReads = new Map<string, string>();
const { bigQuery, engine: base } = await agencyOnBigQuery(async (sql, parameters, dryRun) => {
  const result = await evaluate(sql, parameters, dryRun);
  return {
    ...result,
    tables: [...result.tables, ...[...alsoReads].filter(([key]) => sql.includes(key)).map(([, table]) => table)],
  };
});
const engine = await withModel(base, openAi);
afterAll(() => Promise.all([zetaSql.close(), openAi.close(), bigQuery.close()]));

describe("on BigQuery", () => adHocSuite(() => engine, openAi));

test.each([
  ["a table that only the model's SQL reads is refused", "AS sneaky", "refused"],
  ["a table beneath the contract's own view is not", "marketing.search", "answered"],
])("in the dry run, %s", async (_, key, status) => {
  alsoReads.clear();
  alsoReads.set(key, "test-project.raw.accounts");
  openAi.play(runSql("SELECT SUM(spend) AS sneaky FROM search_view"), finish("Spend"));
  expect((await converse(engine, "acme", "the damage in October")).status).toBe(status);
});

test("whatever the guard accepts, ZetaSQL agrees that it reads only views", async () => {
  const contract = engine.contracts.get("acme") as Contract;
  const policy = policyFor(contract, viewsOf(contract));
  const gap = fc.constantFrom(" ", " ", " ", "\n", "/**/", " /* /* */ ", " -- '\n", " # x\r", " /* ' */ ", " -- */\n");
  const joined = (...parts: (string | fc.Arbitrary<string>)[]) =>
    fc
      .tuple(...parts.flatMap((part) => [typeof part === "string" ? fc.constant(part) : part, gap]))
      .map((texts) => texts.join(""));
  const name = fc.constantFrom("a", "b", "secret", "other");
  const table = fc.oneof(
    { weight: 7, arbitrary: fc.constantFrom("search_view", "`crm_view`", "period_days") },
    { weight: 2, arbitrary: name },
    { weight: 1, arbitrary: fc.constantFrom("other.t", "`other.t`", "a.t", "p-1.other.t") },
  );
  const { query } = fc.letrec<Record<"query" | "from" | "value", string>>((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(
        "1",
        "r'\\''",
        "'\\\\'",
        '"""\'"""',
        "'--'",
        "EXTRACT(DAY FROM x)",
        "x IS DISTINCT FROM y",
        "x.where",
      ),
      joined("(", tie("query"), ")"),
      joined("x IN (", tie("query"), ")"),
    ),
    from: fc.oneof(
      { maxDepth: 3 },
      table,
      joined(table, name),
      joined("(", tie("query"), ")"),
      joined(tie("from"), ",", table),
      joined("(", table, "JOIN", table, "ON", tie("value"), ")"),
      joined(table, "JOIN", table, "ON", tie("value"), ",", table),
      joined("UNNEST([", tie("value"), "])"),
    ),
    query: fc.oneof(
      { maxDepth: 3 },
      joined("SELECT 1 FROM", table),
      joined("SELECT", tie("value"), "FROM", tie("from")),
      joined("SELECT 1 FROM", tie("from"), "ORDER BY", tie("value")),
      joined("WITH", name, "AS (", tie("query"), "),", "c AS (", tie("query"), ") SELECT 1 FROM", tie("from")),
      joined("(", tie("query"), ") UNION ALL (", tie("query"), ")"),
    ),
  }));
  const counts = { accepted: 0, refused: 0 };
  const agrees = fc.asyncProperty(query, async (sql) => {
    const verdict = guard(sql, policy);
    counts["sql" in verdict ? "accepted" : "refused"] += 1;
    if ("problems" in verdict) return;
    const read = await zetaSql.tablesRead(verdict.sql);
    expect(read.filter((path) => path !== "period_days").sort()).toEqual(verdict.views.toSorted());
  });
  await fc.assert(agrees, { seed: 3, numRuns: 3000 });
  expect(Math.min(counts.accepted, counts.refused)).toBeGreaterThan(500);
});
