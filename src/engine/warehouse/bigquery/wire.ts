import { z } from "zod";
import type { Statement } from "../../../lib/sql/statement.ts";
import type { Cell, ColumnType, Row } from "../warehouse.ts";

/** BigQuery's REST shapes. The SDK's `query()` cannot set a job timeout in one round trip, so these are used directly. */

const schema = z.object({
  fields: z.array(z.object({ name: z.string(), type: z.string(), mode: z.string().optional() })),
});

const errorProto = z.object({ reason: z.string().optional(), message: z.string().optional() });

export const queryReply = z.object({
  jobComplete: z.boolean(),
  jobReference: z.object({ jobId: z.string(), location: z.string().optional() }).optional(),
  schema: schema.optional(),
  rows: z.array(z.object({ f: z.array(z.object({ v: z.unknown() })) })).default([]),
  pageToken: z.string().optional(),
  totalBytesBilled: z.coerce.number().optional(),
  cacheHit: z.boolean().optional(),
  errors: z.array(errorProto).default([]),
});
export type QueryReply = z.infer<typeof queryReply>;
export type Job = NonNullable<QueryReply["jobReference"]>;

/** A job that has run, or is running. */
export const jobResource = z.object({
  configuration: z.object({ labels: z.record(z.string(), z.string()).optional() }).optional(),
  status: z.object({ state: z.string(), errorResult: errorProto.optional() }).optional(),
  statistics: z
    .object({
      query: z.object({ totalBytesBilled: z.coerce.number().optional(), cacheHit: z.boolean().optional() }).optional(),
      rowLevelSecurityStatistics: z.object({ rowLevelSecurityApplied: z.boolean().optional() }).optional(),
    })
    .default({}),
});
export type JobResource = z.infer<typeof jobResource>;

export const jobList = z.object({
  jobs: z.array(jobResource).default([]),
  nextPageToken: z.string().optional(),
  unreachable: z.array(z.string()).default([]),
});

/** A dry run. */
export const jobReply = z.object({
  statistics: z.object({
    query: z.object({
      statementType: z.string().optional(),
      schema: schema.optional(),
      totalBytesProcessed: z.coerce.number().optional(),
      totalBytesProcessedAccuracy: z.string().optional(),
      referencedTables: z
        .array(z.object({ projectId: z.string(), datasetId: z.string(), tableId: z.string() }))
        .default([]),
    }),
  }),
});
export type JobStatistics = z.infer<typeof jobReply>["statistics"]["query"];

export function queryFields({ sql, parameters }: Statement): object {
  return {
    query: sql,
    useLegacySql: false,
    parameterMode: "NAMED",
    queryParameters: Object.entries(parameters).map(([name, { type, value }]) => ({
      name,
      parameterType: { type },
      parameterValue: { value: String(value) },
    })),
  };
}

/** Label values may hold only lower-case letters, digits, `_` and `-`. */
export function labelsOf(labels: Record<string, string>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(labels).map(([key, value]) => [
      key,
      value
        .toLowerCase()
        .replace(/[^a-z0-9_-]/g, "_")
        .slice(0, 63),
    ]),
  );
}

const TYPES: Record<string, ColumnType["type"]> = {
  INTEGER: "number",
  INT64: "number",
  FLOAT: "number",
  FLOAT64: "number",
  NUMERIC: "number",
  BIGNUMERIC: "number",
  STRING: "text",
  DATE: "date",
  TIMESTAMP: "timestamp",
  BOOLEAN: "boolean",
  BOOL: "boolean",
};

export function columnsOf(reply: { schema?: z.infer<typeof schema> }): ColumnType[] {
  return (reply.schema?.fields ?? []).map(({ name, type, mode }) => ({
    name,
    type: mode === "REPEATED" ? "other" : (TYPES[type] ?? "other"),
  }));
}

export function rowsOf(reply: QueryReply, columns: ColumnType[]): Row[] {
  return reply.rows.map(({ f }) =>
    Object.fromEntries(columns.map(({ name, type }, i) => [name, cellOf(f[i]?.v, type)])),
  );
}

function cellOf(value: unknown, type: ColumnType["type"]): Cell {
  if (value === null || value === undefined) return null;
  if (type === "number") return Number.isFinite(Number(value)) ? Number(value) : null;
  if (type === "timestamp") return new Date(Math.round(Number(value) * 1000)).toISOString();
  if (type === "boolean") return value === "true";
  return typeof value === "string" ? value : JSON.stringify(value);
}
