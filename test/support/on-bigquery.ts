import { readSettings } from "../../cli/settings.ts";
import { type SqlEngine, startBigQuery } from "../stand-ins/bigquery.ts";
import { agencyWith, engineOn, ON_BIGQUERY } from "./agency.ts";
import { withoutCaps } from "./free-ledger.ts";

/** The fixture agency, moved to BigQuery by changing its warehouse block and nothing else. */
export async function agencyOnBigQuery(sqlEngine: SqlEngine, dir = agencyWith({ "_base.yaml": [ON_BIGQUERY] })) {
  const bigQuery = await startBigQuery(sqlEngine);
  return {
    bigQuery,
    dir,
    engine: withoutCaps(engineOn(dir, { settings: readSettings({ BIGQUERY_EMULATOR_HOST: bigQuery.url }) })),
  };
}
