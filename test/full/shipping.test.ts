import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { startSlack } from "../stand-ins/slack.ts";
import { ROOT, runCli } from "../support/cli.ts";
import { freePort } from "../support/loopback.ts";
import { blocksIn, textOf } from "../support/manual.ts";
import { scratch } from "../support/scratch.ts";
import { findProgram, startProcess } from "../support/servers.ts";

const LONG = { timeout: 900_000 };

/** What npm needs to reach its registry, and none of the developer's own settings for the product. */
const BARE_ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) =>
      /^(PATH|HOME|npm_config_(registry|cache|userconfig|cafile)|\w+_proxy|NODE_EXTRA_CA_CERTS)$/i.test(name),
    ),
  ),
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  METADATA_SERVER_DETECTION: "none",
};

const sh = async (command: string, cwd: string, env: object = {}) =>
  (await promisify(execFile)("sh", ["-c", command], { cwd, env: { ...BARE_ENV, ...env }, maxBuffer: 1e8 })).stdout;

/** Runs a command that does not end by itself, with all of its children, until the test ends. */
async function keepRunning(command: string, ready: RegExp, cwd: string, env: object) {
  const running = await startProcess("sh", ["-c", command], ready, {
    cwd,
    env: { ...BARE_ENV, ...env },
    detached: true,
  });
  onTestFinished(() => void process.kill(-Number(running.pid), "SIGKILL"));
  return running;
}

/** An installed folder is large, so each goes as soon as its test ends. */
function folder(files = {}) {
  const dir = scratch(files);
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  return dir;
}

/** What a clone would hold if the working tree were committed. */
async function cleanCopy(isKept = (_file: string) => true) {
  const dir = folder();
  const files = (await sh("git ls-files --cached --others --exclude-standard", ROOT)).trim().split("\n");
  // If node_modules is a link, git lists it, and `npm ci` in the copy would empty the real one.
  const sources = files.filter((one) => one !== "node_modules" && existsSync(ROOT + one));
  for (const file of sources.filter(isKept)) cpSync(ROOT + file, join(dir, file));
  return dir;
}

const EXPORT = `Day,Campaign,Cost,Clicks\n${Array.from(
  { length: 60 },
  (_, i) => `2025-0${3 + (i % 2)}-${String(1 + (i >> 1)).padStart(2, "0")},${i % 3 ? "Brand" : "Generic"},10.50,7`,
).join("\n")}\n`;
const DEMO_ANSWER = /Spend was [£$€][\d,.]+/;

async function expectToWorkFrom(source: string) {
  const dir = folder({ "package.json": "{}", "exports/ads.csv": EXPORT });
  await sh(`npm install ${source}`, dir);
  expect(await sh("npx --no plumbline demo --once", dir)).toMatch(DEMO_ANSWER);
  await sh("npx --no plumbline init acme --from exports --currency GBP", dir);
  expect(await sh('npx --no plumbline ask --client acme "total spend, all time"', dir)).toContain("£630.00");
}

test("the README's commands work in a clean copy, whose tarball works outside it", LONG, async () => {
  const [dir, slack] = [await cleanCopy(), await startSlack()];
  onTestFinished(() => slack.close());
  mkdirSync(join(dir, "exports"));
  writeFileSync(join(dir, "exports/ads.csv"), EXPORT);
  const [[demo, tests], [init, ask, exam, serve, ...others]] = blocksIn("README.md", "sh").map((block) =>
    block.trim().split("\n"),
  );
  expect(others).toEqual([]);
  // Running the tests from a test would never end.
  for (const step of tests.split(" && ")) expect(textOf(".ci/run").split("\n")).toContain(step);

  const shown = (await keepRunning(demo, /Ctrl-C/, dir, { PORT: await freePort() })).output();
  expect(shown).toMatch(DEMO_ANSWER);
  expect(await (await fetch(/http:\S+sign-in\S+/.exec(shown)?.[0] ?? "")).text()).toContain("Continue as");
  await sh(init, dir);
  expect(await sh(ask, dir)).toMatch(/Brand +£420\.00/);
  expect(await sh(exam, dir)).toContain("PASSED");
  const PORT = await freePort();
  await keepRunning(serve, /Ready/, dir, { ...slack.httpSettings, PORT });
  expect((await fetch(`http://127.0.0.1:${PORT}/readyz`)).status).toBe(200);

  const packed = folder();
  await sh(`npm pack --pack-destination ${packed}`, dir);
  await expectToWorkFrom(`${packed}/*.tgz`);
});

