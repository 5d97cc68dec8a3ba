import { expect, test } from "vitest";
import type { Engine } from "../../src/engine/ask/engine.ts";
import type { Contract } from "../../src/engine/contract/contract.ts";
import { tablePath } from "../../src/engine/warehouse/source-sql.ts";
import { Deadline } from "../../src/lib/deadline.ts";
import type { Statement } from "../../src/lib/sql/statement.ts";

/** Each value is what GoogleSQL's documentation gives. The full suite confirms them on ZetaSQL. */
const EXPRESSIONS: [string, unknown][] = [
  ["DATE_TRUNC(DATE '2026-11-18', WEEK)", "2026-11-15"],
  ["DATE_TRUNC(DATE '2026-11-15', WEEK(MONDAY))", "2026-11-09"],
  ["DATE_TRUNC(DATE '2026-11-18', WEEK(SATURDAY))", "2026-11-14"],
  ["DATE_TRUNC(DATE '2026-11-18', QUARTER)", "2026-10-01"],
  ["EXTRACT(DAYOFWEEK FROM DATE '2026-11-15')", 1],
  ["EXTRACT(HOUR FROM TIMESTAMP '2026-11-15 23:30:00+00' AT TIME ZONE 'Asia/Tokyo')", 8],
  ["DATE(TIMESTAMP '2026-09-30 14:01:00+00', 'Australia/Sydney')", "2026-10-01"],
  ["DATE(TIMESTAMP_MICROS(1790000000000000))", "2026-09-21"],
  ["TIMESTAMP(DATE '2026-01-01', 'Australia/Sydney')", "2025-12-31T13:00:00.000Z"],
  ["DATE_ADD(DATE '2026-01-31', INTERVAL 1 MONTH)", "2026-02-28"],
  ["DATE_SUB(DATE '2026-03-01', INTERVAL 1 + 1 DAY)", "2026-02-27"],
  ["DATE_DIFF(DATE '2026-11-15', DATE '2026-11-14', WEEK)", 1],
  ["DATE_DIFF(DATE '2026-11-01', DATE '2026-10-31', MONTH)", 1],
  ["TIMESTAMP_DIFF(TIMESTAMP '2026-01-01 01:59:00+00', TIMESTAMP '2026-01-01 00:30:00+00', HOUR)", 1],
  ["PARSE_DATE('%d-%m-%Y', '01-02-2021')", "2021-02-01"],
  ["SAFE.PARSE_DATE('%Y%m%d', 'nope')", null],
  ["FORMAT_DATE('%A %Y-%m', DATE '2026-11-18')", "Wednesday 2026-11"],
  ["LAST_DAY(DATE '2028-02-03')", "2028-02-29"],
  ["CAST(2.5 AS INT64)", 3],
  ["SAFE_CAST('1.5' AS INT64)", null],
  ["CAST(2.0 AS STRING)", "2"],
  ["ROUND(-2.5)", -3],
  ["7 / 2", 3.5],
  ["DIV(-7, 2) * 10 + MOD(-7, 2)", -31],
  ["SAFE_DIVIDE(1, 0)", null],
  ["GREATEST(1, NULL)", null],
  ["CONCAT('a', CAST(NULL AS STRING))", null],
  ["REGEXP_CONTAINS('brand search', r'^bra')", true],
  ["REGEXP_REPLACE('a-b-c', '-', '_')", "a_b_c"],
  ["REGEXP_EXTRACT('UK_Brand', r'_(\\w+)')", "Brand"],
  ["REGEXP_EXTRACT('UK', r'\\d+')", null],
  ["SPLIT('a|b', '|')[SAFE_OFFSET(1)]", "b"],
  ["SPLIT('a|b', '|')[SAFE_OFFSET(5)]", null],
  ["SUBSTR('abcdef', 0, 2)", "ab"],
  ["INITCAP('MOBILE app_x')", "Mobile App_X"],
  ["'axb' LIKE 'a\\\\_b'", false],
  ['"caf\\u00e9 it\'s"', "café it's"],
  ["(SELECT COUNTIF(x > 5) FROM UNNEST([1]) AS x WHERE FALSE)", 0],
  ["(SELECT x FROM UNNEST([2, NULL, 1]) AS x ORDER BY x LIMIT 1)", null],
  ["2 IN UNNEST([1, 2])", true],
];

/** What every warehouse must do. */
export function warehouseSuite(engine: () => Engine) {
  const contract = () => engine().contracts.get("acme") as Contract;
  const social = () => `\`${tablePath(contract(), "social")}\``;
  const query = async (
    sql: string,
    parameters: Statement["parameters"] = {},
    maxRows = 100,
    deadline = new Deadline(30_000),
  ) =>
    (await engine().warehouses.for(contract())).query(
      { sql, parameters },
      { deadline, maxRows, maxUsd: 1, labels: { client: "Acme Optics!" } },
    );

  test.each(EXPRESSIONS)("%s", async (expression, value) => {
    expect((await query(`SELECT ${expression} AS value`)).rows).toEqual([{ value }]);
  });

  test("binds typed parameters, and text stays text", async () => {
    const text = "'; DROP TABLE social; -- \\ @day `";
    const { rows } = await query(
      `SELECT @text AS text, SUM(spend) AS spend FROM ${social()} WHERE day = @day AND spend > @least`,
      {
        text: { type: "STRING", value: text },
        day: { type: "DATE", value: "2026-10-04" },
        least: { type: "FLOAT64", value: 79.5 },
      },
    );
    expect(rows).toEqual([{ text, spend: 200 }]);
  });

  test("says when it stopped at the row cap, and only then", async () => {
    const sql = `SELECT day FROM ${social()} ORDER BY day`;
    expect(await query(sql, {}, 7)).toMatchObject({ truncated: false, rows: { length: 7 } });
    expect(await query(sql, {}, 6)).toMatchObject({ truncated: true, rows: { length: 6 } });
  });

  test("gives columns for an empty result", async () => {
    expect(await query(`SELECT day FROM ${social()} WHERE FALSE`)).toMatchObject({
      rows: [],
      columns: [{ name: "day", type: "date" }],
    });
  });

  test("a dry run names the columns and tables", async () => {
    const warehouse = await engine().warehouses.for(contract());
    expect(
      await warehouse.dryRun({ sql: `SELECT campaign FROM ${social()}`, parameters: {} }, new Deadline(30_000)),
    ).toMatchObject({
      columns: [{ name: "campaign", type: "text" }],
      tables: [tablePath(contract(), "social")],
    });
  });

  test.each([
    "SELECT nope FROM TABLE_NAME",
    "SELECT 1 / 0 AS x",
    "SELECT * FROM social",
    "DELETE FROM TABLE_NAME WHERE TRUE",
    "SELECT 1; SELECT 2",
  ])("fails, and changes nothing: %s", async (sql) => {
    await expect(query(sql.replace("TABLE_NAME", social()))).rejects.toMatchObject({ reason: "broken" });
    expect((await query(`SELECT COUNT(*) AS n FROM ${social()}`)).rows).toEqual([{ n: 7 }]);
  });

  test("does nothing once the deadline has passed", async () => {
    const deadline = new Deadline(1);
    await expect.poll(() => deadline.signal.aborted).toBe(true);
    await expect(query("SELECT 1 AS x", {}, 1, deadline)).rejects.toMatchObject({ reason: "timeout" });
  });
}
