import { renameSync } from "node:fs";
import { sql } from "kysely";
import { expect, test } from "vitest";
import { forgetOlderThan } from "../../../src/service/operate/db/retention.ts";
import { mention, sendSigned } from "../../stand-ins/slack.ts";
import { runCli } from "../../support/cli.ts";
import { startReviewing } from "../../support/reviewing.ts";
import { inSlack, replyTo } from "../../support/users.ts";

const { service, slack, folders, env, ask, flag, said } = await startReviewing(
  {
    "acme.yaml": [["summary:", "default_period: October 2026\nsummary:"]],
    "zenith.yaml": [["access:", "default_period: October 2026\naccess:"]],
  },
  { PLUMBLINE_OPERATOR: "nobody@agency.example", PLUMBLINE_CANARY_MINUTES: "60", PLUMBLINE_METRICS_TOKEN: "secret" },
);
const { db } = service.database;
const cli = async (...args: string[]) => (await runCli(args, { env })).stdout;
const social = `${folders.contractsDir}/data/social.csv`;
const [breakData, mendData] = [() => renameSync(social, `${social}.away`), () => renameSync(`${social}.away`, social)];

test("the metrics need their token, and show stages, routes, the queues and the oldest unread flag", async () => {
  await flag(await ask("spend in October"));
  expect((await fetch(`${service.url}/metrics`)).status).toBe(401);
  const text = await (await fetch(`${service.url}/metrics`, { headers: { authorization: "Bearer secret" } })).text();
  for (const stage of ["wait", "answer", "post", "total"])
    expect(text).toMatch(new RegExp(`stage_seconds_count\\{stage="${stage}"\\} [1-9]`));
  expect(text).toContain('plumbline_attempts_total{client="acme",route="rules",status="answered"} 1');
  expect(text).toMatch(/queue_depth\{queue="answers"\} 0/);
  expect(Number(/oldest_unread_flag_seconds\{client="acme"\} (\S+)/.exec(text)?.[1])).toBeGreaterThan(0);
  expect(await (await fetch(`${service.url}/readyz`)).json()).toEqual({ database: true, queue: true });
});

test("the operator hears once when the canary starts failing, and once when it stops", async () => {
  const round = async () => {
    await expect.poll(() => service.stores.canaries.all()).toHaveLength(2);
    await db
      .updateTable("canaries")
      .set({ due_at: new Date(Date.now() - 1000) })
      .execute();
    await expect
      .poll(async () =>
        (await service.stores.canaries.all()).every((one) => one.due_at > new Date() && !one.question_id),
      )
      .toBe(true);
  };
  const told = () => said("D0OTHER").filter((text) => text.includes("canary"));
  await round();
  breakData();
  await round();
  await round();
  expect(await (await fetch(`${service.url}/healthz`)).text()).toContain("canary_failing");
  mendData();
  await round();
  await expect
    .poll(told)
    .toEqual([
      expect.stringContaining("started failing for acme."),
      expect.stringContaining("passing again for acme."),
    ]);
});

test("a question that failed, and a reply that could not be posted, are listed and retried", async () => {
  breakData();
  const failed = await ask("clicks in September 2025");
  mendData();
  slack.fail("chat.postMessage", { error: "not_in_channel" });
  const unposted = mention("leads in October");
  await sendSigned(service.url, unposted);
  await expect.poll(() => service.stores.failures.list()).toHaveLength(2);
  expect(await cli("jobs", "list")).toMatch(/delivery +acme +gave up.*not_in_channel.*answer +acme +gave up/s);
  expect((await runCli(["jobs", "retry", "nonsense"], { env })).code).toBe(1);

  await cli("jobs", "retry", "--all");
  await expect.poll(() => said(unposted.event.ts)).toEqual([expect.stringContaining("Leads were 5")]);
  await expect.poll(() => said(failed.thread_ts)[1]).toContain("Clicks were");
  expect(await cli("jobs", "list", "--json")).toBe("[]\n");
});

test("a retried follow-up follows what it followed, though its thread has moved on", async () => {
  const user = inSlack(slack, service.url);
  await replyTo(user, "Google clicks in October");
  await expect.poll(() => service.stores.usage.backlog()).toMatchObject({ deliveries: 0 });
  slack.fail("conversations.members", ...Array(3).fill({ status: 500 }));
  expect((await replyTo(user, "and in September?")).text).toContain("no number");
  await replyTo(user, "Meta spend in October");
  expect((await replyTo(user, () => cli("jobs", "retry", "--all"))).text).toContain("Clicks for Google were 55");
});

test("usage gives each client's cost by purpose, within the dates", async () => {
  const spent = (client: string, question_id: string | null, settled_usd: number, day = "2026-03-10") => ({
    client,
    day,
    question_id,
    reserved_usd: 9,
    settled_usd,
    expires_at: new Date(),
  });
  await db
    .insertInto("spending")
    .values([
      spent("acme", "q", 0.25),
      spent("acme", null, 0.5),
      spent("acme exams", "e", 1),
      spent("acme", "q", 8, "2026-04-01"),
    ])
    .execute();
  expect(JSON.parse(await cli("usage", "--to", "2026-03-31", "--json"))).toEqual([
    { client: "acme", questions: 0, questions_usd: 0.25, background_usd: 0.5, exams_usd: 1, total_usd: 1.75 },
  ]);
});

test("retention deletes old questions and their rows, and keeps recent ones and those under review", async () => {
  await expect.poll(() => service.stores.usage.backlog()).toEqual({ answers: 0, deliveries: 0, triage: 0 });
  await sql`UPDATE questions SET received_at = now() - interval '31 days'`.execute(db);
  await ask("sales in October");
  await forgetOlderThan(30, db);
  const kept = await db.selectFrom("questions").select("text").orderBy("sequence").execute();
  expect(kept.map(({ text }) => text)).toEqual(["spend in October", "sales in October"]);
  expect(await db.selectFrom("answers").select("id").execute()).toHaveLength(2);
});

test("a body over the limit is refused", async () => {
  for (const path of ["/slack/events", "/teams/messages"]) {
    const headers = { "content-type": "application/json" };
    const status = await fetch(service.url + path, { method: "POST", body: "x".repeat(1_100_000), headers }).then(
      (response) => response.status,
    );
    expect(status, path).toBe(413);
  }
});

test("a platform's path takes only its own method, and is not behind the pages' sign-in", async () => {
  const paths = ["/slack/events", "/teams/messages", "/readyz", "/review"];
  const statuses = await Promise.all(paths.map(async (path) => (await fetch(`${service.url}${path}`)).status));
  expect(statuses).toEqual([404, 404, 200, 401]);
});
