import { type ServiceOptions, startService } from "../../cli/service.ts";
import { readSettings } from "../../cli/settings.ts";

import { AGENCY, GOLDEN, quietLog, TODAY } from "./agency.ts";
import { scratch } from "./scratch.ts";

/** The whole service in this process, on a free port. */
export function serviceWith(env: Record<string, string>, options: Partial<ServiceOptions> & { dir?: string } = {}) {
  const settings = readSettings({
    PORT: "0",
    PLUMBLINE_CANARY_MINUTES: "0",
    PLUMBLINE_QUESTIONS_PER_MINUTE: "1000",
    PLUMBLINE_DATA_DIR: scratch(),
    ...env,
  });
  return startService({
    settings,
    folders: { contractsDir: options.dir ?? AGENCY, goldenDir: GOLDEN },
    ungated: true,
    role: "all",
    log: quietLog,
    today: TODAY,
    ...options,
  });
}