test("an install from a git URL works", LONG, async () => {
  const dir = await cleanCopy();
  await sh("git init -q && git add -A && git -c user.name=Test -c user.email=test@example.com commit -qm All", dir);
  await expectToWorkFrom(`git+file://${dir}`);
});

// This builds no image. Each stage is a folder, so the base image and the user are not tested.
test("the Dockerfile's commands give a service that starts and passes its health check", LONG, async () => {
  const allowed = [...textOf(".dockerignore").matchAll(/^!(.*)/gm)].map(([, name]) => name);
  const context = await cleanCopy((file) => allowed.includes(file.split("/")[0]));
  const stages: string[] = [];
  const said: Record<string, string> = {};
  for (const [, instruction, rest] of textOf("Dockerfile")
    .replaceAll("\\\n", "")
    .matchAll(/^([A-Z]+) (.*)/gm)) {
    said[instruction] = rest;
    if (instruction === "FROM") stages.unshift(folder());
    // Making the data folder would touch this machine.
    if (instruction === "RUN" && !rest.startsWith("install -d")) await sh(rest, stages[0]);
    if (instruction !== "COPY") continue;
    const paths = rest.split(" ").filter((word) => !word.startsWith("--"));
    const [to, from] = [paths.pop() ?? "", rest.includes("--from") ? stages[1] : context];
    for (const path of paths.map((one) => one.replace("/app/", "")))
      cpSync(join(from, path), join(stages[0], to, to.endsWith("/") ? path : ""), {
        recursive: true,
        verbatimSymlinks: true,
      });
  }
  const slack = await startSlack();
  onTestFinished(() => slack.close());
  const env = { ...slack.httpSettings, NODE_ENV: "production", PLUMBLINE_DATA_DIR: folder(), PORT: await freePort() };
  const [entry, command, check] = [said.ENTRYPOINT, said.CMD, said.HEALTHCHECK].map((line) =>
    JSON.parse(line.slice(line.indexOf("[")))
      .map((word: string) => `'${word}'`)
      .join(" "),
  );
  expect(await sh(`${entry} demo --once`, stages[0], env)).toMatch(DEMO_ANSWER);
  await expect(sh(check, stages[0], env)).rejects.toThrow();
  await keepRunning(`${entry} ${command} --embedded`, /Ready/, stages[0], env);
  await expect(sh(check, stages[0], env)).resolves.toBe("");
});

test("the compose file is valid, and refuses to go without a database password", async () => {
  const config = `${findProgram(["docker-compose"], "docker-compose")} config --services`;
  const withEnv = (env: string) => folder({ "docker-compose.yml": textOf("docker-compose.yml"), ".env": env });
  const services = await sh(config, withEnv(`${textOf(".env.example")}\nPOSTGRES_PASSWORD=secret\n`));
  expect(services.trim().split("\n").sort()).toEqual(["postgres", "receiver", "redis", "sample-data", "worker"]);
  await expect(sh(config, withEnv(textOf(".env.example")))).rejects.toThrow("Set POSTGRES_PASSWORD");
});

test("compose does not take a folder that is named without ./ for a volume", async () => {
  const env = "POSTGRES_PASSWORD=secret\nPLUMBLINE_CONTRACTS_DIR=contracts\nPLUMBLINE_GOLDEN_DIR=golden\n";
  const dir = folder({ "docker-compose.yml": textOf("docker-compose.yml"), ".env": env });
  const { services } = parse(await sh(`${findProgram(["docker-compose"], "docker-compose")} config`, dir));
  expect(services.worker.volumes).toMatchObject(
    ["contracts", "golden"].map((name) => ({
      type: "bind",
      source: expect.stringMatching(`${name}$`),
      read_only: true,
    })),
  );
});

test("compose's first step gives a fresh clone its sample data, and leaves other data alone", LONG, async () => {
  const [, script] = parse(textOf("docker-compose.yml")).services["sample-data"].entrypoint;
  const firstStep = (dir: string) => sh(`node --import tsx ${script.replace(/^dist\/(.*)js$/, "$1ts")} ${dir}`, ROOT);
  const clone = async () => join(await cleanCopy((file) => file.startsWith("contracts/")), "contracts");
  const [fresh, own] = [await clone(), await clone()];
  rmSync(join(own, "sample/recipe.yaml"));
  for (const dir of [fresh, own]) await firstStep(dir);
  expect((await runCli(["check", "--contracts", fresh])).code).toBe(0);
  expect(existsSync(join(own, "sample/data"))).toBe(false);
});
