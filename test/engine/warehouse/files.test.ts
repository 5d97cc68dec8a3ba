import { appendFileSync } from "node:fs";
import { DuckDBInstance } from "@duckdb/node-api";
import { describe, expect, test } from "vitest";
import type { Contract } from "../../../src/engine/contract/contract.ts";
import { loadFiles } from "../../../src/engine/warehouse/files/load.ts";
import { Deadline } from "../../../src/lib/deadline.ts";
import { AGENCY, agencyWith, cellsOf, converse, engineOn } from "../../support/agency.ts";
import { scratch } from "../../support/scratch.ts";

const contractFor = (locale: string) => `
version: 1
client: solo
name: Solo
locale: ${locale}
timezone: UTC
currency: EUR
warehouse: { type: files, dir: . }
sources:
  ads: { table: ads, date: day, dimensions: { campaign: campaign }, measures: { spend: amount_spent } }
metrics:
  spend: { format: currency }
`;

function read(content: string | Uint8Array, locale = "en-GB") {
  return converse(
    engineOn(scratch({ "solo.yaml": contractFor(locale), "ads.csv": content })),
    "solo",
    "spend by campaign in February",
  );
}

const CLEAN =
  "Day,Campaign,Amount spent,Clicks\n2026-02-01,Café,1200.5,7\n2026-02-03,Total Fitness,30,5\n2026-03-02,Café,9,1\n";
const FEBRUARY = [
  ["Café", 1200.5],
  ["Total Fitness", 30],
];

