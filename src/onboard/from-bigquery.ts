import { z } from "zod";
import { BigQueryWarehouse } from "../engine/warehouse/bigquery/bigquery-warehouse.ts";
import type { GoogleAccess } from "../engine/warehouse/bigquery/connect.ts";
import { qualified } from "../engine/warehouse/source-sql.ts";
import { groupBy } from "../lib/collections.ts";
import { Deadline } from "../lib/deadline.ts";
import { SetupError, TooCostly } from "../lib/outcomes.ts";
import { identifier } from "../lib/sql/statement.ts";
import type { Dataset, DatasetColumn, DatasetTable } from "./dataset.ts";

const CALL_MS = 120_000;
const MAX_USD_PER_QUERY = 1;
const MAX_TABLES = 500;

const datasetReply = z.object({ location: z.string().optional() });
const listReply = z.object({
  tables: z.array(z.object({ tableReference: z.object({ tableId: z.string() }) })).default([]),
  nextPageToken: z.string().optional(),
});
const tableReply = z.object({
  schema: z
    .object({
      fields: z.array(z.object({ name: z.string(), type: z.string(), mode: z.string().optional() })).default([]),
    })
    .optional(),
  requirePartitionFilter: z.boolean().optional(),
  timePartitioning: z
    .object({ field: z.string().default("_PARTITIONTIME"), requirePartitionFilter: z.boolean().optional() })
    .optional(),
});

const TYPES: Record<string, DatasetColumn["type"]> = {
  INTEGER: "integer",
  INT64: "integer",
  FLOAT: "decimal",
  FLOAT64: "decimal",
  NUMERIC: "decimal",
  BIGNUMERIC: "decimal",
  STRING: "text",
  DATE: "date",
  TIMESTAMP: "timestamp",
  DATETIME: "local_time",
};

/** Tables and columns come from BigQuery's metadata, which is free. Each query that looks at values has a cap. */
export async function openBigQuery(path: string, google: GoogleAccess): Promise<Dataset> {
  const [, project, dataset] = /^([a-z][\w.:-]*)[.:](\w+)$/i.exec(path) ?? [];
  if (!project || !dataset) throw new SetupError("Give --bigquery as project.dataset.");
  const settings = { type: "bigquery", project, dataset, usd_per_tib: 6.25 } as const;
  const metadata = new BigQueryWarehouse(settings, google);
  const get = (uri: string, qs?: object): Promise<unknown> =>
    metadata.describe(`/datasets/${dataset}${uri}`, qs, new Deadline(CALL_MS));
  const warehouse = { ...settings, location: datasetReply.parse(await get("")).location };

  const ids: string[] = [];
  let pageToken: string | undefined;
  do {
    const page = listReply.parse(await get("/tables", { maxResults: 1000, pageToken }));
    ids.push(...page.tables.map((table) => table.tableReference.tableId));
    pageToken = page.nextPageToken;
  } while (pageToken);
  const families = groupBy(ids.sort(), (id) => id.replace(/(?<=_)20\d\d[01]\d[0-3]\d$/, "*"));
  if (families.size > MAX_TABLES)
    throw new SetupError(`${path} has over ${MAX_TABLES} tables. Draft from a dataset of views.`);

  const tables: DatasetTable[] = [];
  for (const [name, shards] of families) {
    const {
      schema,
      timePartitioning: by,
      requirePartitionFilter,
    } = tableReply.parse(await get(`/tables/${encodeURIComponent(shards.at(-1) ?? "")}`));
    const columns = (schema?.fields ?? []).map(
      ({ name: column, type, mode }): DatasetColumn => ({
        name: column,
        heading: column,
        type: (mode !== "REPEATED" && TYPES[type]) || "other",
      }),
    );
    const isRequired = by && (requirePartitionFilter || by.requirePartitionFilter);
    tables.push({ name, columns, required: isRequired ? `${identifier(by.field)} >= '2000-01-01'` : undefined });
  }
  const reader = new BigQueryWarehouse(warehouse, google);
  const query: Dataset["query"] = async (sql) => {
    const limits = {
      deadline: new Deadline(CALL_MS),
      maxRows: 1000,
      maxUsd: MAX_USD_PER_QUERY,
      labels: { question: "init" },
    };
    try {
      return (await reader.query({ sql: qualified({ warehouse }, sql), parameters: {} }, limits)).rows;
    } catch (error) {
      if (!(error instanceof TooCostly)) throw error;
      throw new SetupError(
        `Looking at a table in ${path} would cost over ${MAX_USD_PER_QUERY} USD. Draft from a dataset of daily totals.`,
      );
    }
  };
  return { warehouse, tables, remarks: [], warnings: [], query };
}
