import { plainTable } from "../../src/engine/answer/table.ts";
import { createLog } from "../../src/lib/log.ts";
import { SetupError } from "../../src/lib/outcomes.ts";
import { Usage } from "../../src/service/operate/db/usage.ts";
import { withDb } from "../engine.ts";
import type { Settings } from "../settings.ts";

export function usage(options: { from?: string; to?: string; json?: boolean }, settings: Settings): Promise<number> {
  const today = new Date().toISOString().slice(0, 10);
  const { from = `${(options.to ?? today).slice(0, 8)}01`, to, json } = options;
  if (to && to < from) throw new SetupError("--to is before --from.");
  return withDb(settings, createLog(settings.LOG_LEVEL ?? "silent"), async (db) => {
    const costs = await new Usage(db).costs(from, to ?? "9999-12-30");
    const keys = ["questions_usd", "background_usd", "exams_usd", "total_usd"] as const;
    const sum = (key: (typeof keys)[number] | "questions"): number => costs.reduce((all, cost) => all + cost[key], 0);
    const table = plainTable({
      headings: ["Client", "Questions", "Answering", "Catalogue", "Exams", "Total"],
      numeric: [false, true, true, true, true, true],
      rows: costs.map((cost) => [cost.client, String(cost.questions), ...keys.map((key) => cost[key].toFixed(4))]),
      total: ["All", String(sum("questions")), ...keys.map((key) => sum(key).toFixed(4))],
    });
    console.log(json ? JSON.stringify(costs) : `From ${from} to ${to ?? "now"}, in US dollars.\n\n${table}`);
    return 0;
  });
}
