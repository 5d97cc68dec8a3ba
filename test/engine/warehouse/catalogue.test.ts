import { appendFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { Catalogues } from "../../../src/engine/warehouse/catalogue/catalogues.ts";
import { duckDbEngine } from "../../stand-ins/duckdb-engine.ts";
import { agencyWith, converse, ON_BIGQUERY } from "../../support/agency.ts";
import { agencyOnBigQuery } from "../../support/on-bigquery.ts";

const dir = agencyWith({ "_base.yaml": [ON_BIGQUERY] });
const { bigQuery, engine: base } = await agencyOnBigQuery(duckDbEngine(`${dir}/data`), dir);
afterAll(() => bigQuery.close());

let minutes = 0;
const engine = { ...base, catalogues: new Catalogues({ ...base, now: () => new Date(minutes * 60_000) }) };

async function askLater(question: string) {
  minutes += 2;
  bigQuery.queries.length = 0;
  const answer = await converse(engine, "acme", question);
  return {
    ...answer,
    queries: bigQuery.queries.map((query) => (query.labels?.question === "background" ? "catalogue" : "question")),
  };
}

test("a question normally takes one round trip", async () => {
  expect((await askLater("spend in October")).queries).toEqual(["catalogue", "question"]);
  expect((await askLater("CPL by campaign in October")).queries).toEqual(["question"]);
});

test.each([
  ["no such name", "2026-11-13,Goggles,5,1,1", "Goggles spend in November", 5],
  ["a guessed typo", "2026-11-13,Gogglez,7,1,1", "gogglez spend in November", 7],
  ["no data", "2026-11-15,Goggles,11,1,1", "Meta spend on 15 November", 11],
])("the catalogue is refreshed before it is the reason for %s", async (_, row, question, spend) => {
  appendFileSync(`${dir}/data/social.csv`, `${row}\n`);
  expect(await askLater(question)).toMatchObject({ rows: [{ spend }], queries: ["catalogue", "question"] });
});

test("and before it shortens a period", async () => {
  appendFileSync(`${dir}/data/social.csv`, "2026-11-17,Goggles,1,1,1\n");
  expect((await askLater("CPC this month")).period).toEqual({ from: "2026-11-01", to: "2026-11-17" });
});

test("a refresh is capped near what it costs, so one that is lost cannot use up the day's money", async () => {
  bigQuery.behaviour.bytesPerTable = 2 ** 30; // three tables, at 0.6 cents each
  expect((await askLater("visors spend")).notes.join()).not.toContain("were checked at");
  const caps = bigQuery.queries.map(({ maximumBytesBilled }) => (Number(maximumBytesBilled) / 2 ** 40) * 6.25);
  expect(caps).toEqual([expect.closeTo(0.01), expect.closeTo(0.1)]);
});

test("when the background cap stops a refresh, the answer says how old its names are", async () => {
  bigQuery.behaviour.bytesPerTable = 2 ** 40;
  expect(await askLater("visors spend")).toMatchObject({
    status: "clarify",
    notes: expect.arrayContaining([expect.stringContaining("were checked at")]),
  });
});
