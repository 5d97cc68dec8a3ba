import { mkdirSync, writeFileSync } from "node:fs";
import { stringify } from "yaml";
import type { Engine } from "../../engine/ask/engine.ts";
import { type Contract, calendarOf } from "../../engine/contract/contract.ts";
import { SetupError } from "../../lib/outcomes.ts";
import { formatProblems } from "../../lib/yaml/problem.ts";
import { examEngine } from "./exam.ts";
import { Facts } from "./facts.ts";
import { daysToFetch, generateCases } from "./generate.ts";
import { type GoldenSet, goldenFileOf, readGolden } from "./golden.ts";
import { savedQuestionCases } from "./saved-questions.ts";

export const CAVEAT =
  "Generated cases test the reading and the SQL, not whether the contract's definitions are the right ones.";

/** Writes a client's first golden set from facts in its warehouse. It never overwrites one. */
export async function writeGolden(
  contract: Contract,
  dir: string,
  { count, seed }: { count: number; seed: string },
  engine: Engine,
): Promise<{ set: GoldenSet; discarded: number }> {
  const { client } = contract;
  const calendar = calendarOf(contract, engine.now(), engine.today);
  const context = {
    contract,
    calendar,
    catalogue: (await engine.catalogues.current(contract, calendar.today)).catalogue,
  };
  const { cases, discarded } = generateCases(
    await Facts.fetch(contract, daysToFetch(context), engine),
    context,
    count,
    seed,
  );
  if (!cases.some((one) => one.reference)) throw new SetupError(`${client} has too little data to write cases from.`);
  cases.push(...(await savedQuestionCases(contract, examEngine(engine, calendar.today))));
  mkdirSync(dir, { recursive: true });
  writeFileSync(
    goldenFileOf(dir, client),
    `# ${CAVEAT}\n${stringify({ today: calendar.today, cases }, { lineWidth: 0 })}`,
    { flag: "wx" },
  );
  const { set, problems } = readGolden(dir, client);
  if (!set) throw new SetupError(formatProblems(problems));
  return { set, discarded };
}
