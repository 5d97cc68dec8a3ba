import type { JobsOptions } from "bullmq";
import type { JobQueue, QueueBackend } from "./backend.ts";

export const ANSWERS = "answers";
export const DELIVERIES = "deliveries";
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
  private readonly answers: JobQueue;
  private readonly deliveries: JobQueue;
  private readonly flags: JobQueue;

  constructor(backend: QueueBackend) {
    this.answers = backend.queue(ANSWERS);
    this.deliveries = backend.queue(DELIVERIES);
    this.flags = backend.queue(TRIAGE);
  }

  async answer(id: string): Promise<void> {
    await this.answers.add("answer", { id }, { ...OPTIONS, jobId: id });
  }

  async deliver(id: string, stage: "placeholder" | "notice" | "answer"): Promise<void> {
    await this.deliveries.add(stage, { id }, { ...OPTIONS, jobId: `${id}-${stage}` });
  }

  /** Says that an answer's votes have changed. One waiting job stands for all its changes, since the votes are in Postgres. */
  async triage(id: string): Promise<void> {
    await this.flags.add("votes", { id }, { ...OPTIONS, jobId: id });
  }

  async close(): Promise<void> {
    await Promise.all([this.answers.close(), this.deliveries.close(), this.flags.close()]);
  }
}
