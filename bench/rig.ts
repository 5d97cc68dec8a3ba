import { execFileSync } from "node:child_process";
import { appendFileSync, copyFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { createLog } from "../src/lib/log.ts";
import { openDatabase } from "../src/service/store/database.ts";
import { mention, sendSigned } from "../test/stand-ins/slack.ts";
import { channelOf, startFleet } from "../test/support/fleet.ts";
import { startPostgres, startRedis } from "../test/support/servers.ts";

export type System = "plumbline" | "bare";

export function percentile(values: number[], share: number): number {
  if (values.length === 0) throw new Error("Nothing was measured.");
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
}

export const megabytesOf = (pid: number | undefined): number =>
  Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)])) / 1024;

/** Real processes on real Redis and Postgres, with Slack and BigQuery played from this process. */
export async function startRig() {
  const [fleet, redis, postgres] = await Promise.all([startFleet(), startRedis(), startPostgres()]);
  const { slack, bigQuery } = fleet;
  slack.behaviour.longestPage = 1000;
  const database = await openDatabase(postgres.url, "", "command", createLog("warn"));
  const env = { DATABASE_URL: postgres.url, REDIS_URL: redis.url };
  copyFileSync(new URL("bare-job.mjs", import.meta.url), `${fleet.dir}/bare-job.mjs`);
  let [clients, asked, bareQuery] = [0, 0, ""];

  const waiting = new Map<string, (text: string) => void>();
  slack.watchers.add(({ thread_ts = "", text }) => text.startsWith("Working") || waiting.get(thread_ts)?.(text));

  /** Milliseconds to the acknowledgement and to the posted text. A wrong answer stops the benchmark. */
  const ask = async (url: string) => {
    const payload = mention("spend in October 2025", {
      channel: channelOf(asked++ % clients),
      user: `U${asked % 200}`,
    });
    const posted = new Promise<string>((resolve) => waiting.set(payload.event.ts, resolve));
    const started = performance.now();
    const { status } = await sendSigned(url, payload);
    const ack = performance.now() - started;
    const text = status === 200 ? await posted : `HTTP ${status}`;
    waiting.delete(payload.event.ts);
    if (!text.startsWith("Spend was")) {
      const failed = database.db.selectFrom("attempts").select("detail").distinct().where("status", "=", "error");
      throw new Error(`Not an answer: ${text} ${JSON.stringify(await failed.execute())}`);
    }
    return { ack, total: performance.now() - started };
  };

  /** Asks `count` questions, keeping `atOnce` of them in flight. */
  const load = async (url: string, count: number, atOnce: number) => {
    const times: number[] = [];
    let left = count;
    const started = performance.now();
    const asker = async () => {
      while (left-- > 0) times.push((await ask(url)).total);
    };
    await Promise.all(Array.from({ length: atOnce }, asker));
    const perSecond = count / ((performance.now() - started) / 1000);
    slack.messages.length = slack.calls.length = 0;
    return { times, perSecond };
  };

  return {
    slack,
    bigQuery,
    dir: fleet.dir,
    ask,
    load,
    db: database.db,
    setClients: (count: number) => {
      for (; clients < count; clients++) {
        fleet.addClient(clients);
        appendFileSync(`${fleet.dir}/contracts/firm${clients}.yaml`, "reuse_results: false\n");
      }
    },
    /** A receiver and some workers, warmed up, in place of whatever was running. */
    start: async (system: System, workerCount: number, warmUps = bigQuery.behaviour.runsForMs > 0 ? 64 : 1000) => {
      await fleet.stopAll();
      const launch = (role: string) =>
        system === "bare"
          ? fleet.start(["bare-job.mjs", role], { ...env, BARE_QUERY: bareQuery })
          : fleet.serve(role, env);
      const [receiver, ...workers] = await Promise.all(["receiver", ...Array(workerCount).fill("worker")].map(launch));
      const exams = database.db.selectFrom("exam_runs").select(["client", "passed"]).distinct();
      while (system === "plumbline" && (await exams.execute()).length < clients) await sleep(250);
      if ((await exams.execute()).some(({ passed }) => !passed)) throw new Error("A client failed its exam.");
      await sleep(2500);
      await load(receiver.url, warmUps, 32);
      const { query, queryParameters, location, useLegacySql, parameterMode } =
        bigQuery.queries.findLast(({ labels }) => labels?.question.startsWith("q")) ?? {};
      bareQuery ||= JSON.stringify({ query, queryParameters, location, useLegacySql, parameterMode });
      bigQuery.queries.length = 0;
      return { url: receiver.url, workers };
    },
    close: async () => {
      await Promise.all([fleet.close(), database.close()]);
      await Promise.all([redis.close(), postgres.close()]);
    },
  };
}

export type Rig = Awaited<ReturnType<typeof startRig>>;
