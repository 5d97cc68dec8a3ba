import type { Engine } from "../../engine/ask/engine.ts";
import type { Contract } from "../../engine/contract/contract.ts";
import { detailOf, Fault, Refusal } from "../../lib/outcomes.ts";
import { formatProblems } from "../../lib/yaml/problem.ts";
import { type CaseResult, type ExamOptions, examEngine, Outage, shortfalls, sitExam } from "./exam.ts";
import type { ReadGolden } from "./golden.ts";
import { unreadQuestions } from "./saved-questions.ts";

/** One run of one client's exam, as it is kept and as `eval --json` prints it. */
export interface Run {
  client: string;
  contract_version: string;
  golden_version: string;
  /** The model that sat it, in a live run. */
  model: string | null;
  passed: boolean;
  /** Why it did not pass. */
  failures: string[];
  cases: CaseResult[];
}

export async function runExam(
  golden: ReadGolden,
  contract: Contract,
  engine: Engine,
  options: ExamOptions = {},
): Promise<Run> {
  const cases = golden.set ? await sitExam(golden.set, contract, engine, options) : [];
  const model = (options.live && engine.model?.name) || null;
  const failures = golden.set ? shortfalls(cases, options.live) : [formatProblems(golden.problems)];
  if (golden.set && failures.length === 0)
    failures.push(...(await ownUnread(contract, examEngine(engine, golden.set.today))));
  if (model && golden.set && cases.every(({ route }) => route === "rules")) {
    failures.push(
      "The rules read every case, so the model was not examined. Add looser wording, or use --bypass-rules",
    );
  }
  return {
    client: contract.client,
    contract_version: contract.version,
    golden_version: golden.hash,
    model,
    passed: failures.length === 0,
    failures,
    cases,
  };
}

/** An inherited question that this client cannot answer is no fault of its contract. */
async function ownUnread(contract: Contract, engine: Engine): Promise<string[]> {
  const questions = contract.questions.filter(({ isOwn }) => isOwn);
  try {
    return (await unreadQuestions({ ...contract, questions }, engine)).map(({ why }) => why);
  } catch (error) {
    // The cases have just read the same names, so this says nothing of the contract.
    throw error instanceof Fault || error instanceof Refusal ? new Outage(detailOf(error)) : error;
  }
}