describe("files as people save them give the same rows", () => {
  test.each<[string, string | Uint8Array, string?]>([
    ["clean", CLEAN],
    ["byte-order mark and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
    ["UTF-16 with tabs", Buffer.from(`\ufeff${CLEAN.replaceAll(",", "\t")}`, "utf16le")],
    ["Windows-1252 with a euro sign", Buffer.from(CLEAN.replace("1200.5", "\x801200.5"), "latin1")],
    ["semicolons and decimal commas", CLEAN.replaceAll(",", ";").replace("1200.5", "1.200,50")],
    ["quoted thousands", CLEAN.replace("1200.5", '"€1,200.50"')],
    [
      "titles and blank rows",
      `Campaign report\n"1 February 2026 - 2 March 2026"\n\n${CLEAN.replace("\n2026-03", "\n,,,\n2026-03")}\n\n`,
    ],
    ["a labelled total", `${CLEAN}Total: account, --,1239.5,13\n`],
    ["an unlabelled total on top", CLEAN.replace("\n", "\n,,1239.5,13\n")],
    ["dashes for nothing", `${CLEAN}2026-02-04,Café, --, --\n`],
    ["day first, by locale", CLEAN.replace(/2026-(\d\d)-(\d\d)/g, "$2/$1/2026")],
    ["month first, by locale", CLEAN.replace(/2026-(\d\d)-(\d\d)/g, "$1/$2/2026"), "en-US"],
    ["day first, by evidence", `${CLEAN.replace(/2026-(\d\d)-(\d\d)/g, "$2-$1-2026")}28-03-2026,Café,1,1\n`, "en-US"],
    [
      "a spreadsheet's day numbers",
      CLEAN.replace("2026-02-01", "46054").replace("2026-02-03", "46056").replace("2026-03-02", "46083"),
    ],
    ["a no-break space", CLEAN.replace("Total Fitness", "Total\u00a0Fitness")],
    ["month names", CLEAN.replace("2026-02-01", '"Feb 1, 2026"').replace("2026-02-03", "3 February 2026")],
  ])("%s", async (_, content, locale) => {
    const answer = await read(content, locale);
    expect(cellsOf(answer.rows), answer.detail).toEqual(FEBRUARY);
  });

  test("Parquet", async () => {
    const dir = scratch({
      "solo.yaml": contractFor("en-GB"),
      "source.txt": CLEAN.replace("Amount spent", "amount_spent"),
    });
    await (await (await DuckDBInstance.create()).connect()).run(
      `COPY (FROM read_csv('${dir}/source.txt')) TO '${dir}/ads.parquet'`,
    );
    expect(cellsOf((await converse(engineOn(dir), "solo", "spend by campaign in February")).rows)).toEqual(FEBRUARY);
  });

  test("xlsx", async () => {
    const { default: writeXlsx } = await import("write-excel-file/node");
    const dir = scratch({ "solo.yaml": contractFor("de-DE") });
    const day = (iso: string) => ({ value: new Date(iso), format: "dd/mm/yyyy" });
    const sheet = [
      ["Report"],
      ["Day", "Campaign", "Amount spent"],
      [day("2026-02-01"), "Café", 1200.5],
      [day("2026-02-03"), "Total Fitness", 30],
    ];
    await writeXlsx(sheet).toFile(`${dir}/ads.xlsx`);
    expect(cellsOf((await converse(engineOn(dir), "solo", "spend by campaign in February")).rows)).toEqual(FEBRUARY);
  });
});

test.each([
  [CLEAN.replace(",30,", ",thirty,"), /ads.csv, line 3: .*"thirty" is not a number/],
  [CLEAN.replace("1200.5", "1,200.5"), /ads.csv, line 2: it has 5 cells/],
  [CLEAN.replace(",Total", ',"Total'), /ads.csv, line 3: a quotation mark/],
  [CLEAN.replace("2026-02-03", "2026-02-30"), /ads.csv, line 3: .*is not a date/],
  [CLEAN.replace("1200.5", "€1200.5").replace(",30,", ",$30,"), /ads.csv, line 3: .*not in €/],
  [
    CLEAN.replace("1200.5", '"1,200"').replace(",30,", ',"2,500",').replace(",9,", ',"12,5",'),
    /ads.csv, line 4: .*another decimal mark/,
  ],
  ["", /ads.csv: the file is empty/],
])("a broken file gives no number, and the operator its line and cause (%#)", async (content, cause) => {
  const answer = await read(content);
  expect(answer).toMatchObject({ status: "error", rows: [], detail: expect.stringMatching(cause) });
  expect(answer.text).not.toContain("ads.csv");
});

test("a changed file is picked up, new names included", async () => {
  const dir = agencyWith();
  const engine = engineOn(dir);
  expect((await converse(engine, "acme", "goggles spend yesterday")).status).toBe("clarify");
  appendFileSync(`${dir}/data/social.csv`, "2026-11-17,Goggles,12.00,1,1\n");
  expect((await converse(engine, "acme", "goggles spend yesterday")).rows).toEqual([{ spend: 12 }]);
});

describe("the database is locked down", async () => {
  const engine = engineOn();
  const contract = engine.contracts.get("acme") as Contract;
  const connection = await (await loadFiles(contract, `${AGENCY}/data`)).instance.connect();

  test("it holds only this client's rows", async () => {
    const accounts = await connection.runAndReadAll("SELECT DISTINCT account::INT FROM files.search ORDER BY 1");
    expect(accounts.getRows()).toEqual([[1110001], [1110002]]);
  });

  test.each([`FROM read_csv('${AGENCY}/data/search.csv')`, "SET enable_external_access = true"])(
    "%s fails",
    async (sql) => {
      await expect(connection.run(sql)).rejects.toThrow(/disabled|locked/);
    },
  );

  test("a query is interrupted at its deadline, and the next one runs", async () => {
    const warehouse = await engine.warehouses.for(contract);
    const run = (sql: string, ms: number) =>
      warehouse.query({ sql, parameters: {} }, { deadline: new Deadline(ms), maxRows: 1, maxUsd: 0, labels: {} });
    await run("SELECT 1 AS one", 30_000);
    const tables = Array.from({ length: 14 }, (_, i) => `\`files.search\` AS t${i}`);
    await expect(run(`SELECT SUM(t0.clicks * t13.clicks) AS n FROM ${tables.join(", ")}`, 200)).rejects.toMatchObject({
      reason: "timeout",
    });
    expect((await run("SELECT 1 AS one", 30_000)).rows).toEqual([{ one: 1 }]);
  });
});
