import type { JobsOptions } from "bullmq";
import { present } from "../collections.ts";
import type { JobQueue, QueueBackend } from "./backend.ts";

export const ANSWERS = "answers";
export const DELIVERIES = "deliveries";
export const EXAMS = "exams";
const TRIAGE = "triage";

/**
 * A job's id stops a second copy while the first is still queued. Finished jobs are removed,
 * so that the sweeper can add one again for anything that Postgres says is unfinished.
 */
const OPTIONS: JobsOptions = {
  attempts: 5,
  backoff: { type: "exponential", delay: 500 },
  removeOnComplete: true,
  removeOnFail: true,
};

/** Computing and delivering are separate jobs, so a failed post never pays for its query twice. */
export class Queues {
  private readonly open = new Map<string, JobQueue>();

  constructor(backend: QueueBackend) {
    for (const name of [ANSWERS, DELIVERIES, EXAMS, TRIAGE]) this.open.set(name, backend.queue(name));
  }

  answer(id: string): Promise<void> {
    return this.add(ANSWERS, id, id);
  }

  deliver(id: string, stage: "placeholder" | "notice" | "answer"): Promise<void> {
    return this.add(DELIVERIES, id, `${id}-${stage}`);
  }

  examine(id: string): Promise<void> {
    return this.add(EXAMS, id, id.replaceAll(":", "-"));
  }

  /** Says that an answer's votes have changed. One waiting job stands for all its changes, since the votes are in Postgres. */
  triage(id: string): Promise<void> {
    return this.add(TRIAGE, id, id);
  }

  async close(): Promise<void> {
    await Promise.all([...this.open.values()].map((queue) => queue.close()));
  }

  private async add(name: string, id: string, jobId: string): Promise<void> {
    await present(this.open.get(name), "queue").add(name, { id }, { ...OPTIONS, jobId });
  }
}
