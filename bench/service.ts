import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { megabytesOf, percentile, type Rig, type System } from "./rig.ts";

/** Plumbline goes first, so that the baseline can run the SQL that it ran. */
const SYSTEMS: System[] = ["plumbline", "bare"];
const ms = (value: number): string => `${value.toFixed(1)} ms`;

async function oneAtATime(rig: Rig, system: System): Promise<number> {
  const { url } = await rig.start(system, 1);
  const { times } = await rig.load(url, 1000, 1);
  const queries = rig.bigQuery.queries.filter(({ labels }) => labels?.question !== "background").length;
  console.log(
    `  ${system}: median ${ms(percentile(times, 0.5))}, p95 ${ms(percentile(times, 0.95))}; ${queries} queries for 1000 questions`,
  );
  return percentile(times, 0.95);
}

export async function latency(rig: Rig): Promise<void> {
  const times = (await oneAtATime(rig, "plumbline")) / (await oneAtATime(rig, "bare"));
  console.log(`  At p95: ${times.toFixed(1)} times the bare job's (target: at most 3)`);
}

export async function doubling(rig: Rig): Promise<void> {
  for (const system of SYSTEMS) {
    const rates: number[] = [];
    for (const workers of [1, 2]) {
      rig.bigQuery.behaviour.runsForMs = 0;
      const { url } = await rig.start(system, workers);
      rig.bigQuery.behaviour.runsForMs = 1000;
      rates.push((await rig.load(url, 320 * workers, 64)).perSecond);
    }
    console.log(
      `  ${system}: ${rates.map((rate) => rate.toFixed(1)).join(" then ")} a second, ${(rates[1] / rates[0]).toFixed(2)} times (target: 1.8)`,
    );
  }
  rig.bigQuery.behaviour.runsForMs = 0;
}

export async function acknowledgement(rig: Rig): Promise<void> {
  for (const system of SYSTEMS) {
    const { url } = await rig.start(system, 1);
    // Events arrive on time whether or not earlier ones have been answered.
    const all = await Promise.all(Array.from({ length: 2000 }, (_, i) => sleep(i * 10).then(() => rig.ask(url))));
    console.log(
      `  ${system}: p99 ${ms(
        percentile(
          all.map(({ ack }) => ack),
          0.99,
        ),
      )} at 100 events a second (target: under 300)`,
    );
  }
}

/** Copies of one real question's rows, spread over the clients and the past year. */
async function storeUpTo(count: number, { db }: Rig): Promise<void> {
  await sql`
    WITH model AS (SELECT answer, thread FROM answers WHERE result_key IS NOT NULL LIMIT 1),
    added AS (
      INSERT INTO questions (id, platform, channel, conversation, asker, client, text, reply_to, received_at, settled, claims)
      SELECT 'q' || md5(n::text), 'slack', 'C' || n % 20 || 'X', 'old ' || n, 'U' || n % 200, 'firm' || n % 20, 'spend', '{}',
        now() - (1 + n % 365) * interval '1 day', true, 1
      FROM generate_series((SELECT count(*) FROM questions) + 1, ${count}::bigint) AS n
      RETURNING id, client, received_at),
    answered AS (
      INSERT INTO answers (question_id, final, answer, thread, result_key, plan_key)
      SELECT id, true, answer, thread, md5(id), md5(left(id, 4)) FROM added, model),
    tried AS (INSERT INTO attempts (question_id, status, cost_usd, ms) SELECT id, 'answered', 0, 10 FROM added),
    paid AS (
      INSERT INTO spending (client, day, question_id, reserved_usd, settled_usd, expires_at)
      SELECT client, received_at::date, id, 0.1, 0.0001, received_at FROM added)
    INSERT INTO deliveries (question_id, state, message_id) SELECT id, 'delivered', id FROM added`.execute(db);
  await sql`VACUUM ANALYZE`.execute(db);
  await sql`CHECKPOINT`.execute(db);
}

/** One worker's rate and size through 20,000 questions. */
export async function sustained(rig: Rig): Promise<void> {
  for (const system of SYSTEMS) {
    const { url, workers } = await rig.start(system, 1);
    const rounds: { rate: number; size: number }[] = [];
    for (let done = 0; done < 20_000; done += 1000) {
      const { perSecond } = await rig.load(url, 1000, 48);
      rig.bigQuery.reset();
      rounds.push({ rate: perSecond, size: megabytesOf(workers[0].pid) });
    }
    const overall = rounds.length / rounds.reduce((sum, { rate }) => sum + 1 / rate, 0);
    console.log(`  ${system}: ${overall.toFixed(0)} a second (target: a quarter of the bare job's)`);
    console.log(`    by thousand: ${rounds.map(({ rate }) => rate.toFixed(0)).join(" ")}`);
    console.log(`    MB (target: under 400): ${rounds.map(({ size }) => size.toFixed(0)).join(" ")}`);
  }
}

export async function growth(rig: Rig): Promise<void> {
  await rig.start("plumbline", 1);
  const steps: [string, () => unknown][] = [
    ["20 clients and 100,000 stored questions", () => storeUpTo(100_000, rig)],
    ["20 clients and 1,000,000", () => storeUpTo(1_000_000, rig)],
    ["200 clients and 1,000,000", () => rig.setClients(200)],
  ];
  let first: number | undefined;
  for (const [what, grow] of steps) {
    await grow();
    console.log(` ${what}`);
    const p95 = await oneAtATime(rig, "plumbline");
    first ??= p95;
    console.log(`  Against the first: ${((p95 / first - 1) * 100).toFixed(0)}% (target: under 20)`);
  }
  await oneAtATime(rig, "bare");
}
