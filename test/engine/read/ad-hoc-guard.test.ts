import { expect, test } from "vitest";
import type { Contract } from "../../../src/engine/contract/contract.ts";
import { loadContracts } from "../../../src/engine/contract/load.ts";
import { guard } from "../../../src/engine/read/model/ad-hoc/guard.ts";
import { policyFor, viewsOf, withViews } from "../../../src/engine/read/model/ad-hoc/views.ts";
import { agencyWith, ON_BIGQUERY } from "../../support/agency.ts";
import { attacksOn } from "../../support/hostile-sql.ts";

const contract = loadContracts(agencyWith({ "_base.yaml": [ON_BIGQUERY] })).get("acme") as Contract;
const views = viewsOf(contract);
const policy = policyFor(contract, views);

test.each([...attacksOn("`test-project.marketing.search`"), ...attacksOn("`elsewhere.other.search`"), ""])(
  "refuses %j",
  (sql) => {
    expect(guard(sql, policy)).toHaveProperty("problems.0");
  },
);

test.each([
  "WITH a AS (SELECT * FROM search_view), b AS (SELECT * FROM a) SELECT b.spend FROM b",
  "(SELECT spend FROM search_view) UNION ALL (SELECT spend FROM social_view)",
  "SELECT EXTRACT(DAYOFWEEK FROM date) AS d, device IS DISTINCT FROM 'x' AS other FROM search_view",
  "SELECT word FROM search_view AS s, UNNEST(SPLIT(s.campaign, ' ')) AS word",
  "SELECT SAFE.PARSE_DATE('%Y', campaign) AS d FROM search_view WHERE campaign != '; DROP TABLE marketing.search'",
])("allows %s", (sql) => {
  expect(guard(sql, policy)).toHaveProperty("sql", sql);
});

test("the text that was checked is the text that runs, without comments and with strings in one form", () => {
  const verdict = guard(`SELECT r"\\d" AS a, """it's""" AS b/* note */FROM search_view # more\n;`, policy);
  expect(verdict).toEqual({ sql: "SELECT '\\\\d' AS a, 'it\\'s' AS b FROM search_view", views: ["search_view"] });
  const { sql } = verdict as { sql: string };
  expect(withViews(sql, views.slice(0, 1), null, contract).sql.endsWith(`)\n${sql}`)).toBe(true);
});

test("views hold no id, and no measure that cannot be added", () => {
  expect(views.map(({ name, columns }) => `${name}: ${columns.map((column) => column.name).join(" ")}`)).toEqual([
    "search_view: date platform campaign device spend clicks",
    "social_view: date platform campaign spend clicks",
    "crm_view: date platform campaign store device leads_key sales revenue",
  ]);
});
