import { existsSync } from "node:fs";
import type { Engine } from "../../src/engine/ask/engine.ts";
import type { Contract } from "../../src/engine/contract/contract.ts";
import { createLog } from "../../src/lib/log.ts";
import { detailOf, Fault, Refusal, SetupError } from "../../src/lib/outcomes.ts";
import { shortPath } from "../../src/lib/yaml/problem.ts";
import { Outage, sitExam } from "../../src/service/exam/exam.ts";
import { goldenFileOf } from "../../src/service/exam/golden.ts";
import { isPlainlyRight } from "../../src/service/exam/grade.ts";
import { CAVEAT, writeGolden } from "../../src/service/exam/write-golden.ts";
import { contractsNamed, withEngine } from "../engine.ts";
import { foldersOf, type Settings } from "../settings.ts";
import { inert, progressBar } from "../terminal.ts";

export interface GenerateOptions {
  contracts?: string;
  golden?: string;
  client?: string;
  today?: string;
  count: number;
  seed: string;
}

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

async function generateFor(contract: Contract, dir: string, options: GenerateOptions, engine: Engine): Promise<number> {
  const { client } = contract;
  const { set, discarded } = await writeGolden(contract, dir, options, engine);
  const { cases } = set;
  const results = await sitExam(set, contract, engine, { onResult: progressBar(client, cases.length) });
  const findings = results.filter((result) => !isPlainlyRight(result));
  console.log(
    `Wrote ${cases.length} cases to ${shortPath(goldenFileOf(dir, client))}, and discarded ${discarded} whose value was zero or shared with a neighbour. Findings: ${findings.length}.`,
  );
  for (const { id, verdict, caveat, why } of findings)
    console.log(inert(`  ${caveat ?? verdict}: "${cases.find((one) => one.id === id)?.ask}": ${why}`));
  return findings.filter(({ verdict }) => verdict === "wrong" || verdict === "error").length;
}
