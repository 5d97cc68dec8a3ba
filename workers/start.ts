import { setTimeout as sleep } from "node:timers/promises";
import type { Charts } from "../src/engine/answer/chart/charts.ts";
import { messageOf } from "../src/lib/outcomes.ts";
import { answerHandler } from "../src/service/chat/answering.ts";
import { deliveryHandler, type LinkMaker } from "../src/service/chat/delivering.ts";
import { examHandler } from "../src/service/exam/examining.ts";
import type { Gate } from "../src/service/exam/gate/gate.ts";
import { triageHandler } from "../src/service/review/triage.ts";
import type { Runtime } from "../src/service/runtime.ts";
import type { Database } from "../src/service/store/database.ts";
import type { Closable, Handler, QueueBackend } from "../src/service/store/queue/backend.ts";
import { ANSWERS, DELIVERIES, EXAMS, SCHEDULES, TRIAGE } from "../src/service/store/queue/queues.ts";
import { scheduleHandler } from "./schedule.ts";
import { startSweeper } from "./sweeper.ts";

const LAST_POSTS_MS = 3000;
const HOUR_MS = 60 * 60_000;

interface WorkerSettings {
  PLUMBLINE_CONCURRENCY: number;
  PLUMBLINE_CLIENT_CONCURRENCY: number;
  PLUMBLINE_QUESTIONS_PER_MINUTE: number;
  PLUMBLINE_CHASE_HOURS: number;
  PLUMBLINE_ESCALATE_HOURS: number;
  PLUMBLINE_RETENTION_DAYS?: number;
}

interface Parts {
  runtime: Runtime;
  backend: QueueBackend;
  database: Database;
  gate: Gate;
  charts: Charts;
  linkFor: LinkMaker;
  settings: WorkerSettings;
  sweepEveryMs: number;
  reloadEveryMs: number;
}

/** A worker for each queue. Deliveries close last, so that answers which are being finished still go out. */
export function startWorkers(parts: Parts): Closable {
  const { runtime, backend, database, gate, charts, linkFor, settings, sweepEveryMs, reloadEveryMs } = parts;
  const concurrency = settings.PLUMBLINE_CONCURRENCY;
  const limits = {
    perClient: settings.PLUMBLINE_CLIENT_CONCURRENCY,
    perPersonPerMinute: settings.PLUMBLINE_QUESTIONS_PER_MINUTE,
  };
  const patience = {
    chaseMs: settings.PLUMBLINE_CHASE_HOURS * HOUR_MS,
    escalateMs: settings.PLUMBLINE_ESCALATE_HOURS * HOUR_MS,
  };
  const worker = (queue: string, atOnce: number, handler: Handler): Closable =>
    backend.worker(queue, atOnce, (job) =>
      handler(job).catch(async (err: unknown) => {
        const { log } = runtime.engine;
        log.error(
          { err, queue, [queue === ANSWERS || queue === DELIVERIES ? "question" : "job"]: job },
          "A job failed, and will be retried",
        );
        await runtime.stores.failures
          .noteThrown(queue, job, messageOf(err))
          .catch(() => log.warn("Could not record that"));
        throw err;
      }),
    );
  const stop = new AbortController();
  const deliveries = worker(DELIVERIES, concurrency, deliveryHandler(runtime, charts, linkFor));
  const others = [
    worker(ANSWERS, concurrency, answerHandler(runtime, limits)),
    worker(TRIAGE, 4, triageHandler(runtime, patience)),
    worker(SCHEDULES, 4, scheduleHandler(runtime)),
    worker(EXAMS, 2, examHandler(runtime, gate, reloadEveryMs * 15, stop.signal)),
    startSweeper(runtime, database, sweepEveryMs, settings.PLUMBLINE_RETENTION_DAYS),
  ];
  return {
    close: async () => {
      stop.abort();
      await Promise.all(others.map((worker) => worker.close()));
      // Their last replies have only just been queued.
      const giveUpAt = Date.now() + LAST_POSTS_MS;
      while (Date.now() < giveUpAt && (await runtime.queues.waiting(DELIVERIES)) > 0) await sleep(50);
      await deliveries.close();
    },
  };
}
