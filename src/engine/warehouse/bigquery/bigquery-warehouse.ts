import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { BigQuery } from "@google-cloud/bigquery";
import { Deadline, untilAborted } from "../../../lib/deadline.ts";
import { TooCostly } from "../../../lib/outcomes.ts";
import type { Statement } from "../../../lib/sql/statement.ts";
import { type DryRun, type QueryLimits, type QueryResult, type Warehouse, WarehouseFault } from "../warehouse.ts";
import { type BigQuerySettings, connect, type GoogleAccess } from "./connect.ts";
import {
  columnsOf,
  failureOf,
  type JobStatistics,
  jobReply,
  labelsOf,
  type QueryReply,
  queryFields,
  queryReply,
  rowsOf,
} from "./wire.ts";

const TIB = 2 ** 40;
const LEAST_BILLED_PER_TABLE = 10 * 2 ** 20;
/** How long cancelling and costing a failed query may hold up the news of it. */
const CLEAN_UP_MS = 750;
/** BigQuery is asked to reply within ten seconds, finished or not, so a call this silent is lost. */
const SILENCE_MS = 25_000;
const PASSING = /^(job)?(backendError|internalError|rateLimitExceeded)$/i;

type Job = NonNullable<QueryReply["jobReference"]>;

interface Call {
  method: "GET" | "POST";
  uri: string;
  json?: object;
  qs?: object;
}

export class BigQueryWarehouse implements Warehouse {
  readonly metered = true;
  private client?: BigQuery;

  constructor(
    private readonly settings: BigQuerySettings,
    private readonly google: GoogleAccess,
  ) {}

  async query(statement: Statement, limits: QueryLimits): Promise<QueryResult> {
    const { deadline, maxRows, maxUsd } = limits;
    const maxBytes = Math.floor((maxUsd / this.settings.usd_per_tib) * TIB);
    // BigQuery bills at least this much, and reads a cap of zero as no cap.
    if (maxBytes < LEAST_BILLED_PER_TABLE) throw new TooCostly();
    let job: Job | undefined;
    try {
      const json = {
        ...queryFields(statement),
        location: this.settings.location,
        requestId: randomUUID(),
        labels: labelsOf({ app: "plumbline", ...limits.labels }),
        maximumBytesBilled: String(maxBytes),
        maxResults: maxRows + 1,
        jobTimeoutMs: String(Math.max(1, deadline.remainingMs)),
        // The reply must come back in time to name a job that can be cancelled.
        timeoutMs: Math.min(10_000, Math.floor(deadline.remainingMs / 2)),
      };
      let reply = queryReply.parse(await this.call({ method: "POST", uri: "/queries", json }, deadline));
      job = reply.jobReference;
      while (!reply.jobComplete) reply = await this.results(job, { maxResults: maxRows + 1 }, deadline);
      const costUsd = await this.costOf(reply, job, limits);
      const columns = columnsOf(reply);
      let rows = rowsOf(reply, columns);
      while (reply.pageToken && rows.length <= maxRows) {
        reply = await this.results(
          job,
          { pageToken: reply.pageToken, maxResults: maxRows + 1 - rows.length },
          deadline,
        );
        rows = rows.concat(rowsOf(reply, columns));
      }
      return { columns, rows: rows.slice(0, maxRows), truncated: rows.length > maxRows, costUsd };
    } catch (error) {
      const { status, reason } = failureOf(error);
      if (reason === "bytesBilledLimitExceeded") throw new TooCostly();
      // A query that BigQuery itself turned down is free. One that we lost sight of may have run.
      const mayHaveRun =
        this.client !== undefined && (job !== undefined || (reason === undefined && (status ?? 500) >= 500));
      throw faultOf(error, deadline, mayHaveRun ? await this.abandon(statement, job, maxUsd) : 0);
    }
  }

  async dryRun(statement: Statement, deadline: Deadline): Promise<DryRun> {
    try {
      const statistics = await this.plan(statement, deadline);
      const tables = statistics.referencedTables.map(
        (table) => `${table.projectId}.${table.datasetId}.${table.tableId}`,
      );
      if (statistics.statementType === "SELECT")
        return { columns: columnsOf(statistics), tables, costUsd: this.estimateOf(statistics) };
    } catch (error) {
      throw faultOf(error, deadline, 0);
    }
    throw new WarehouseFault("broken", "Only a SELECT can run.");
  }

