import { inspectContracts } from "../../src/engine/contract/load.ts";
import { checkAgainstData } from "../../src/engine/warehouse/check-data.ts";
import { counted } from "../../src/lib/text/english.ts";
import { formatProblems } from "../../src/lib/yaml/problem.ts";
import { refreshSampleData } from "../../src/onboard/sample/agency.ts";
import { openWarehouses } from "../engine.ts";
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
