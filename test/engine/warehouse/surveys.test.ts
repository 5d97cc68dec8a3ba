import { appendFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { Catalogues, type StoredCatalogue } from "../../../src/engine/warehouse/catalogue/catalogues.ts";
import { duckDbEngine } from "../../stand-ins/duckdb-engine.ts";
import { agencyWith, converse, editFile, ON_BIGQUERY, TODAY } from "../../support/agency.ts";
import { agencyOnBigQuery } from "../../support/on-bigquery.ts";

const TABLE = { type: "TABLE", lastModifiedTime: "1" };
const NO_DRIVE = "Access Denied: BigQuery BigQuery: Permission denied while getting Drive credentials.";

async function start() {
  const dir = agencyWith({ "_base.yaml": [ON_BIGQUERY] });
  const { bigQuery, engine: base } = await agencyOnBigQuery(duckDbEngine(`${dir}/data`), dir);
  onTestFinished(() => bigQuery.close());
  let [minutes, stored] = [1, undefined as StoredCatalogue | undefined];
  const store = {
    get: async (_: string, __: string, newerThan: number) =>
      stored && stored.checkedAt > newerThan ? stored : undefined,
    put: async (_: string, __: string, one: StoredCatalogue) => {
      stored = JSON.parse(JSON.stringify(one));
    },
  };
  const restart = () => ({
    ...base,
    catalogues: new Catalogues({ ...base, store, now: () => new Date(minutes * 60_000) }),
  });
  const engine = restart();
  const acme = engine.contracts.get("acme") ?? expect.unreachable();
  const wait = (more: number) => {
    minutes += more;
    bigQuery.queries.length = 0;
  };
  const look = async (today = TODAY) => {
    wait(2);
    return (await engine.catalogues.recheck(acme, today)).catalogue.data;
  };
  const whole = async () => (await new Catalogues(base).current(acme, TODAY)).catalogue.data;
  return { social: `${dir}/data/social.csv`, bigQuery, engine, restart, wait, look, whole };
}

const sorted = (entries: object[]) => entries.map((entry) => JSON.stringify(entry)).sort();

test("after the day's first look only recent days are read, and merging gives what a whole scan would", async () => {
  const { social, bigQuery, look, whole } = await start();
  const isRecent = () => bigQuery.queries.map(({ query }) => query.includes(">= @"));
  appendFileSync(social, "2026-11-12,Mistake,1,1,1\n");
  await look();
  expect(isRecent()).toEqual([false]);
  editFile(social, "2026-11-12,Mistake", "2026-11-16,Goggles");
  appendFileSync(social, "2026-11-15,May Kids' Promo,1,1,1\n");
  const merged = await look();
  expect(isRecent()).toEqual([true]);
  const { sources, values } = await whole();
  expect([sorted(merged.sources), sorted(merged.values)]).toEqual([sorted(sources), sorted(values)]);
  await look("2026-11-19");
  expect(isRecent()).toEqual([false]);
});

test("a source that has lost its last days is read whole again", async () => {
  const { social, look } = await start();
  await look();
  editFile(social, "2026-11-10,Lenses Video,60.00,20,700\n2026-11-13,Lenses Video,10.00,5,100\n", "");
  expect((await look()).sources.find(({ source }) => source === "social")?.range?.to).toBe("2026-10-04");
});

test("an answer that older days could change says when they were last read", async () => {
  const { engine, look } = await start();
  await look();
  await look();
  for (const question of ["Meta spend in March 2024", "spend all time"])
    expect((await converse(engine, "acme", question)).notes.join()).toContain("Older days were last checked");
  expect((await converse(engine, "acme", "Meta spend in October")).notes.join()).not.toContain("checked");
});

test("tables that have not changed are not read", async () => {
  const { bigQuery, look } = await start();
  bigQuery.behaviour.metadata = { search: TABLE, social: TABLE, crm: TABLE };
  await look();
  await look();
  expect(bigQuery.queries).toEqual([]);
  bigQuery.behaviour.metadata.social = { ...TABLE, lastModifiedTime: "2" };
  await look();
  expect(bigQuery.queries.map(({ query }) => query.match(/marketing\.\w+/g))).toEqual([["marketing.social"]]);
});

test.each([
  ["its budget is spent", Array(3).fill({ status: 400, reason: "bytesBilledLimitExceeded" })],
  ["its query fails", [{ status: 502 }]],
])("a new process uses the stored catalogue at any age when %s, and says so", async (_, failures) => {
  const { bigQuery, restart, wait, look } = await start();
  await look();
  wait(60 * 24 * 30);
  bigQuery.fail(...failures);
  expect(await converse(restart(), "acme", "spend in October")).toMatchObject({
    rows: [{ spend: 1000 }],
    notes: expect.arrayContaining([expect.stringContaining("were checked at")]),
  });
});

test("a broken source closes only the questions that need it, until it is mended", async () => {
  const { bigQuery, engine, wait } = await start();
  bigQuery.behaviour.denied = { social: NO_DRIVE };
  expect((await converse(engine, "acme", "Google spend in October")).rows).toEqual([{ spend: 600 }]);
  expect((await converse(engine, "acme", "leads in September")).rows).toEqual([{ leads: 1 }]);
  for (const question of ["spend in October", "Meta spend in October", "how are we doing", "is the data up to date"])
    expect(await converse(engine, "acme", question)).toMatchObject({
      status: "error",
      text: expect.stringContaining("I cannot read Social Ads"),
      detail: expect.stringContaining("google_sheets"),
    });
  expect((await converse(engine, "acme", "visors spend")).notes.join()).toContain("names may be missing");
  bigQuery.behaviour.denied = {};
  wait(2);
  expect((await converse(engine, "acme", "spend in October")).rows).toEqual([{ spend: 1000 }]);
});
