import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { expect, test } from "vitest";
import { inspectContracts, loadContracts } from "../../../src/engine/contract/load.ts";
import { contractJsonSchema } from "../../../src/engine/contract/schema.ts";
import { checkAgainstData } from "../../../src/engine/warehouse/check-data.ts";
import { Warehouses } from "../../../src/engine/warehouse/warehouses.ts";
import { duckDbEngine } from "../../stand-ins/duckdb-engine.ts";
import { AGENCY, agencyWith, converse, engineOn, ON_BIGQUERY } from "../../support/agency.ts";
import { agencyOnBigQuery } from "../../support/on-bigquery.ts";
import { scratch } from "../../support/scratch.ts";

/** Each problem as the text of the line that it points at, its message and its fix. */
async function problemsIn(dir: string, warehouses = new Warehouses()) {
  const { loaded, problems } = inspectContracts(dir);
  for (const one of loaded) problems.push(...(await checkAgainstData(one, await warehouses.for(one.contract))));
  return problems.map(
    ({ file, line, message, fix }) =>
      `${basename(file)} | ${readFileSync(file, "utf8").split("\n")[line - 1].trim()} | ${message} ${fix}`,
  );
}

test("the fixtures have no problems", async () => {
  expect(await problemsIn(AGENCY)).toEqual([]);
});

test("problems of every kind are reported in one run, each at its line with a fix", async () => {
  const dir = agencyWith({
    "_base.yaml": [
      ["formula: spend / clicks", "formula: cpm / 1000"],
      ["  clicks: {", "  cpm: { formula: cpc * 1000 }\n  clicks: {"],
    ],
    "acme.yaml": [
      ["gotcha:", "gotchas:"],
      ["aka: [enquiries]", "aka: [enquiries, Cost]"],
      ["revenue: value", "revenue: valeu"],
    ],
    "zenith.yaml": [
      ["C0ZENITH", "C0ACME"],
      ["week_starts: sunday", "week_starts: sundy"],
    ],
  });
  expect(await problemsIn(dir)).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/^acme.yaml \| gotchas:.*Unknown key "gotchas". Did you mean "gotcha"/),
      expect.stringMatching(/^_base.yaml \| cpc:.*Formula cycle: cpc → cpm → cpc/),
      expect.stringMatching(/^acme.yaml \| leads:.*"Cost" names both metric "spend" and metric "leads"/),
      expect.stringMatching(/^acme.yaml \| revenue: valeu.*no column "valeu".*Did you mean "value"/),
      expect.stringMatching(/^zenith.yaml \| slack_channels.*C0ACME belongs to both/),
      expect.stringMatching(/^zenith.yaml \| week_starts.*Did you mean "sunday"/),
    ]),
  );
});

test.each([
  ["timezone: Australia/Sydney", "timezone: Sydney", /timezone: Sydney.*such as Europe\/London/],
  ["currency: AUD\n", "", /"currency" is missing/],
  ["extends: _base.yaml", "extends: _nope.yaml", /no file "_nope.yaml"/],
  ["extends: _base.yaml", "extends: acme.yaml", /in a circle/],
  ["name: Acme Optics", "name: Acme: Optics", /name: Acme: Optics.*Not valid YAML/],
  ["client: acme", "client: zenith", /Client id "zenith" belongs to both/],
  ["formula: spend / leads", "formula: spend / laeds", /needs "laeds".*Did you mean "leads"/],
  ["formula: spend / leads", "formula: SUM(spend)", /only names, numbers/],
  ["summary: [spend,", "summary: [spnd,", /no metric "spnd"/],
  ["currency: AUD", "currency: AUD\ndefault_period: lately", /"lately" is not a period/],
  ["where: status != 'spam'", "where: TRUE) OR (TRUE", /closes nothing/],
  ["where: status != 'spam'", "where:", /cannot be empty/],
  ["where: status != 'spam'", "where: state != 'spam'", /no column "state"/],
  ["table: crm", "table: crn", /no file crn ending in .csv/],
  ["date: DATE(created_at, 'Australia/Sydney')", "date: created_at", /gives a timestamp value, not a date/],
  ["revenue: value", "revenue: FARM_FINGERPRINT(value)", /FARM_FINGERPRINT is not supported/],
  ["count_distinct: person", "count_distict: person", /leads: .*count_distinct/],
])("%s → %s", async (from, to, problem) => {
  expect((await problemsIn(agencyWith({ "acme.yaml": [[from, to]] }))).join("\n")).toMatch(problem);
});

test("a missing column on BigQuery is found by dry runs, which cost nothing", async () => {
  const dir = agencyWith({ "_base.yaml": [ON_BIGQUERY], "acme.yaml": [["store: store", "store: stor"]] });
  const { bigQuery, engine } = await agencyOnBigQuery(duckDbEngine(`${AGENCY}/data`), dir);
  expect(await problemsIn(dir, engine.warehouses)).toEqual([
    expect.stringMatching(/store: stor .*Did you mean "store"/),
  ]);
  expect(bigQuery.queries).toEqual([]);
  await bigQuery.close();
});

test("maps merge, lists and scalars replace, and a new kind of warehouse replaces the old", () => {
  const dir = agencyWith({
    "acme.yaml": [
      ["  reach: {}", "  reach: {}\n  spend: { aka: [outlay] }"],
      ["summary:", `warehouse: ${ON_BIGQUERY[1]}\nsummary:`],
    ],
  });
  const acme = loadContracts(dir).get("acme");
  expect(acme?.metrics.get("spend")).toMatchObject({ format: "currency", aka: ["outlay"] });
  expect(acme?.warehouse).not.toHaveProperty("dir");
  expect(acme?.budget).toMatchObject({ usd: 0.1, seconds: 15 });
});

test("an inherited metric that a client cannot measure is left out", () => {
  const dir = agencyWith({ "_base.yaml": [["metrics:", "metrics:\n  ctr: { formula: clicks / impressions }"]] });
  expect([...(loadContracts(dir).get("zenith")?.metrics.keys() ?? [])]).toEqual(["spend", "clicks", "cpc", "replies"]);
});

test("a contract saved on Windows loads", () => {
  const dir = agencyWith();
  writeFileSync(
    `${dir}/acme.yaml`,
    `\ufeff${readFileSync(`${dir}/acme.yaml`, "utf8").replaceAll("\n", "\r\n")}`,
    "utf16le",
  );
  expect(loadContracts(dir).get("acme")?.name).toBe("Acme Optics");
});

test("a comment in an expression cannot swallow the rest of the query", async () => {
  const dir = agencyWith({ "acme.yaml": [["where: status != 'spam'", "where: status != 'spam' -- no junk"]] });
  expect((await converse(engineOn(dir), "acme", "leads in October")).rows).toEqual([{ leads: 5 }]);
});

test("a date that is really a timestamp is a fault, not a number that lacks its last day", async () => {
  const dir = agencyWith({ "acme.yaml": [["DATE(created_at, 'Australia/Sydney')", "created_at"]] });
  expect(await converse(engineOn(dir), "acme", "leads in October")).toMatchObject({
    status: "error",
    detail: expect.stringContaining("not a DATE"),
  });
});

test("nothing to check is a failure", () => {
  expect(() => loadContracts(scratch())).toThrow(/holds no contracts/);
  expect(() => loadContracts(scratch({ "a.yaml": "" }))).toThrow(/holds no keys/);
});

test("the published JSON Schema is current (update it with `npm test -- -u`)", async () => {
  await expect(`${JSON.stringify(contractJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    "../../../contracts/contract.schema.json",
  );
});
