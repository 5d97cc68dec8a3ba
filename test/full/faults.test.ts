import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import pg from "pg";
import { afterAll, afterEach, expect, test } from "vitest";
import { loadContracts } from "../../src/engine/contract/load.ts";
import { Exams } from "../../src/service/exam/db/exams.ts";
import { openDatabase } from "../../src/service/store/database.ts";
import { startOpenAi } from "../stand-ins/openai.ts";
import { mention, nextTs, sendSigned } from "../stand-ins/slack.ts";
import { startTeams } from "../stand-ins/teams.ts";
import { quietLog } from "../support/agency.ts";
import { channelOf, startFleet } from "../support/fleet.ts";
import { metric, period, reading } from "../support/moves.ts";
import { scratch } from "../support/scratch.ts";
import { startPostgres, startRedis } from "../support/servers.ts";

const [CLIENTS, CAPPED] = [5, 5];
const [fleet, redis, postgres, teams, openAi] = await Promise.all([
  startFleet(),
  startRedis(),
  startPostgres(),
  startTeams(),
  startOpenAi(),
]);
const { slack, bigQuery } = fleet;
for (let n = 0; n < CLIENTS; n++) fleet.addClient(n, "seconds: 5, daily_usd: 1000");
// A query is billed 10 MiB, which is $0.0000596, so ten fit.
fleet.addClient(CAPPED, "usd: 0.00007, daily_usd: 0.0006");
appendFileSync(`${fleet.dir}/contracts/firm${CAPPED}.yaml`, "reuse_results: false\n");
// Slack's documented limits, with each minute's allowance coming round in two seconds.
Object.assign(slack.behaviour, { tiers: 30, longestPage: 1000 });
const DIGESTS = ["August 2025 to September 2025", "September 2025 to October 2025"].map(
  (dates) => `spend from ${dates}`,
);
for (let n = 0; n < CLIENTS; n++) {
  const digests = DIGESTS.map((ask) => ({ ask, when: "on the 28th of every month at 4am", to: channelOf(n) }));
  appendFileSync(`${fleet.dir}/contracts/firm${n}.yaml`, `digests: ${JSON.stringify(digests)}\n`);
}
afterEach(async () => {
  await fleet.stopAll();
  bigQuery.reset();
});
afterAll(async () => {
  await fleet.close();
  await Promise.all([redis, postgres, teams, openAi].map((server) => server.close()));
});

const shared = { ...teams.settings, ...openAi.settings };
const production = { ...shared, DATABASE_URL: postgres.url, REDIS_URL: redis.url };
const LONG = { timeout: 400_000 };
const pounds = (amount: number) => `£${amount.toLocaleString("en-GB", { minimumFractionDigits: 2 })}`;

/** One thread on one platform. `send` says whether the service acknowledged the message. */
function threadOn(platform: "slack" | "teams", client: number, url: string) {
  const ts = nextTs();
  const conversation = `19:firm${client}@thread.tacv2;messageid=${ts}`;
  const shown = () =>
    platform === "slack"
      ? slack.thread(ts).map(({ text }) => text)
      : teams.sent
          .filter((sent) => sent.conversation === conversation)
          .map(({ card, text }) => card?.body[0].inlines[0].text ?? text);
  return {
    shown,
    finals: () => shown().filter((text) => !/Working on it|trying again\.$|send it again/.test(text)),
    /** Like a platform, it sends the same message until it is acknowledged. */
    say: async (text: string) => {
      const [event, activity] = [
        mention(text, { channel: channelOf(client), thread_ts: ts }),
        teams.activity(conversation, text),
      ];
      const send = async () =>
        platform === "slack" ? (await sendSigned(url, event)).status : teams.send(url, activity);
      while ((await send().catch(() => 0)) !== 200) await sleep(300);
    },
  };
}

const DAMAGE = reading([metric("spend", "the damage"), period("October 2025", "October 2025")]);

