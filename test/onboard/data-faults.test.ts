import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadContracts } from "../../src/engine/contract/load.ts";
import { agencyWith, converse, editFile, engineOn } from "../support/agency.ts";
import { drafted } from "../support/drafting.ts";

const inDollars = (currency: string, rates = "") =>
  agencyWith({
    "acme.yaml": [
      ["    table: social", `    table: social\n    currency: ${currency}`],
      ["summary:", `${rates}\nsummary:`],
    ],
  });

test("a source in another currency is a problem until the contract has a rate", () => {
  expect(() => loadContracts(inDollars("USD"))).toThrow(
    /Social Ads is in USD, and this client is in AUD.\n.*rates: \{ USD/,
  );
  expect(() => loadContracts(inDollars("{ spent: USD }", "rates: { USD: 2 }"))).toThrow(/no measure "spent"/);
});

test("only money is converted, each day at its own rate, and the answer says so", async () => {
  const dir = inDollars("USD", "rates: { USD: { 2026-01-01: 2, 2026-07-02: 3 } }");
  appendFileSync(`${dir}/data/social.csv`, "2026-07-01,July,10,1,1\n2026-07-02,July,100,1,1\n");
  const answer = await converse(engineOn(dir), "acme", "Meta spend and clicks from 1 July to 2 July");
  expect(answer.rows).toEqual([{ spend: 320, clicks: 2 }]);
  expect(answer.notes.join()).toContain("converted from USD to AUD");
});

test("a day that is loaded twice gets no number, other days still do, and keeping the latest version mends it", async () => {
  const { ask, rows, data, contracts } = await drafted({
    "ads.csv": "date,campaign,spend,synced\n2026-10-01,A,100,2026-10-02\n2026-10-02,A,7,2026-10-03\n",
  });
  appendFileSync(`${data}/ads.csv`, "2026-10-01,A,100,2026-10-04\n");
  expect(await ask("spend in October")).toMatchObject({
    status: "clarify",
    rows: [],
    text: expect.stringContaining("twice, on Oct 1, 2026"),
  });
  expect(await rows("spend on 2 October")).toEqual([{ spend: 7 }]);
  editFile(
    `${contracts}/solo.yaml`,
    "table: ads",
    "sql: SELECT * FROM ads QUALIFY ROW_NUMBER() OVER (PARTITION BY date, campaign ORDER BY synced DESC) = 1",
  );
  expect((await converse(engineOn(contracts), "solo", "spend on 1 October")).rows).toEqual([{ spend: 100 }]);
});

test("a day that is restated gives its new figure", async () => {
  const { rows, data } = await drafted({ "ads.csv": "date,conversions\n2026-10-05,4\n" });
  expect(await rows("conversions on 5 October")).toEqual([{ conversions: 4 }]);
  editFile(`${data}/ads.csv`, ",4", ",7");
  expect(await rows("conversions on 5 October")).toEqual([{ conversions: 7 }]);
});

test("a filter holds when its column is not grouped", async () => {
  const { rows } = await drafted({ "ads.csv": "date,country,spend\n2026-10-05,US,10\n2026-10-05,UK,20\n" });
  expect(await rows("spend in the US, all time")).toEqual([{ spend: 10 }]);
});

test("a long list keeps all its rows, and a query that fails gives no number", async () => {
  const ads = Array.from({ length: 600 }, (_, i) => `2026-10-05,Advert ${i},1`);
  const { ask, data } = await drafted({ "ads.csv": `date,ad,spend\n${ads.join("\n")}` });
  const listed = await ask("spend by ad, all time");
  expect([listed.rows.length, listed.total?.spend]).toEqual([600, 600]);
  editFile(`${data}/ads.csv`, "spend", "renamed");
  expect(await ask("spend, all time")).toMatchObject({
    status: "error",
    rows: [],
    text: expect.not.stringMatching(/\d/),
  });
});

test.each(["utf8", "utf16le"] as const)("a contract saved on Windows as %s loads", async (encoding) => {
  const dir = agencyWith();
  writeFileSync(
    `${dir}/acme.yaml`,
    `\ufeff${readFileSync(`${dir}/acme.yaml`, "utf8").replaceAll("\n", "\r\n")}`,
    encoding,
  );
  expect((await converse(engineOn(dir), "acme", "spend in October")).rows).toEqual([{ spend: 1000 }]);
});
