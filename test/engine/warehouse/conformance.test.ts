import { afterAll, describe } from "vitest";
import { duckDbEngine } from "../../stand-ins/duckdb-engine.ts";
import { semanticsSuite } from "../../suites/semantics.ts";
import { warehouseSuite } from "../../suites/warehouse.ts";
import { AGENCY, engineOn } from "../../support/agency.ts";
import { agencyOnBigQuery } from "../../support/on-bigquery.ts";

const files = engineOn();
const { bigQuery, engine } = await agencyOnBigQuery(duckDbEngine(`${AGENCY}/data`));
bigQuery.behaviour.pageSize = 3;
afterAll(() => bigQuery.close());

describe("files", () => {
  warehouseSuite(() => files);
  semanticsSuite(() => files);
});

describe("BigQuery's protocol", () => warehouseSuite(() => engine));