/** Passes each client's exam, and the model's, so that the burst meets a service that is open. */
async function open(env: Record<string, string>) {
  openAi.play(DAMAGE);
  const database = await openDatabase(env.DATABASE_URL, env.PLUMBLINE_DATA_DIR, "command", quietLog);
  for (const { client, version } of loadContracts(`${fleet.dir}/contracts`).values()) {
    for (const model of [null, "gpt-5.6-luna"])
      await new Exams(database.db).record({
        client,
        contract_version: version,
        golden_version: "",
        model,
        passed: true,
        failures: [],
        cases: [],
      });
  }
  await database.close();
}

/** Every kind of failure, several times over, on each outside service. */
function misbehave() {
  const limited = { status: 429, headers: { "retry-after": "1" } };
  const kinds = [limited, { status: 500 }, { status: 503 }, "hang", "drop the reply"] as const;
  for (const method of ["chat.postMessage", "chat.update", "conversations.members", "conversations.history"])
    slack.fail(method, ...kinds, ...kinds);
  for (const method of ["POST", "PUT", "GET"])
    teams.failures.push(
      ...kinds.map((kind) => (typeof kind === "string" ? { method, mishap: kind } : { method, ...kind })),
    );
  bigQuery.fail(...kinds, ...kinds, "run, then drop the reply", "stopped", { jobDies: "jobInternalError" });
  openAi.play(...kinds, DAMAGE);
}

/** 500 questions in 250 threads, while `mayhem` runs. Each thread's second question means nothing without its first. */
async function burst(url: string, mayhem: () => Promise<void>) {
  const threads = Array.from({ length: 250 }, (_, i) => ({
    client: i % CLIENTS,
    usesModel: i % 25 === 3,
    ...threadOn(i % 4 === 0 ? "teams" : "slack", i % CLIENTS, url),
  }));
  const asking = threads.map(async (thread, i) => {
    await sleep(i * 80);
    await thread.say(thread.usesModel ? `what was the damage in October 2025, mate${i}` : "spend in October 2025");
    await thread.say("and September 2025?");
  });
  await Promise.all([...asking, mayhem()]);
  await expect
    .poll(() => threads.filter((thread) => thread.finals().length < 2).map((thread) => thread.shown()), {
      timeout: 240_000,
      interval: 500,
    })
    .toEqual([]);
  await sleep(2000);

  const isFailure = (text: string) =>
    /I have no number for you|could not check who can read|not enough budget left/.test(text);
  for (const { client, finals } of threads) {
    const right = [
      `Spend was ${pounds(30 * (client + 1))} in October 2025.`,
      `Spend was ${pounds(300 * (client + 1))} in September 2025.`,
    ];
    const [failures, rest] = [finals().filter(isFailure), finals().filter((text) => !isFailure(text))];
    expect(finals()).toHaveLength(2);
    // After a first question that failed unread, the second has nothing to follow on from, and is asked about.
    if (failures.length === 0) expect(rest.toSorted()).toEqual(right.toSorted());
    else
      for (const text of rest)
        if (!right.includes(text)) expect(text).toMatch(/^(Which metric|I could not follow that on)\D*$/);
  }
  const all = threads.flatMap((thread) => thread.shown());
  const tally = {
    failed: all.filter(isFailure).length,
    spare_placeholders: all.filter((text) => text.includes("Working on it")).length,
  };
  console.log("Of 500 questions:", tally);
  expect(tally.failed).toBeLessThan(100);
}

