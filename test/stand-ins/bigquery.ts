import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { type Exchange, loopback } from "../support/loopback.ts";

export interface WireParameter {
  name: string;
  parameterType: { type: string };
  parameterValue: { value: string };
}

/** What runs the SQL behind the stand-in. It throws for a query that BigQuery would find invalid. */
export type SqlEngine = (
  sql: string,
  parameters: WireParameter[],
  dryRun: boolean,
) => Promise<{ fields: { name: string; type: string }[]; rows: (string | null)[][]; tables: string[] }>;

const MIN_BYTES_PER_TABLE = 10_485_760;
const label = /^[a-z0-9_-]{0,63}$/;
const int64 = z.string().regex(/^\d+$/);

const queryFields = {
  query: z.string(),
  // Left out, it would be legacy SQL.
  useLegacySql: z.literal(false),
  parameterMode: z.literal("NAMED").optional(),
  queryParameters: z
    .array(
      z.strictObject({
        name: z.string(),
        parameterType: z.strictObject({ type: z.string() }),
        parameterValue: z.strictObject({ value: z.string() }),
      }),
    )
    .default([]),
};

const queryRequest = z.strictObject({
  ...queryFields,
  location: z.string().optional(),
  requestId: z.string().max(36).optional(),
  labels: z
    .record(
      z
        .string()
        .regex(/^[a-z]/)
        .regex(label),
      z.string().regex(label),
    )
    .optional(),
  maximumBytesBilled: int64.optional(),
  maxResults: z.int().optional(),
  jobTimeoutMs: int64.optional(),
  timeoutMs: z.int().min(0).default(10_000),
});

const dryRunRequest = z.strictObject({
  jobReference: z.object({ location: z.string().optional() }),
  configuration: z.strictObject({ dryRun: z.literal(true), query: z.strictObject(queryFields) }),
});

type Result = Awaited<ReturnType<SqlEngine>>;
type Failure = { status: number; reason?: string } | "hang" | "drop the reply";

class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly reason: string | undefined,
    message: string,
  ) {
    super(message);
  }
}

