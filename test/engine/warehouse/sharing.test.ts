import { appendFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { ask } from "../../../src/engine/ask/ask.ts";
import { duckDbEngine } from "../../stand-ins/duckdb-engine.ts";
import { agencyWith, converse, NOTHING_RECORDED, ON_BIGQUERY } from "../../support/agency.ts";
import { agencyOnBigQuery } from "../../support/on-bigquery.ts";

const QUESTION = "Meta spend in October";
const TABLE = { type: "TABLE", lastModifiedTime: "1", numRows: "7" };

async function start(...edits: [string, string][]) {
  const dir = agencyWith({ "_base.yaml": [ON_BIGQUERY], "acme.yaml": edits });
  const { bigQuery, engine } = await agencyOnBigQuery(duckDbEngine(`${dir}/data`), dir);
  onTestFinished(() => bigQuery.close());
  bigQuery.behaviour.metadata = { social: TABLE };
  const asked = async (email = "member@agency.example", changes = {}) => {
    const principal = { kind: "person", email, client: "acme" } as const;
    return (await ask({ principal, input: QUESTION }, { ...engine, ...NOTHING_RECORDED, ...changes })).answer;
  };
  const queries = () => bigQuery.queries.filter(({ labels }) => labels?.question !== "background").length;
  return { dir, bigQuery, engine, asked, queries };
}

test("a result is reused, and says so, until its table changes", async () => {
  const { dir, bigQuery, asked, queries } = await start();
  expect((await asked()).notes.join()).not.toContain("Reused");
  expect(await asked()).toMatchObject({
    rows: [{ spend: 400 }],
    cost_usd: 0,
    notes: expect.arrayContaining([expect.stringMatching(/^Reused .* not changed since/)]),
  });
  expect(queries()).toBe(1);
  appendFileSync(`${dir}/data/social.csv`, "2026-10-05,Lenses Video,5,1,1\n");
  bigQuery.behaviour.metadata = { social: { ...TABLE, lastModifiedTime: "2" } };
  expect((await asked()).rows).toEqual([{ spend: 405 }]);
});

test.each([
  ["a view", { metadata: { social: { ...TABLE, type: "VIEW" } } }],
  ["a Sheet", { metadata: { social: { ...TABLE, type: "EXTERNAL" } } }],
  ["a table that is streamed to", { metadata: { social: { ...TABLE, streamingBuffer: {} } } }],
  ["a table whose details cannot be read", { metadata: { social: new Error("Access Denied") } }],
  ["a table with row-level security", { hidesBytes: true }],
])("nothing from %s is reused", async (_, behaviour) => {
  const { bigQuery, asked, queries } = await start();
  Object.assign(bigQuery.behaviour, behaviour);
  await asked();
  expect((await asked()).rows).toEqual([{ spend: 400 }]);
  expect(queries()).toBe(2);
});

test("nor is anything from SQL that reads the clock", async () => {
  const { asked, queries } = await start(["table: social", "table: social\n    where: day < CURRENT_DATE()"]);
  await asked();
  await asked();
  expect(queries()).toBe(2);
});

test("another audience, an operator and the canary each run their own", async () => {
  const { engine, asked, queries } = await start();
  await asked();
  await asked("lead@agency.example");
  await asked(undefined, { sharesNothing: true });
  await converse(engine, "acme", QUESTION, QUESTION);
  expect(queries()).toBe(5);
});

test("identical queries in flight run once, and only one is charged", async () => {
  const { bigQuery, asked, queries } = await start();
  Object.assign(bigQuery.behaviour, { runsForMs: 500, metadata: {} });
  const answers = await Promise.all([asked(), asked(), asked()]);
  expect(answers.map(({ rows }) => rows)).toEqual(Array(3).fill([{ spend: 400 }]));
  expect([queries(), answers.filter(({ cost_usd }) => cost_usd > 0).length]).toEqual([1, 1]);
});

test("one question's failure is not another's", async () => {
  const { bigQuery, asked } = await start();
  bigQuery.behaviour.metadata = {};
  await asked();
  bigQuery.fail({ status: 502 });
  expect((await Promise.all([asked(), asked()])).map(({ status }) => status).sort()).toEqual(["answered", "error"]);
});

test("reuse_results: false turns off both, and leaves the contract's version alone", async () => {
  const { bigQuery, asked, queries } = await start(["summary:", "reuse_results: false\nsummary:"]);
  bigQuery.behaviour.runsForMs = 200;
  await Promise.all([asked(), asked()]);
  const { contract_version } = await asked();
  expect(queries()).toBe(3);
  expect(contract_version).toBe((await start()).engine.contracts.get("acme")?.version);
});
