import { afterAll, beforeEach, expect, test } from "vitest";
import { checkClient } from "../../src/service/operate/check-client.ts";
import { Canaries } from "../../src/service/operate/db/canaries.ts";
import { startBigQuery } from "../stand-ins/bigquery.ts";
import { duckDbEngine } from "../stand-ins/duckdb-engine.ts";
import { AGENCY, agencyWith, engineOn, ON_BIGQUERY } from "../support/agency.ts";
import { withoutCaps } from "../support/free-ledger.ts";
import { serviceWith } from "../support/service.ts";

const dir = agencyWith({
  "_base.yaml": [ON_BIGQUERY, ["metrics:", "default_period: October 2026\nmetrics:"]],
});
const bigQuery = await startBigQuery(duckDbEngine(`${AGENCY}/data`));
const service = await serviceWith(
  { BIGQUERY_EMULATOR_HOST: bigQuery.url, PLUMBLINE_CANARY_MINUTES: "60" },
  { dir, sweepEveryMs: 100 },
);
const { db } = service.database;
afterAll(async () => {
  await service.close();
  await bigQuery.close();
});
beforeEach(() => bigQuery.reset());

const questionsRun = () =>
  bigQuery.queries.filter(({ labels }) => labels?.client === "acme" && labels.question !== "background").length;

async function canaryRound(changes = {}) {
  const canaries = new Canaries(db);
  await expect.poll(() => canaries.all()).toHaveLength(2);
  await db
    .updateTable("canaries")
    .set({ due_at: new Date(Date.now() - 1000), ...changes })
    .execute();
  const isOver = (one) => one.due_at > new Date() && !one.question_id && !one.wants_dry_run;
  await expect.poll(async () => (await canaries.all()).every(isOver)).toBe(true);
}

test("a canary pays for a question every eight hours or when a dry run fails, and never reuses a result", async () => {
  const table = { type: "TABLE", lastModifiedTime: "1" };
  bigQuery.behaviour.metadata = { search: table, social: table, crm: table };
  for (let i = 0; i < 3; i++) await canaryRound();
  expect(questionsRun()).toBe(1);
  await canaryRound({ asked_at: new Date(Date.now() - 9 * 3_600_000) });
  expect(questionsRun()).toBe(2);
  bigQuery.behaviour.token = "revoked";
  await canaryRound();
  await expect.poll(async () => (await new Canaries(db).all()).every(({ failure }) => failure)).toBe(true);
});

async function diagnose() {
  const engine = withoutCaps({ ...engineOn(dir), warehouses: service.engine.warehouses });
  const contract = engine.contracts.get("acme");
  return checkClient({ contract, locate: () => ({ file: "acme.yaml", line: 1 }) }, engine);
}

test("the doctor names a Sheet that passes its dry run and cannot be read", async () => {
  bigQuery.behaviour.denied = { social: "Permission denied while getting Drive credentials." };
  expect((await diagnose()).filter(({ status }) => status === "failed")).toMatchObject([
    { part: "acme: Social Ads", text: expect.stringContaining("google_sheets") },
  ]);
});

test("the doctor says when a clustered table's upper bound is what breaks the cap", async () => {
  bigQuery.behaviour.upperBound = 1000;
  expect((await diagnose()).at(-1)).toMatchObject({
    status: "failed",
    text: expect.stringContaining("at most"),
    fix: expect.stringContaining("clustered"),
  });
});
