import { expect, test } from "vitest";
import { loadFiles } from "../../src/engine/warehouse/files/load.ts";
import { scratch } from "../support/scratch.ts";

const ROWS = Array.from({ length: 20_000 }, (_, i) => `2026-10-01,Campaign ${i % 7},${i},`).join("\n");

function load(last: string) {
  const dir = scratch({ "ads.csv": `day,campaign,cost,spare\n${ROWS}\n${last}` });
  const sources = [{ from: { table: "ads" }, dimensions: new Map(), measures: new Map() }];
  return loadFiles({ warehouse: { type: "files", dir }, sources, locale: "en-GB" }, dir);
}

test("a file that is read in a thread keeps every row, and its total is set aside", async () => {
  const { instance, remarks } = await load("Total,,199990000,");
  const connection = await instance.connect();
  const [[schema]] = (await connection.runAndReadAll("SELECT schema_name FROM duckdb_tables()")).getRows();
  const sums = await connection.runAndReadAll(`SELECT count(*), sum(cost), sum(spare) FROM ${schema}.ads`);
  expect(sums.getRows()).toEqual([[20_000n, 199_990_000n, null]]);
  expect(remarks[0].text).toContain("line 20002: skipped as a total");
});

test("its faults still name the line", async () => {
  expect((await load("2026-10-02,Short")).unreadable.get("ads")).toContain("line 20002: it has 2 cells");
});
