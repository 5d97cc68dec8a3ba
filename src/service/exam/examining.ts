import type { Engine } from "../../engine/ask/engine.ts";
import type { Messenger } from "../chat/messenger.ts";
import type { Handler } from "../store/queue/backend.ts";
import type { Exams } from "./db/exams.ts";
import { Blocked, Outage } from "./exam.ts";
import type { Candidate, Gate } from "./gate/gate.ts";
import { readGolden } from "./golden.ts";
import { type Run, runExam } from "./run.ts";

/** Someone has to act first, so there is no hurry to try again. */
const BLOCKED_SLOWDOWN = 10;

export interface ExaminingDeps {
  engine: Engine;
  exams: Exams;
  gate: Gate;
  messenger: Messenger;
}

/** Examines a contract that has not passed, and tells its account leads if it fails. The gate queues it again until both are done. */
export function examining(
  { engine, exams, gate, messenger }: ExaminingDeps,
  retryMs: number,
  stop: AbortSignal,
): Handler {
  const examine = async ({ client, draft, goldenDir, goldenVersion }: Candidate): Promise<Run> => {
    if (!draft.valid)
      return {
        client,
        contract_version: draft.version,
        golden_version: goldenVersion,
        model: null,
        passed: false,
        failures: [draft.problems ?? ""],
        cases: [],
      };
    const earlierIds = (await exams.previous(client, null))?.cases.map(({ id }) => id);
    return runExam(readGolden(goldenDir, client, earlierIds), draft.valid.contract, engine, { stop });
  };

  const tellLeads = async (runId: string, { client, failures, cases }: Run, isValid: boolean): Promise<void> => {
    const contract = engine.contracts.get(client);
    const access = isValid
      ? "Changes to access are in force. If the edit hides anything, that is hidden already, or external channels get no answers until a version passes."
      : "The file is not valid, so access has not changed: anyone that the edit removes, and anything that it hides, is as before.";
    const effect =
      contract?.standing === "passed"
        ? `The last version that passed is still in use. ${access}`
        : "I am not answering about this client until one does.";
    const examples = cases.filter(({ verdict }) => verdict === "wrong" || verdict === "error").slice(0, 3);
    const notes = [...failures, ...examples.map(({ id, why }) => `${id}: ${why}`)];
    engine.log.error({ client, failures }, "A contract did not pass");
    const text = `The contract for ${contract?.name ?? client} did not pass its checks. ${effect}`;
    if (await messenger.tell(`exam ${runId}`, contract?.access.account_leads ?? [], { client, text, notes })) return;
    if (
      !(await messenger.tellOperator(`exam ${runId}`, text, [
        "No account lead can be reached. For the reasons: plumbline eval",
      ]))
    )
      engine.log.error({ client }, "Could not reach an account lead or the operator");
  };

  const tellOfBlock = async (id: string, client: string, why: string): Promise<void> => {
    const contract = engine.contracts.get(client);
    const text = `The contract for ${contract?.name ?? client} cannot be checked, because the data warehouse is refusing queries. I will keep trying.`;
    const key = `blocked ${id}`;
    const isTold =
      (await messenger.tell(key, contract?.access.account_leads ?? [], { client, text, notes: [why] })) ||
      (await messenger.tellOperator(key, text, ["For the cause, run: plumbline doctor"]));
    if (!isTold) engine.log.error({ client }, "Could not reach an account lead or the operator");
  };

  return async (id) => {
    const candidate = gate.candidates.get(id);
    if (!candidate) return undefined;
    const { client, draft, goldenVersion } = candidate;
    try {
      if (!(await exams.find(client, draft.version, goldenVersion))) await exams.record(await examine(candidate));
      const sat = await exams.find(client, draft.version, goldenVersion);
      if (!sat || sat.run.passed || sat.leads_told) return undefined;
      await tellLeads(sat.id, sat.run, draft.valid !== undefined);
      return void (await exams.markLeadsTold(sat.id));
    } catch (err) {
      engine.log.warn(
        { err, client },
        err instanceof Outage
          ? "The exam could not be sat, and will be retried"
          : "The exam job failed, and will be retried",
      );
      if (!(err instanceof Blocked)) return retryMs;
      await tellOfBlock(id, client, err.message);
      return retryMs * BLOCKED_SLOWDOWN;
    }
  };
}
