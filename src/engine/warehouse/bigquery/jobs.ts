import type { Deadline } from "../../../lib/deadline.ts";
import type { LostQuery } from "../warehouse.ts";
import type { Rest } from "./rest.ts";
import { type Job, type JobResource, jobList, jobResource } from "./wire.ts";

/** Allows for BigQuery's clock and ours to differ. */
const SKEW_MS = 2 * 60_000;

export async function readJob(rest: Rest, { jobId, location }: Job, deadline: Deadline): Promise<JobResource> {
  return jobResource.parse(await rest.call({ method: "GET", uri: `/jobs/${jobId}`, qs: { location } }, deadline));
}

/** Undefined where row-level security hides it. Google does not say whether it is then absent or zero. */
export function bytesBilledFor({ status, statistics }: JobResource): number | undefined {
  const { totalBytesBilled: bytes, cacheHit } = statistics.query ?? {};
  if (bytes) return bytes;
  const failure = status?.errorResult?.reason;
  if (cacheHit || (failure && failure !== "stopped" && failure !== "timeout")) return 0;
  return statistics.rowLevelSecurityStatistics?.rowLevelSecurityApplied ? undefined : bytes;
}

/** The jobs that a lost query became: none if it never arrived. One whose reply never came is found by its label. */
export async function jobsOf(lost: LostQuery, rest: Rest, deadline: Deadline): Promise<JobResource[]> {
  if (lost.job) return [await readJob(rest, lost.job, deadline)];
  const found: JobResource[] = [];
  const during = { minCreationTime: lost.sentAt - SKEW_MS, maxCreationTime: lost.lostAt + SKEW_MS };
  let pageToken: string | undefined;
  do {
    const qs = { ...during, projection: "full", maxResults: 500, pageToken };
    const page = jobList.parse(await rest.call({ method: "GET", uri: "/jobs", qs }, deadline));
    if (page.unreachable.length > 0) throw new Error(`Jobs in ${page.unreachable.join(", ")} could not be listed.`);
    found.push(...page.jobs.filter(({ configuration }) => configuration?.labels?.run === lost.run));
    pageToken = page.nextPageToken;
  } while (pageToken);
  return found;
}
