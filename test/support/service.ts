import { type ServiceOptions, startService } from "../../cli/service.ts";
import { readSettings } from "../../cli/settings.ts";
import { loadContracts } from "../../src/contract/load.ts";
import { AGENCY, quietLog, TODAY } from "./agency.ts";
import { scratch } from "./scratch.ts";

/** The whole service in this process, on a free port. */
export function serviceWith(env: Record<string, string>, options: Partial<ServiceOptions> & { dir?: string } = {}) {
  const settings = readSettings({
    PORT: "0",
    PLUMBLINE_QUESTIONS_PER_MINUTE: "1000",
    PLUMBLINE_DATA_DIR: scratch(),
    ...env,
  });
  return startService({
    settings,
    contracts: loadContracts(options.dir ?? AGENCY),
    role: "all",
    log: quietLog,
    today: TODAY,
    ...options,
  });
}
