import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createEngine } from "../../cli/engine.ts";
import { readSettings } from "../../cli/settings.ts";
import { ask, type Exchange } from "../../src/engine/ask/ask.ts";
import type { Engine } from "../../src/engine/ask/engine.ts";
import { loadContracts } from "../../src/engine/contract/load.ts";
import { type Analysis, figures, requestOf } from "../../src/engine/plan/request.ts";
import { createLog } from "../../src/lib/log.ts";
import { scratch } from "./scratch.ts";

export const AGENCY = fileURLToPath(new URL("../fixtures/agency", import.meta.url));
export const GOLDEN = join(AGENCY, "../golden");
export const TODAY = "2026-11-18";
export const quietLog = createLog(process.env.TEST_LOG ?? "silent");

/** A copy of the fixture agency, with text replaced in the named files. */
export function agencyWith(edits: Record<string, [from: string, to: string][]> = {}) {
  const dir = scratch();
  cpSync(AGENCY, dir, { recursive: true });
  for (const [name, replacements] of Object.entries(edits)) {
    for (const [from, to] of replacements) editFile(join(dir, name), from, to);
  }
  return dir;
}

export function editFile(file: string, from: string, to: string) {
  const text = readFileSync(file, "utf8");
  if (!text.includes(from)) throw new Error(`${file} does not hold ${from}`);
  writeFileSync(
    file,
    text.replace(from, () => to),
  );
}

export const ON_BIGQUERY: [string, string] = [
  "{ type: files, dir: data }",
  "{ type: bigquery, project: test-project, dataset: marketing, location: EU }",
];

export function engineOn(dir = AGENCY, overrides: Partial<Parameters<typeof createEngine>[0]> = {}) {
  const db = () => Promise.reject(new Error("This test has no database"));
  return createEngine({
    settings: readSettings({}),
    contracts: loadContracts(dir),
    db,
    log: quietLog,
    today: TODAY,
    ...overrides,
  });
}

/** For an engine with no database that answers staff, whose answers are marked with verdicts and events. */
export const NOTHING_RECORDED = { verdicts: { latestOn: async () => undefined }, events: { during: async () => [] } };

let asked = 0;

/** The answer to the last of these messages, asked in one thread. */
export async function converse(engine: Engine, client: string, ...messages: string[]) {
  const contract = engine.contracts.get(client);
  if (!contract || messages.length === 0) throw new Error("Nothing to ask");
  let last: Exchange | undefined;
  const outcomes = [];
  for (const input of messages) {
    last = await ask(
      { id: `test-${++asked}`, principal: { kind: "operator", contract }, input, conversation: { last } },
      engine,
    );
    outcomes.push({ ...last.answer, detail: last.detail });
  }
  return outcomes[outcomes.length - 1];
}

/** The answer to an Analysis, which is not read from words. */
export async function answerTo(engine: Engine, client: string, analysis: Partial<Analysis>) {
  const contract = engine.contracts.get(client);
  if (!contract) throw new Error(`There is no client ${client}`);
  const input = requestOf(figures(analysis));
  const { answer, detail } = await ask({ principal: { kind: "operator", contract }, input }, engine);
  return { ...answer, detail };
}

/** Rows as lists of their cells, rounded so that they can be written down. */
export function cellsOf(rows: Record<string, unknown>[]) {
  return rows.map((row) =>
    Object.values(row).map((cell) => (typeof cell === "number" ? Number(cell.toFixed(4)) + 0 : cell)),
  );
}