  /** Reads a dataset's or table's metadata. */
  describe(uri: string, qs: object | undefined, deadline: Deadline): Promise<unknown> {
    return this.call({ method: "GET", uri, qs }, deadline).catch((error: unknown) => {
      throw faultOf(error, deadline, 0);
    });
  }

  version(): undefined {
    return undefined;
  }

  private async plan(statement: Statement, deadline: Deadline): Promise<JobStatistics> {
    const { project: projectId, location } = this.settings;
    const json = {
      jobReference: { projectId, location },
      configuration: { dryRun: true, query: queryFields(statement) },
    };
    return jobReply.parse(await this.call({ method: "POST", uri: "/jobs", json }, deadline)).statistics.query;
  }

  private async results(job: Job | undefined, page: object, deadline: Deadline): Promise<QueryReply> {
    if (!job) throw new Error("BigQuery left a query unfinished and named no job.");
    const qs = { ...page, location: job.location, timeoutMs: Math.min(10_000, deadline.remainingMs) };
    return queryReply.parse(await this.call({ method: "GET", uri: `/queries/${job.jobId}`, qs }, deadline));
  }

  /** Only the first reply, or the job itself, says what was billed. Row-level security hides it, and then the cap counts. */
  private async costOf(reply: QueryReply, job: Job | undefined, { deadline, maxUsd }: QueryLimits): Promise<number> {
    let bytes = reply.cacheHit ? 0 : reply.totalBytesBilled;
    if (bytes === undefined && job) {
      const details = await this.call(
        { method: "GET", uri: `/jobs/${job.jobId}`, qs: { location: job.location } },
        deadline,
      );
      bytes = jobReply.parse(details).statistics.query.totalBytesBilled;
    }
    return bytes === undefined ? maxUsd : (bytes / TIB) * this.settings.usd_per_tib;
  }

  /** Cancels what may still be running, and returns what it may have cost: a dry run's estimate, or else the whole cap. */
  private async abandon(statement: Statement, job: Job | undefined, maxUsd: number): Promise<number> {
    const grace = new Deadline(CLEAN_UP_MS);
    // If the cancellation does not arrive, the job's own timeout stops it.
    const [estimate] = await Promise.allSettled([
      this.plan(statement, grace),
      job && this.call({ method: "POST", uri: `/jobs/${job.jobId}/cancel`, qs: { location: job.location } }, grace),
    ]);
    return Math.min(maxUsd, (estimate.status === "fulfilled" && this.estimateOf(estimate.value)) || maxUsd);
  }

  private estimateOf({ totalBytesProcessed: bytes, referencedTables }: JobStatistics): number | undefined {
    const least = LEAST_BILLED_PER_TABLE * referencedTables.length;
    return bytes === undefined ? undefined : (Math.max(bytes, least) / TIB) * this.settings.usd_per_tib;
  }

  /** One REST call through the SDK, tried again after a passing failure for as long as the deadline allows. */
  private async call(call: Call, deadline: Deadline): Promise<unknown> {
    this.client ??= await untilAborted(connect(this.settings, this.google), deadline.signal);
    const { client } = this;
    for (let pause = 100; ; pause *= 2) {
      try {
        deadline.signal.throwIfAborted();
        const reply = new Promise((resolve, reject) =>
          client.request({ ...call }, (error, body) => (error ? reject(error) : resolve(body))),
        );
        return await untilAborted(untilAborted(reply, AbortSignal.timeout(SILENCE_MS)), deadline.signal);
      } catch (error) {
        const { status, reason } = failureOf(error);
        // Only a query costs money if it is sent twice.
        const isPassing = reason
          ? PASSING.test(reason)
          : status === 429 || (call.uri !== "/queries" && (status ?? 500) >= 500);
        if (!isPassing || pause * 2 > deadline.remainingMs) throw error;
        await sleep(pause * (0.5 + Math.random()));
      }
    }
  }
}

function faultOf(error: unknown, deadline: Deadline, costUsd: number): WarehouseFault {
  const { reason = "" } = failureOf(error);
  if (error === deadline.signal.reason || /^(timeout|stopped)$/.test(reason))
    return new WarehouseFault("timeout", error, costUsd);
  return new WarehouseFault(
    /^(invalid|invalidQuery|notFound|accessDenied)$/.test(reason) ? "broken" : "unavailable",
    error,
    costUsd,
  );
}
