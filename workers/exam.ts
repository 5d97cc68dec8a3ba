import { type Answer, answerOf } from "../src/answer/answer.ts";
import { type Chats, Undeliverable } from "../src/chat/chat.ts";
import { Outage } from "../src/evals/exam.ts";
import { readGolden } from "../src/evals/golden.ts";
import { type Run, runExam } from "../src/evals/run.ts";
import type { Candidate, Gate } from "../src/gate/gate.ts";
import type { Engine } from "../src/pipeline/engine.ts";
import type { Handler } from "../src/queue/backend.ts";
import type { Exams } from "../src/store/exams.ts";

interface Dependencies {
  gate: Gate;
  exams: Exams;
  engine: Engine;
  chats: Chats;
  retryMs: number;
  stop: AbortSignal;
}

/** Examines a contract that has not passed, and tells its account leads if it fails. The gate queues it again until both are done. */
export function examHandler({ gate, exams, engine, chats, retryMs, stop }: Dependencies): Handler {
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

  const tellLeads = async ({ client, failures, cases }: Run): Promise<void> => {
    const contract = engine.contracts.get(client);
    const effect =
      contract?.standing === "passed"
        ? "The last version that passed is still in use."
        : "I am not answering about this client until one does.";
    const examples = cases.filter(({ verdict }) => verdict === "wrong" || verdict === "error").slice(0, 3);
    const notes = [...failures, ...examples.map(({ id, why }) => `${id}: ${why}`)];
    engine.log.error({ client, failures }, "A contract did not pass");
    const answer = answerOf(
      {
        status: "error",
        text: `The contract for ${contract?.name ?? client} did not pass its checks. ${effect}`,
        notes,
      },
      client,
    );
    for (const email of contract?.access.account_leads ?? []) {
      if (!(await sendDirect(email, answer))) engine.log.error({ client, email }, "Could not reach this account lead");
    }
  };

  const sendDirect = async (email: string, answer: Answer): Promise<boolean> => {
    for (const chat of Object.values(chats)) {
      try {
        const to = await chat.directAddress?.(email);
        const audience = to && (await chat.audienceOf(to));
        if (!to || audience?.kind !== "private" || audience.emails.includes(null)) continue;
        await chat.showAnswer({ to, messageId: await chat.postPlaceholder(to), questionId: "", answer });
        return true;
      } catch (error) {
        if (!(error instanceof Undeliverable)) throw error;
      }
    }
    return false;
  };

  return async (id) => {
    const candidate = gate.candidates.get(id);
    if (!candidate) return undefined;
    const { client, draft, goldenVersion } = candidate;
    try {
      if (!(await exams.find(client, draft.version, goldenVersion))) await exams.record(await examine(candidate));
      const sat = await exams.find(client, draft.version, goldenVersion);
      if (!sat || sat.run.passed || sat.leads_told) return undefined;
      await tellLeads(sat.run);
      return void (await exams.markLeadsTold(sat.id));
    } catch (err) {
      engine.log.warn(
        { err, client },
        err instanceof Outage
          ? "The exam could not be sat, and will be retried"
          : "The exam job failed, and will be retried",
      );
      return retryMs;
    }
  };
}
