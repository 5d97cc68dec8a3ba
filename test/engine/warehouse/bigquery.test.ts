import { afterAll, afterEach, beforeEach, expect, test, vi } from "vitest";
import { BigQueryWarehouse } from "../../../src/engine/warehouse/bigquery/bigquery-warehouse.ts";
import { Deadline } from "../../../src/lib/deadline.ts";
import { TooCostly } from "../../../src/lib/outcomes.ts";
import { startBigQuery } from "../../stand-ins/bigquery.ts";
import { duckDbEngine } from "../../stand-ins/duckdb-engine.ts";
import { AGENCY } from "../../support/agency.ts";
import { freePort, loopback } from "../../support/loopback.ts";
import { scratch } from "../../support/scratch.ts";

const GIB = 2 ** 30;
const USD_PER_GIB = 6.25 / 1024;

const bigQuery = await startBigQuery(duckDbEngine(`${AGENCY}/data`));
afterAll(() => bigQuery.close());
beforeEach(() => bigQuery.reset());
afterEach(() => vi.unstubAllEnvs());

const settings = {
  type: "bigquery",
  project: "test-project",
  dataset: "marketing",
  location: "EU",
  usd_per_tib: 6.25,
} as const;
const anonymous = new BigQueryWarehouse(settings, { apiEndpoint: bigQuery.url, anonymous: true });

function run({ ms = 30_000, maxUsd = 0.1, warehouse = anonymous } = {}) {
  const statement = { sql: "SELECT day FROM `test-project.marketing.social`", parameters: {} };
  return warehouse.query(statement, { deadline: new Deadline(ms), maxRows: 100, maxUsd, labels: { client: "acme" } });
}

test("one request carries the location, labels, byte cap and job timeout, and the cost is what was billed", async () => {
  bigQuery.behaviour.bytesPerTable = GIB;
  expect((await run()).costUsd).toBeCloseTo(USD_PER_GIB, 10);
  expect(bigQuery.queries).toMatchObject([
    {
      location: "EU",
      labels: { app: "plumbline", client: "acme" },
      maximumBytesBilled: "17592186044",
      jobTimeoutMs: expect.any(String),
    },
  ]);
});

test("a query over the cap is too costly, and is not retried although it comes as a 500", async () => {
  bigQuery.behaviour.bytesPerTable = 17 * GIB;
  await expect(run()).rejects.toBeInstanceOf(TooCostly);
  expect(bigQuery.queries).toHaveLength(1);
});

test("no budget is never sent as a cap of zero, which would mean no cap", async () => {
  await expect(run({ maxUsd: 0 })).rejects.toBeInstanceOf(TooCostly);
  expect(bigQuery.queries).toEqual([]);
});

test("a job that outlasts the first request is awaited, paged and costed", async () => {
  Object.assign(bigQuery.behaviour, { runsForMs: 2100, pageSize: 2, bytesPerTable: GIB });
  expect(await run({ ms: 4000 })).toMatchObject({ rows: { length: 7 }, costUsd: expect.closeTo(USD_PER_GIB, 10) });
});

test("at the deadline the job is cancelled, and counted as if it had been billed", async () => {
  Object.assign(bigQuery.behaviour, { runsForMs: 60_000, bytesPerTable: GIB });
  await expect(run({ ms: 1000 })).rejects.toMatchObject({
    reason: "timeout",
    costUsd: expect.toSatisfy((usd) => usd >= USD_PER_GIB),
  });
  await expect.poll(() => bigQuery.cancelled).toHaveLength(1);
});

test("a request that hangs ends at the deadline", async () => {
  bigQuery.fail("hang");
  await expect(run({ ms: 300 })).rejects.toMatchObject({ reason: "timeout" });
});

test("passing failures are retried with the same request id", async () => {
  bigQuery.fail({ status: 503, reason: "backendError" }, { status: 403, reason: "rateLimitExceeded" });
  expect((await run()).rows).toHaveLength(7);
  expect(bigQuery.queries).toHaveLength(3);
  expect(new Set(bigQuery.queries.map((query) => query.requestId)).size).toBe(1);
});

test("retries stop when the deadline leaves no room for another", async () => {
  bigQuery.fail(...Array(50).fill({ status: 503, reason: "backendError" }));
  await expect(run({ ms: 1000 })).rejects.toMatchObject({ reason: expect.stringMatching(/unavailable|timeout/) });
  expect(bigQuery.queries.length).toBeLessThan(6);
});

test.each([
  [{ status: 403, reason: "quotaExceeded" }, "broken", false],
  [{ status: 403, reason: "billingNotEnabled" }, "broken", false],
  [{ status: 400, reason: "resourcesExceeded" }, "broken", false],
  ["stopped" as const, "timeout", true],
  [{ status: 403, reason: "accessDenied" }, "broken", false],
  [{ status: 502 }, "unavailable", true],
  ["drop the reply" as const, "unavailable", true],
])("%j is %s, is not repeated here, and may have been billed: %s", async (failure, reason, billed) => {
  bigQuery.fail(failure);
  await expect(run()).rejects.toMatchObject({ reason, costUsd: expect.toSatisfy((usd) => usd > 0 === billed) });
  expect(bigQuery.queries).toHaveLength(1);
});

test("when every open connection is lost at once, a query is charged its estimate and not the whole cap", async () => {
  bigQuery.behaviour.bytesPerTable = GIB;
  await run();
  bigQuery.fail("drop the reply");
  bigQuery.behaviour.dryRunsToDrop = 1;
  await expect(run()).rejects.toMatchObject({ reason: "unavailable", costUsd: expect.closeTo(USD_PER_GIB, 10) });
});

