import { cpSync, readFileSync } from "node:fs";
import { sql } from "kysely";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { openDatabase } from "../../src/service/store/database.ts";
import { mention, sendSigned, startSlack } from "../stand-ins/slack.ts";
import { editFile, quietLog } from "../support/agency.ts";
import { answersIn } from "../support/asking-in-slack.ts";
import { ROOT, runCli } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";
import { startPostgres } from "../support/servers.ts";
import { serviceWith } from "../support/service.ts";
import { signedIn } from "../support/signed-in.ts";

const RELEASED = `${ROOT}test/fixtures/released`;

test("what release 0.1 stored opens whole", async () => {
  const [postgres, slack, dir] = [await startPostgres(), await startSlack(), scratch()];
  onTestFinished(async () => void (await Promise.all([postgres.close(), slack.close()])));
  cpSync(`${RELEASED}/0.1`, dir, { recursive: true });
  const dump = readFileSync(`${dir}/state.sql`, "utf8").replaceAll("/srv/agency", dir);
  const client = await new pg.Client(postgres.url).connect();
  await client.query(dump).finally(() => client.end());

  const databases = await Promise.all([1, 2, 3].map(() => openDatabase(postgres.url, "", "service", quietLog)));
  for (const table of ["questions", "answers", "votes", "items", "verdicts", "changes", "schedules", "exam_runs"]) {
    const { rows } = await sql`SELECT FROM ${sql.table(table)}`.execute(databases[0].db);
    expect(rows.length, table).toBe(dump.match(new RegExp(`^INSERT INTO public.${table} `, "gm"))?.length);
  }
  await Promise.all(databases.map((database) => database.close()));

  const env = { DATABASE_URL: postgres.url };
  expect((await runCli(["eval"], { env, cwd: dir })).stdout).toContain("PASSED");
  // With its file broken, the client can be served only from the stored contract.
  editFile(`${dir}/contracts/acme.yaml`, "metrics:", "metrix:");
  const folders = { contractsDir: `${dir}/contracts`, goldenDir: `${dir}/golden` };
  const service = await serviceWith({ ...slack.httpSettings, ...env }, { folders, ungated: false, sweepEveryMs: 300 });
  onTestFinished(() => service.close());

  const [unanswered] = await answersIn(slack, "200.000100");
  expect(unanswered.text).toBe("Leads were 5 in September 2026.");
  await sendSigned(service.url, mention("and September?", { thread_ts: "100.000100" }));
  expect(JSON.stringify(await answersIn(slack, "100.000100"))).toMatch(/Brand.*£100\.00.*Generic.*£50\.00/);
  const digests = () => slack.messages.filter(({ channel }) => channel === "D0MEMBER").map(({ text }) => text);
  await expect.poll(digests).toContainEqual(expect.stringContaining("Leads were 7 in October 2026"));

  const lead = await signedIn(service, "lead@agency.example");
  expect(await lead.read("/review/1")).toMatch(/(?=.*£60\.00)(?=.*another figure)(?=.*against the invoice)/s);
  expect(await lead.read("/review/2")).toContain("outlay");
});

test("the embedded database is the major version of Postgres that wrote users' data folders", async () => {
  const { db, close } = await openDatabase(undefined, scratch(), "command", quietLog);
  onTestFinished(close);
  expect((await sql`SHOW server_version`.execute(db)).rows).toEqual([
    { server_version: expect.stringMatching(/^19\./) },
  ]);
});
