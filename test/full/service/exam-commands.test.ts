import { cpSync, readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { readGolden } from "../../../src/service/exam/golden.ts";
import { openDatabase } from "../../../src/service/store/database.ts";
import { startOpenAi } from "../../stand-ins/openai.ts";
import { AGENCY, agencyWith, editFile, GOLDEN, quietLog, TODAY } from "../../support/agency.ts";
import { runCli } from "../../support/cli.ts";
import { metric, period, reading } from "../../support/moves.ts";
import { scratch } from "../../support/scratch.ts";

// Held open here, so that each command joins it instead of starting its own.
const env = { PLUMBLINE_DATA_DIR: scratch() };
const database = await openDatabase(undefined, env.PLUMBLINE_DATA_DIR, "service", quietLog);
afterAll(() => database.close());

test("a broken contract fails, the report says what changed, and both runs are kept", async () => {
  const junit = `${scratch()}/junit.xml`;
  const args = ["eval", "--client", "acme", "--golden", GOLDEN, "--junit", junit, "--contracts"];
  const first = await runCli([...args, AGENCY, "--mutate"], { env });
  expect(first).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/PASSED.*kind: attack.*route: rules.*not noticed: swap the formula of cpc/s),
  });
  expect(first.stdout).not.toMatch(/not noticed: (drop the row scope|shift|swap the formula of cpl)/);

  const second = await runCli([...args, agencyWith({ "acme.yaml": [["spend / leads", "leads / spend"]] })], { env });
  expect(second).toMatchObject({ code: 1, stdout: expect.stringMatching(/FAILED.*cpl went from right to wrong/s) });
  expect(readFileSync(junit, "utf8")).toMatch(/failures="2".*name="cpl"[^>]*><failure/s);
  expect(
    await database.db.selectFrom("exam_runs").select("passed").where("client", "=", "acme").orderBy("id").execute(),
  ).toEqual([{ passed: true }, { passed: false }]);
});

test("a set that shrank fails", async () => {
  const golden = scratch();
  cpSync(GOLDEN, golden, { recursive: true });
  editFile(`${golden}/acme.yaml`, "  - { id: cpl", "  # { id: cpl");
  expect(await runCli(["eval", "--client", "acme", "--contracts", AGENCY, "--golden", golden], { env })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("retired: [cpl]"),
  });
});

test("a live run shows flakiness, never fails a build, and is no pass unless the model was used", async () => {
  const openAi = await startOpenAi();
  const live = (...more: string[]) =>
    runCli(["eval", "--live", "--client", "zenith", "--contracts", AGENCY, ...more], {
      env: { ...env, ...openAi.settings },
    });
  expect(await live()).toMatchObject({ code: 0, stdout: expect.stringContaining("the model was not examined") });
  const readAs = (name: string) => reading([metric(name, "spend"), period("October", "October")]);
  openAi.play(readAs("spend"), readAs("clicks"));
  const { code, stdout } = await live("--bypass-rules", "--repeat", "2");
  expect(stdout).toMatch(/PASSED.*route: model.*FAILED.*varied: spend: right, asked back/s);
  expect(code).toBe(0);
  await openAi.close();
});

test("generate writes a valid set, says what it does not test, and never overwrites", async () => {
  const golden = scratch();
  const args = [
    "golden",
    "generate",
    "--contracts",
    AGENCY,
    "--golden",
    golden,
    "--today",
    TODAY,
    "--client",
    "acme",
    "--count",
    "12",
  ];
  expect(await runCli(args, { env })).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/discarded [1-9].*not whether the contract's definitions/s),
  });
  expect(readGolden(golden, "acme").set?.cases).toHaveLength(15);
  expect(await runCli(args, { env })).toMatchObject({ code: 1, stderr: expect.stringContaining("overwritten") });
});
