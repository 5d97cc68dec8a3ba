import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { type SqlEngine, startBigQuery } from "../stand-ins/bigquery.ts";
import { startZetaSql } from "../stand-ins/zetasql-engine.ts";
import { layoutSuite } from "../suites/layouts.ts";
import { drafted } from "../support/drafting.ts";
import { HUBSPOT } from "../support/layout-tables.ts";
import { scratch } from "../support/scratch.ts";

const zetaSql = await startZetaSql();
afterAll(() => zetaSql.close());

async function draftOn(engine: SqlEngine, tables: Record<string, object>, options = {}) {
  const bigQuery = await startBigQuery(engine, tables);
  onTestFinished(() => bigQuery.close());
  const draft = await drafted(
    {},
    { bigquery: "test-project.marketing", ...options },
    { BIGQUERY_EMULATOR_HOST: bigQuery.url },
  );
  expect(draft.said).not.toContain("No golden set");
  return draft;
}

const onBigQuery: typeof drafted = async (files, options) =>
  draftOn(
    await zetaSql.engineFor(scratch(files)),
    Object.fromEntries(Object.keys(files).map((file) => [file.replace(".csv", ""), {}])),
    options,
  );

describe("known layouts on BigQuery, run by ZetaSQL", () => layoutSuite(onBigQuery));

test("any other table is drafted from its schema, and one account of several needs naming", async () => {
  const files = {
    "daily.csv":
      "day,account_id,campaign_name,cost_micros,clicks,ctr\n2026-10-01,1,Brand,5000000,2,0.1\n2026-10-02,1,Brand,2500000,1,0.2\n2026-10-01,2,Theirs,9000000,3,0.1",
  };
  await expect(onBigQuery(files)).rejects.toThrow(/several accounts: 1 and 2/);
  const { rows, text } = await onBigQuery(files, { account: ["1"] });
  expect(await rows("total spend, all time")).toEqual([{ spend: 7.5 }]);
  expect(text).toContain("location: EU");
  await expect(drafted({}, { bigquery: "nodataset" })).rejects.toThrow(/project.dataset/);
});

test("a local date from a timestamp also bounds the bare column, so that partitions are pruned", async () => {
  const { ask } = await onBigQuery(HUBSPOT, { timezone: "Pacific/Auckland" });
  expect((await ask("leads on 5 October")).sql).toContain(
    "property_createdate >= TIMESTAMP(DATE '2026-10-04') AND property_createdate < TIMESTAMP(DATE '2026-10-07')",
  );
});

test("GA4: shards are pruned, intraday ones are left out, and a click with a gclid is paid", async () => {
  const event = (shard: string, name: string, user: string, medium: string, gclid: string, revenue = 0) => `SELECT
    '${shard}' AS _TABLE_SUFFIX, '${shard.slice(-8)}' AS event_date, '${name}' AS event_name, '${user}' AS user_pseudo_id,
    [STRUCT('ga_session_id' AS key, STRUCT(CAST(NULL AS STRING) AS string_value, 1 AS int_value) AS value)] AS event_params,
    STRUCT(${revenue}.0 AS purchase_revenue, 'T-${user}' AS transaction_id) AS ecommerce, STRUCT('mobile' AS category) AS device,
    STRUCT(NULLIF('${gclid}', '') AS gclid) AS collected_traffic_source,
    STRUCT(STRUCT('Autumn' AS campaign_name, '${medium}' AS medium) AS manual_campaign,
      STRUCT(CAST(NULL AS STRING) AS campaign_id, CAST(NULL AS STRING) AS campaign_name) AS google_ads_campaign) AS session_traffic_source_last_click`;
  const events = [
    event("20261001", "session_start", "a", "organic", "abc"),
    event("20261002", "purchase", "b", "organic", "", 40),
    event("intraday_20261002", "purchase", "b", "organic", "", 40),
  ];
  // ZetaSQL has no wildcard tables, so the shards are written in.
  const zeta = await zetaSql.engineFor(scratch({ "unused.csv": "a\n1" }));
  const engine: SqlEngine = (sql, parameters, dryRun) => {
    const whole = sql.replace(/^SELECT \*/, "SELECT event_date");
    return zeta(
      whole.replaceAll("`test-project.marketing.events_*`", `(${events.join(" UNION ALL ")})`),
      parameters,
      dryRun,
    );
  };
  const columns =
    "event_date event_name event_params user_pseudo_id ecommerce device collected_traffic_source session_traffic_source_last_click";
  const table = {
    schema: {
      fields: columns.split(" ").map((name) => ({ name, type: /^(event_[dn]|user)/.test(name) ? "STRING" : "RECORD" })),
    },
  };
  const { ask, rows } = await draftOn(engine, {
    events_20261001: table,
    events_20261002: table,
    events_intraday_20261002: table,
  });

  expect(await rows("sessions and revenue by medium, all time")).toEqual([
    { medium: "cpc", sessions: 1, revenue: 0 },
    { medium: "organic", sessions: 1, revenue: 40 },
  ]);
  expect((await ask("revenue on 2 October")).sql).toContain(
    "_TABLE_SUFFIX >= '20261002' AND _TABLE_SUFFIX <= '20261002'",
  );
});
