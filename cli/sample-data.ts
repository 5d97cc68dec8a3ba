import { statSync } from "node:fs";
import { z } from "zod";
import { inspectContracts } from "../src/engine/contract/load.ts";
import { sampleDataIn, writeSampleData } from "../src/onboard/sample/agency.ts";

// docker-compose.yml runs this before the service, which mounts the contracts read-only and so cannot write their sample data.

const [contractsDir] = z.tuple([z.string()]).parse(process.argv.slice(2));
const contracts = inspectContracts(contractsDir).loaded.map(({ contract }) => contract);
const dataDir = sampleDataIn(contractsDir, contracts);
if (dataDir) {
  // Files that root wrote in a mounted folder could not be replaced by its owner.
  if (process.getuid?.() === 0) {
    const { uid, gid } = statSync(contractsDir);
    process.setgid?.(gid);
    process.setuid?.(uid);
  }
  writeSampleData(dataDir, new Date());
  console.log("These contracts read the sample agency's invented data, which is now up to date.");
}
