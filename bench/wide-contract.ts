import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { encode } from "gpt-tokenizer";
import { withEngine } from "../cli/engine.ts";
import { readSettings } from "../cli/settings.ts";
import { promptedBy } from "../src/engine/ask/model-route.ts";
import { calendarOf } from "../src/engine/contract/contract.ts";
import { openingTurns } from "../src/engine/read/model/prompt.ts";
import { toolSpecsFor } from "../src/engine/read/model/tools.ts";
import { readByRules } from "../src/engine/read/rules/read.ts";
import { NEW_THREAD } from "../src/engine/read/thread.ts";
import { Budget } from "../src/engine/warehouse/budget/budget.ts";
import { present } from "../src/lib/collections.ts";
import { createLog } from "../src/lib/log.ts";
import { wideContractFiles } from "../test/support/wide-contract.ts";

/** How long the rules take, and how large the prompt is, with 500 metrics and 20,000 campaign names. */

const TODAY = "2026-11-18";
const ROUNDS = 50;
const QUESTIONS = [
  "trial waits in October",
  "top 5 campaigns by webinar views in October",
  "quote starts for UK | Leeds | Prospecting | Wave 10001 in October",
  "demo opens for wave 77 by week in October",
  "brochre saves for the Bristol campaigns in October",
  "voucher claims for prospecting in October",
  "hi, could you tell me how the questionnaire things went for London last month? thanks",
];

export async function wideContract(): Promise<void> {
  const dir = mkdtempSync(join(tmpdir(), "plumbline-bench-"));
  for (const [name, text] of Object.entries(wideContractFiles())) writeFileSync(join(dir, name), text);

  await withEngine(
    readSettings({}),
    { contracts: dir },
    createLog("warn"),
    async ({ contracts, catalogues, ledger }) => {
      const contract = present(contracts.get("wide"), "contract");
      const context = {
        contract,
        calendar: calendarOf(contract, new Date(), TODAY),
        ...(await catalogues.current(contract, TODAY)),
      };
      const time = (question: string): number => {
        const started = performance.now();
        readByRules(question, NEW_THREAD, context);
        return performance.now() - started;
      };
      console.log(
        `First question, which indexes the names: ${time("help").toFixed(0)} ms\n\nmedian ms   p95 ms   tokens`,
      );
      const budget = new Budget(ledger, { client: "wide", question: null, day: TODAY, usd: 0, dailyUsd: 0 }, 60);
      for (const question of QUESTIONS) {
        const times = Array.from({ length: ROUNDS }, () => time(question)).sort((a, b) => a - b);
        const tokens = encode(
          JSON.stringify([
            toolSpecsFor(contract),
            await openingTurns(promptedBy(question, NEW_THREAD, context), {}, budget),
          ]),
        ).length;
        const figures = [times[ROUNDS / 2]?.toFixed(1), times[Math.floor(ROUNDS * 0.95)]?.toFixed(1), tokens];
        console.log(`${figures.map((figure) => String(figure).padStart(9)).join("")}   ${question}`);
      }
    },
  ).finally(() => rmSync(dir, { recursive: true }));
}
