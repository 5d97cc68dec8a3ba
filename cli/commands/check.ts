import { inspectContracts, type LoadedContract } from "../../src/engine/contract/load.ts";
import { checkAgainstData } from "../../src/engine/warehouse/check-data.ts";
import { createLog } from "../../src/lib/log.ts";
import { counted } from "../../src/lib/text/english.ts";
import { type FilePosition, formatProblems, type Problem } from "../../src/lib/yaml/problem.ts";
import { refreshSampleData } from "../../src/onboard/sample/agency.ts";
import { unreadQuestions } from "../../src/service/exam/saved-questions.ts";
import { openWarehouses, withEngineOn } from "../engine.ts";
import type { Settings } from "../settings.ts";

/** Returns the exit code. */
export async function check(options: { contracts?: string; offline?: boolean }, settings: Settings): Promise<number> {
  const { loaded, problems } = inspectContracts(options.contracts ?? settings.PLUMBLINE_CONTRACTS_DIR);
  const warehouses = openWarehouses(settings);
  refreshSampleData(
    loaded.map(({ contract }) => contract),
    new Date(),
  );
  for (const one of options.offline ? [] : loaded) {
    const warehouse = await warehouses.for(one.contract);
    problems.push(...(await checkAgainstData(one, warehouse)));
    for (const remark of (await warehouse.remarks?.()) ?? [])
      console.log(`${remark.isDoubt ? "warning" : "note"}: ${remark.text}`);
  }
  if (!options.offline && problems.length === 0) problems.push(...(await checkSavedQuestions(loaded, settings)));

  if (problems.length > 0) {
    const report = formatProblems(problems);
    console.log(`${report}\n\n${counted(report.split(/^(?=\S)/m).length, "problem")}.`);
    return 1;
  }
  for (const { contract } of loaded)
    console.log(
      `${contract.client}: ${counted(contract.sources.length, "source")}, ${counted(contract.metrics.size, "metric")}`,
    );
  console.log(options.offline ? "No problems in the files. Tables and columns were not checked." : "No problems.");
  return 0;
}

/** An inherited question that only some clients cannot answer is a warning, since it was written for the others. */
function checkSavedQuestions(loaded: LoadedContract[], settings: Settings): Promise<Problem[]> {
  const saving = loaded.filter(({ contract }) => contract.questions.length > 0);
  const contracts = new Map(saving.map(({ contract }) => [contract.client, contract]));
  if (saving.length === 0) return Promise.resolve([]);
  return withEngineOn(contracts, settings, createLog(settings.LOG_LEVEL ?? "silent"), async (engine) => {
    const placeOf = ({ locate }: LoadedContract, name: string): FilePosition => locate(["questions", name, "ask"]);
    const unread: (Problem & { name: string })[] = [];
    for (const one of saving)
      for (const {
        question: { name },
        why,
      } of await unreadQuestions(one.contract, engine))
        unread.push({ ...placeOf(one, name), name, message: why, fix: "Reword it until `plumbline ask` answers it." });
    return unread.filter(({ name, file, message }) => {
      const sharing = saving.filter(
        (one) => one.contract.questions.some((saved) => saved.name === name) && placeOf(one, name).file === file,
      );
      const isReadByNone =
        sharing.length === unread.filter((other) => other.name === name && other.file === file).length;
      if (!isReadByNone) console.log(`warning: ${message}`);
      return isReadByNone;
    });
  });
}