/** BigQuery's REST API for a dataset in the EU, as documented: byte caps, paging, jobs that outlast a request. */
export async function startBigQuery(engine: SqlEngine, tables: Record<string, object> = {}) {
  const defaults = {
    bytesPerTable: 0,
    pageSize: 1000,
    runsForMs: 0,
    hidesBytes: false,
    dryRunsToDrop: 0,
    token: undefined as string | undefined,
  };
  const behaviour = { ...defaults };
  const queries: z.infer<typeof queryRequest>[] = [];
  const cancelled: string[] = [];
  const failures: Failure[] = [];
  const jobs = new Map<string, { result: Result; doneAt: number; bytes: number }>();

  const run = (sql: string, parameters: WireParameter[], location: string | undefined, dryRun: boolean) => {
    if (location !== "EU") throw new ApiError(404, "notFound", `Dataset was not found in location ${location ?? "US"}`);
    return engine(sql, parameters, dryRun).catch((error) => {
      throw new ApiError(400, "invalidQuery", error.message);
    });
  };
  const bytesOf = ({ tables }: Result) => tables.length * Math.max(behaviour.bytesPerTable, MIN_BYTES_PER_TABLE);
  const billed = (bytes: number) => (behaviour.hidesBytes ? {} : { totalBytesBilled: String(bytes) });

  const jobNamed = (jobId: string, url: URL) => {
    const job = url.searchParams.get("location") === "EU" ? jobs.get(jobId) : undefined;
    if (!job) throw new ApiError(404, "notFound", `Job ${jobId} was not found`);
    return job;
  };

  const page = async (
    jobId: string,
    job: { result: Result; doneAt: number },
    timeoutMs: number,
    start = 0,
    maxResults = Infinity,
  ) => {
    const jobReference = { projectId: "test-project", jobId, location: "EU" };
    const remaining = job.doneAt - Date.now();
    if (remaining > 0) await sleep(Math.min(timeoutMs, remaining), undefined, { ref: false });
    if (remaining > timeoutMs) return { jobReference, jobComplete: false };
    const { fields, rows } = job.result;
    const end = start + Math.min(maxResults, behaviour.pageSize);
    return {
      jobReference,
      jobComplete: true,
      schema: { fields },
      totalRows: String(rows.length),
      rows: rows.length > 0 ? rows.slice(start, end).map((row) => ({ f: row.map((v) => ({ v })) })) : undefined,
      pageToken: end < rows.length ? String(end) : undefined,
    };
  };

  /** A table that is given no schema has the one that the engine finds. */
  const metadata = async (dataset: string, collection: string | undefined, url: URL) => {
    if (dataset !== "marketing") throw new ApiError(404, "notFound", `Not found: Dataset test-project:${dataset}`);
    if (!collection) return { location: "EU" };
    const [, name] = url.pathname.split("/tables/");
    if (name && "schema" in tables[name]) return tables[name];
    if (name)
      return {
        ...tables[name],
        schema: { fields: (await engine(`SELECT * FROM \`test-project.marketing.${name}\``, [], true)).fields },
      };
    const [names, start] = [Object.keys(tables), Number(url.searchParams.get("pageToken") ?? 0)];
    return {
      tables: names.slice(start, start + 2).map((tableId) => ({ tableReference: { tableId } })),
      nextPageToken: start + 2 < names.length ? String(start + 2) : undefined,
    };
  };

  const route = async ({ request, url, body }: Exchange) => {
    if (behaviour.token && request.headers.authorization !== `Bearer ${behaviour.token}`)
      throw new ApiError(403, "accessDenied", "Access Denied");
    // With BIGQUERY_EMULATOR_HOST in its environment, the SDK leaves out the prefix.
    const [resource, jobId, action] = url.pathname
      .replace(/^(\/bigquery\/v2)?\/projects\/test-project\//, "")
      .split("/");
    if (resource === "datasets") return metadata(jobId, action, url);
    if (resource === "queries" && !jobId) {
      const query = queryRequest.parse(JSON.parse(body));
      queries.push(query);
      const failure = failures.shift();
      if (typeof failure === "object") throw new ApiError(failure.status, failure.reason, "Scripted failure");
      if (failure) return failure;
      const result = await run(query.query, query.queryParameters, query.location, false);
      const job = { result, doneAt: Date.now() + behaviour.runsForMs, bytes: bytesOf(result) };
      const cap = Number(query.maximumBytesBilled ?? 0);
      if (cap > 0 && job.bytes > cap)
        throw new ApiError(500, "bytesBilledLimitExceeded", "Query exceeded limit for bytes billed");
      const id = randomUUID();
      jobs.set(id, job);
      const first = await page(id, job, query.timeoutMs, 0, query.maxResults);
      return first.jobComplete ? { ...first, ...billed(job.bytes) } : first;
    }
    if (resource === "queries") {
      const number = (name: string, otherwise: number) => Number(url.searchParams.get(name) ?? otherwise);
      return page(
        jobId,
        jobNamed(jobId, url),
        number("timeoutMs", 10_000),
        number("pageToken", 0),
        number("maxResults", Infinity),
      );
    }
    if (resource === "jobs" && !jobId) {
      if (behaviour.dryRunsToDrop-- > 0) return "drop the reply";
      const { jobReference, configuration } = dryRunRequest.parse(JSON.parse(body));
      const result = await run(
        configuration.query.query,
        configuration.query.queryParameters,
        jobReference.location,
        true,
      );
      const referencedTables = result.tables
        .map((path) => path.split("."))
        .map(([projectId, datasetId, tableId]) => ({ projectId, datasetId, tableId }));
      const totalBytesProcessed = behaviour.hidesBytes ? undefined : String(bytesOf(result));
      return {
        statistics: {
          query: { statementType: "SELECT", schema: { fields: result.fields }, referencedTables, totalBytesProcessed },
        },
      };
    }
    const job = jobNamed(jobId, url);
    if (action === "cancel") cancelled.push(jobId);
    return { statistics: { query: billed(job.bytes) } };
  };

  const http = await loopback(async (exchange) => {
    try {
      const result = await route(exchange);
      if (result === "drop the reply") exchange.response.destroy();
      else if (result !== "hang") exchange.reply(result);
    } catch (error) {
      const { status, reason, message } =
        error instanceof ApiError ? error : new ApiError(400, "invalid", String(error));
      exchange.reply({ error: { code: status, message, errors: reason ? [{ reason, message }] : undefined } }, status);
    }
  });

  return {
    url: http.url,
    close: http.close,
    behaviour,
    queries,
    cancelled,
    fail: (...some: Failure[]) => failures.push(...some),
    reset: () => {
      Object.assign(behaviour, defaults);
      jobs.clear();
      for (const list of [queries, cancelled, failures]) list.length = 0;
    },
  };
}