test("on Redis and Postgres, no question is lost or answered twice, whatever dies or misbehaves", LONG, async () => {
  await open(production);
  let [receiver, first, second] = await Promise.all(
    ["receiver", "worker", "worker"].map((role) => fleet.serve(role, production)),
  );
  bigQuery.behaviour.runsForMs = 200;
  const inspector = await new pg.Client(postgres.url).connect();
  await expect
    .poll(async () => (await inspector.query("SELECT FROM schedules")).rowCount)
    .toBe(CLIENTS * DIGESTS.length);
  await inspector.query("UPDATE schedules SET next_at = now()").finally(() => inspector.end());
  await burst(receiver.url, async () => {
    misbehave();
    await bigQuery.goAway(() => sleep(2000));
    await Promise.all([first.stop("SIGKILL"), receiver.stop("SIGKILL")]);
    [receiver, first] = await Promise.all([
      fleet.serve("receiver", { ...production, PORT: receiver.port }),
      fleet.serve("worker", production),
    ]);
    await sleep(1500);
    await redis.restart(() => sleep(1500));
    await sleep(1500);
    await postgres.restart(() => sleep(1500));
    await sleep(1500);
    const flusher = new Redis(redis.url);
    await flusher.flushall().finally(() => flusher.disconnect());
    misbehave();
    await sleep(1500);
    await second.stop("SIGKILL");
    second = await fleet.serve("worker", production);
  });
  // Each digest is out once, as its own first post. A lead's notices go to a direct message.
  const digests = () => slack.messages.filter(({ channel, thread_ts }) => channel.startsWith("C") && !thread_ts);
  await expect.poll(() => digests().length, { timeout: 120_000 }).toBeGreaterThanOrEqual(CLIENTS * DIGESTS.length);
  expect(digests().map(({ history }) => history.length)).toEqual(Array(CLIENTS * DIGESTS.length).fill(1));
  expect(new Set(digests().map(({ metadata }) => JSON.stringify(metadata))).size).toBe(CLIENTS * DIGESTS.length);
  expect(slack.refused.length).toBeGreaterThan(0);
  expect([receiver, first, second].map((one) => one.isRunning())).toEqual([true, true, true]);
  expect((await fetch(`${first.url}/readyz`)).status).toBe(200);
});

test("on the embedded default, the same holds through kill -9", LONG, async () => {
  const embedded = { ...shared, PLUMBLINE_DATA_DIR: scratch() };
  await open(embedded);
  // As row-level security does.
  bigQuery.behaviour.hidesBytes = true;
  let service = await fleet.serve("all", embedded);
  await burst(service.url, async () => {
    for (const _kill of [1, 2]) {
      misbehave();
      await bigQuery.goAway(() => sleep(1000));
      await sleep(3000);
      await service.stop("SIGKILL");
      service = await fleet.serve("all", { ...embedded, PORT: service.port });
    }
  });
});

test("a daily cap holds across workers, and one client's flood does not starve another", LONG, async () => {
  const [{ url }] = await Promise.all(["receiver", "worker", "worker"].map((role) => fleet.serve(role, production)));
  const ask = (client: number, count: number) =>
    Promise.all(
      Array.from({ length: count }, () => threadOn("slack", client, url)).map((thread) =>
        thread.say("spend in October 2025").then(() => thread),
      ),
    );
  const answered = (threads: Awaited<ReturnType<typeof ask>>) => threads.flatMap((thread) => thread.finals());

  const capped = await ask(CAPPED, 30);
  await expect.poll(() => answered(capped), { timeout: 60_000 }).toHaveLength(30);
  expect(answered(capped).filter((text) => text.includes("£180.00"))).toHaveLength(10);

  // The flood would use up Slack's limits, which every client shares.
  slack.behaviour.tiers = 0;
  bigQuery.behaviour.runsForMs = 1000;
  const flood = await ask(0, 300);
  const other = await ask(1, 1);
  await expect.poll(() => answered(other)).toHaveLength(1);
  expect(answered(flood).length).toBeLessThan(200);
});

test("SIGTERM lets a running question finish and be posted", LONG, async () => {
  const env = { ...shared, PLUMBLINE_DATA_DIR: scratch() };
  await open(env);
  const service = await fleet.serve("all", env);
  const thread = threadOn("slack", 2, service.url);
  bigQuery.behaviour.runsForMs = 1500;
  await thread.say("spend in October 2025");
  await expect.poll(() => bigQuery.queries.some(({ labels }) => labels?.question.startsWith("q"))).toBe(true);
  expect(await service.stop("SIGTERM")).toBe(0);
  expect(thread.shown()).toEqual(["Spend was £90.00 in October 2025."]);
});
