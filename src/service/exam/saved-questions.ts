import { partsOf } from "../../engine/answer/parts.ts";
import type { Engine } from "../../engine/ask/engine.ts";
import { type Contract, calendarOf } from "../../engine/contract/contract.ts";
import { unreadIn } from "../../engine/read/rules/saved-questions.ts";
import { Catalogue } from "../../engine/warehouse/catalogue/catalogue.ts";
import { askInTurn } from "./exam.ts";
import type { WrittenCase } from "./golden.ts";

/** The saved questions that are not read for sure. The names in the data cost money, so they are fetched only if needed. */
export async function unreadQuestions(contract: Contract, engine: Engine): Promise<ReturnType<typeof unreadIn>> {
  const calendar = calendarOf(contract, engine.now(), engine.today);
  if (unreadIn({ contract, calendar, catalogue: new Catalogue({ sources: [], values: [] }) }).length === 0) return [];
  const { catalogue } = await engine.catalogues.current(contract, calendar.today);
  return unreadIn({ contract, calendar, catalogue });
}

/** A case for each saved question that is answered in full today, so that an edit which breaks one fails its exam. */
export async function savedQuestionCases(contract: Contract, engine: Engine): Promise<WrittenCase[]> {
  const cases: WrittenCase[] = [];
  for (const { name, label } of contract.questions) {
    for await (const { answer } of askInTurn([label], contract, engine)) {
      if (partsOf(answer).some(({ status }) => status !== "answered")) continue;
      const parts = partsOf(answer).map(() => ({ status: "answered" as const }));
      cases.push({ id: `saved-${name}`, kind: "edge", ask: label, ...(parts.length > 1 ? { parts } : parts[0]) });
    }
  }
  return cases;
}
