import { spawn } from "node:child_process";
import { once } from "node:events";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { format } from "node:util";
import { onTestFinished, vi } from "vitest";
import { runProgram } from "../../cli/program.ts";
import { scratch } from "./scratch.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

interface Options {
  env?: Record<string, string>;
  input?: string;
  cwd?: string;
  /** Has `runCli` pass for a person at a terminal. */
  isTerminal?: boolean;
}

/** Starts the command as a process of its own, which costs seconds. For the full suite, and for signals and logs. */
export function startCli(args: string[], { env, input = "", cwd = scratch() }: Options = {}) {
  const child = spawn(process.execPath, ["--import", import.meta.resolve("tsx"), `${ROOT}cli/main.ts`, ...args], {
    cwd,
    env: {
      PATH: process.env.PATH,
      TMPDIR: process.env.TMPDIR,
      METADATA_SERVER_DETECTION: "none",
      TSX_TSCONFIG_PATH: `${ROOT}tsconfig.json`,
      ...env,
    },
  });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  child.stdin.end(input);
  const exited = once(child, "close").then(([code]) => ({ code, ...output }));
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await exited;
  });
  return { child, output, exited };
}

let previous: Promise<unknown> = Promise.resolve();

/**
 * Runs the command in this process, in a folder of its own and with no settings but these.
 * Calls take turns, because each borrows the process's folder, environment and streams.
 */
export function runCli(args: string[], options: Options = {}) {
  const result = previous.then(() => runHere(args, options));
  previous = Promise.allSettled([result]);
  return result;
}

async function runHere(args: string[], { env, input = "", cwd = scratch(), isTerminal = false }: Options) {
  const output = { stdout: "", stderr: "" };
  const into = (stream: keyof typeof output, text: unknown) => {
    output[stream] += text;
    return true;
  };
  const spies = [
    vi.spyOn(console, "log").mockImplementation((...parts) => into("stdout", `${format(...parts)}\n`)),
    vi.spyOn(console, "error").mockImplementation((...parts) => into("stderr", `${format(...parts)}\n`)),
    vi.spyOn(process.stdout, "write").mockImplementation((text) => into("stdout", text)),
    vi.spyOn(process.stderr, "write").mockImplementation((text) => into("stderr", text)),
    vi
      .spyOn(process, "stdin", "get")
      .mockReturnValue(Object.assign(Readable.from([input]), { isTTY: isTerminal }) as typeof process.stdin),
  ];
  const before = { cwd: process.cwd(), env: process.env, isTTY: process.stdout.isTTY };
  process.stdout.isTTY = isTerminal;
  const { PATH, TMPDIR, TEST_LOG = "silent" } = process.env;
  process.env = { PATH, TMPDIR, METADATA_SERVER_DETECTION: "none", LOG_LEVEL: TEST_LOG, ...env };
  process.chdir(cwd);
  try {
    await runProgram(args);
    return { code: Number(process.exitCode ?? 0), ...output };
  } finally {
    process.exitCode = undefined;
    process.env = before.env;
    process.stdout.isTTY = before.isTTY;
    process.chdir(before.cwd);
    for (const spy of spies) spy.mockRestore();
  }
}
