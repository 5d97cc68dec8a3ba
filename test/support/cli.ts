import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { scratch } from "./scratch.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

interface Options {
  env?: Record<string, string>;
  input?: string;
  cwd?: string;
}

/** Runs the real command in a folder of its own, so that it sees no settings but these. */
export function startCli(args: string[], { env, input = "", cwd = scratch() }: Options = {}) {
  const child = spawn(process.execPath, ["--import", import.meta.resolve("tsx"), `${ROOT}cli/main.ts`, ...args], {
    cwd,
    env: {
      PATH: process.env.PATH,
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

export const runCli = (args: string[], options?: Options) => startCli(args, options).exited;