const newWarehouse = (changes = {}, apiEndpoint = bigQuery.url) =>
  new BigQueryWarehouse({ ...settings, ...changes }, { apiEndpoint, anonymous: true });

test("a query that could not connect costs nothing, whether or not it is the first", async () => {
  const other = await startBigQuery(duckDbEngine(`${AGENCY}/data`));
  const used = newWarehouse({}, other.url);
  await run({ warehouse: used });
  await other.close();
  // The first may go down a connection that was already open, and then nobody can tell whether it arrived.
  await run({ warehouse: used }).catch(() => undefined);
  for (const warehouse of [used, newWarehouse({}, `http://127.0.0.1:${await freePort()}`)])
    await expect(run({ warehouse })).rejects.toMatchObject({ reason: "unavailable", costUsd: 0, lost: undefined });
});

test.each([true, "as zero"] as const)(
  "when row-level security hides the bytes (%s), the cap starts small and the one that was enough counts",
  async (hidesBytes) => {
    const warehouse = newWarehouse();
    bigQuery.behaviour.hidesBytes = hidesBytes;
    expect((await run({ warehouse })).costUsd).toBeCloseTo(USD_PER_GIB / 16, 10);
    bigQuery.behaviour.bytesPerTable = 0.9 * GIB;
    expect((await run({ warehouse })).costUsd).toBeCloseTo(USD_PER_GIB, 10);
    bigQuery.behaviour.bytesPerTable = 17 * GIB;
    await expect(run({ warehouse })).rejects.toBeInstanceOf(TooCostly);
  },
);

test("a job that dies of BigQuery's own fault is replaced by a new one", async () => {
  bigQuery.fail({ jobDies: "jobInternalError" });
  expect((await run({ ms: 3000 })).rows).toHaveLength(7);
  expect(new Set(bigQuery.queries.map((query) => query.requestId)).size).toBe(2);
});

test("a job that fails of a mistake in the query costs nothing", async () => {
  bigQuery.fail({ jobDies: "invalidQuery" });
  await expect(run()).rejects.toMatchObject({ reason: "broken", costUsd: 0 });
});

test("under a reservation nothing is booked, and the byte cap stays", async () => {
  bigQuery.behaviour.bytesPerTable = GIB;
  expect((await run({ warehouse: newWarehouse({ billing: "capacity" }) })).costUsd).toBe(0);
  expect(bigQuery.queries).toMatchObject([{ maximumBytesBilled: "17592186044" }]);
});

test.each([
  ["drop the reply", 0],
  ["run, then drop the reply", USD_PER_GIB],
  ["stopped", USD_PER_GIB],
] as const)("after %s, the job later says that it cost %d", async (failure, usd) => {
  bigQuery.behaviour.bytesPerTable = GIB;
  bigQuery.fail(failure);
  const { lost } = await run().catch((error) => error);
  for (let i = 0; i < 3; i++) await run();
  expect(await anonymous.billedFor(lost, new Deadline(5000))).toBeCloseTo(usd, 10);
});

test("it uses Application Default Credentials, and impersonates a client's own account when told to", async () => {
  const account = "acme-reader@test-project.iam.gserviceaccount.com";
  const google = await loopback(({ url, request, body, reply }) => {
    if (url.pathname === "/token") return reply({ access_token: "base", token_type: "Bearer", expires_in: 3600 });
    const isAllowed =
      url.pathname.endsWith(`/serviceAccounts/${account}:generateAccessToken`) &&
      request.headers.authorization === "Bearer base";
    const readsDrive = JSON.parse(body).scope.includes("https://www.googleapis.com/auth/drive.readonly");
    return isAllowed
      ? reply({
          accessToken: readsDrive ? "with-drive" : "acme-only",
          expireTime: new Date(Date.now() + 3_600_000).toISOString(),
        })
      : reply({}, 403);
  });
  const subject = `${scratch({ subject: "a workload's token" })}/subject`;
  const credentials = {
    type: "external_account",
    audience: "test",
    subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
    token_url: `${google.url}/token`,
    credential_source: { file: subject },
  };
  vi.stubEnv("GOOGLE_APPLICATION_CREDENTIALS", `${scratch({ "adc.json": JSON.stringify(credentials) })}/adc.json`);
  const access = { apiEndpoint: bigQuery.url, iamEndpoint: google.url };
  const [own, impersonating] = [
    new BigQueryWarehouse(settings, access),
    new BigQueryWarehouse({ ...settings, impersonate: account }, access),
  ];

  bigQuery.behaviour.token = "base";
  expect((await run({ warehouse: own })).rows).toHaveLength(7);
  bigQuery.behaviour.token = "acme-only";
  expect((await run({ warehouse: impersonating })).rows).toHaveLength(7);
  await expect(run({ warehouse: own })).rejects.toMatchObject({ reason: "broken" });

  bigQuery.behaviour.token = "with-drive";
  const withSheets = new BigQueryWarehouse({ ...settings, impersonate: account, google_sheets: true }, access);
  expect((await run({ warehouse: withSheets })).rows).toHaveLength(7);
  const stranger = new BigQueryWarehouse({ ...settings, impersonate: `no-${account}` }, access);
  await expect(run({ warehouse: stranger })).rejects.toMatchObject({ costUsd: 0 });
  await google.close();
});
