import { existsSync, readFileSync } from "node:fs";
import { vi } from "vitest";
import { type InitOptions, init } from "../../cli/commands/init.ts";
import { readSettings } from "../../cli/settings.ts";
import { converse, engineOn } from "./agency.ts";
import { withoutCaps } from "./free-ledger.ts";
import { scratch } from "./scratch.ts";

/** Runs `init` on these files, or with no files on what the options name, and gives ways to look at the result. */
export async function drafted(files: Record<string, string | Uint8Array>, options: InitOptions = {}, env = {}) {
  const [data, root] = [scratch(files), scratch()];
  const contracts = `${root}/contracts`;
  const settings = readSettings({ PLUMBLINE_DATA_DIR: `${root}/state`, ...env });
  const printed = vi.spyOn(console, "log").mockImplementation(() => undefined);
  try {
    await init("solo", { from: options.bigquery ? undefined : [data], contracts, ...options }, settings);
    const engine = withoutCaps(engineOn(options.contracts ?? contracts, { settings }));
    const ask = (...messages: string[]) => converse(engine, "solo", ...messages);
    return {
      data,
      contracts,
      ask,
      /** The rows of an answer. Where there are none, its text, which makes a failure readable. */
      rows: async (question: string) =>
        ask(question).then(({ status, rows, text, detail }) => (status === "answered" ? rows : (detail ?? text))),
      text: readFileSync(`${options.contracts ?? contracts}/solo.yaml`, "utf8"),
      said: printed.mock.calls.join("\n"),
      hasGolden: existsSync(`${root}/golden/solo.yaml`),
    };
  } finally {
    printed.mockRestore();
  }
}
