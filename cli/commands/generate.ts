import { existsSync, mkdirSync } from "node:fs";
import { stringify } from "yaml";
import { type Contract, calendarOf } from "../../src/contract/contract.ts";
import { Outage, sitExam } from "../../src/evals/exam.ts";
import { Facts } from "../../src/evals/facts.ts";
import { daysToFetch, generateCases } from "../../src/evals/generate.ts";
import { goldenFileOf, readGolden } from "../../src/evals/golden.ts";
import { createLog } from "../../src/log.ts";
import { detailOf, Fault, Refusal, SetupError } from "../../src/outcomes.ts";
import type { Engine } from "../../src/pipeline/engine.ts";
import { formatProblems, shortPath } from "../../src/yaml/problem.ts";
import { contractsNamed, withEngine } from "../engine.ts";
import { foldersOf, type Settings } from "../settings.ts";
import { inert, progressBar, writeOut } from "../terminal.ts";

export interface GenerateOptions {
  contracts?: string;
  golden?: string;
  client?: string;
  today?: string;
  count: number;
  seed: string;
}

const CAVEAT =
  "Generated cases test the reading and the SQL, not whether the contract's definitions are the right ones.";

/** Returns the exit code: 1 if the product gets any generated case wrong. */
export function generate(options: GenerateOptions, settings: Settings): Promise<number> {
  const dir = foldersOf(options, settings).goldenDir;
  return withEngine(settings, options, createLog(settings.LOG_LEVEL ?? "silent"), async (engine) => {
    const contracts = contractsNamed(options.client, engine).filter(
      ({ client }) => !existsSync(goldenFileOf(dir, client)),
    );
    if (contracts.length === 0)
      throw new SetupError(
        `${shortPath(dir)} already has those golden sets, and none is ever overwritten. Use --golden for another folder.`,
      );
    mkdirSync(dir, { recursive: true });
    let wrong = 0;
    for (const contract of contracts) {
      wrong += await generateFor(contract, dir, options, engine).catch((error: unknown) => {
        throw error instanceof Fault || error instanceof Refusal || error instanceof Outage
          ? new SetupError(`${contract.client}: ${detailOf(error)}`)
          : error;
      });
    }
    console.log(CAVEAT);
    return wrong > 0 ? 1 : 0;
  });
}

async function generateFor(
  contract: Contract,
  dir: string,
  { count, seed }: GenerateOptions,
  engine: Engine,
): Promise<number> {
  const { client } = contract;
  const calendar = calendarOf(contract, engine.now(), engine.today);
  const setting = {
    contract,
    calendar,
    catalogue: (await engine.catalogues.current(contract, calendar.today)).catalogue,
  };
  const { cases, discarded } = generateCases(
    await Facts.fetch(contract, daysToFetch(setting), engine),
    setting,
    count,
    seed,
  );
  if (!cases.some((one) => one.reference)) throw new SetupError(`${client} has too little data to write cases from.`);
  writeOut(goldenFileOf(dir, client), `# ${CAVEAT}\n${stringify({ today: calendar.today, cases }, { lineWidth: 0 })}`);
  const { set, problems } = readGolden(dir, client);
  if (!set) throw new SetupError(formatProblems(problems));

  const results = await sitExam(set, contract, engine, { onResult: progressBar(client, cases.length) });
  const findings = results.filter(({ verdict }) => verdict !== "right");
  console.log(
    `Wrote ${cases.length} cases to ${shortPath(goldenFileOf(dir, client))}, and discarded ${discarded} whose value was zero or shared with a neighbour. Findings: ${findings.length}.`,
  );
  for (const { id, verdict, why } of findings)
    console.log(inert(`  ${verdict}: "${cases.find((one) => one.id === id)?.ask}": ${why}`));
  return findings.filter(({ verdict }) => verdict !== "asked back").length;
}
