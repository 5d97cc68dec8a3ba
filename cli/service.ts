import type { RequestListener } from "node:http";
import { sql } from "kysely";
import type { Day } from "../src/calendar/days.ts";
import { Charts } from "../src/chart/charts.ts";
import type { Chats } from "../src/chat/chat.ts";
import { Intake } from "../src/chat/intake.ts";
import { Interactions } from "../src/chat/interactions.ts";
import type { Contracts } from "../src/contract/load.ts";
import { untilAborted } from "../src/deadline.ts";
import { Gate } from "../src/gate/gate.ts";
import type { Log } from "../src/log.ts";
import { type Closable, postgresBackend, redisBackend } from "../src/queue/backend.ts";
import { ANSWERS, DELIVERIES, EXAMS, Queues } from "../src/queue/queues.ts";
import { repeating } from "../src/repeating.ts";
import { PostgresShelf } from "../src/store/catalogue-shelf.ts";
import { Contacts } from "../src/store/contacts.ts";
import { type Database, openDatabase } from "../src/store/database.ts";
import { Deliveries } from "../src/store/deliveries.ts";
import { Exams } from "../src/store/exams.ts";
import { Questions } from "../src/store/questions.ts";
import { Votes } from "../src/store/votes.ts";
import { answerHandler } from "../workers/answer.ts";
import { deliveryHandler } from "../workers/delivery.ts";
import { examHandler } from "../workers/exam.ts";
import { startSweeper } from "../workers/sweeper.ts";
import { createEngine, openModel } from "./engine.ts";
import { healthListener, listen } from "./http.ts";
import { openPlatforms } from "./platforms.ts";
import type { Settings } from "./settings.ts";

export type Role = "all" | "receiver" | "worker";

export interface ServiceOptions {
  settings: Settings;
  /** Folders to watch, behind the golden gate; or, for the demo, contracts to serve as they are. */
  contracts: { contractsDir: string; goldenDir: string } | Contracts;
  role: Role;
  log: Log;
  chatPage?: boolean;
  today?: Day;
  sweepEveryMs?: number;
  reloadEveryMs?: number;
}

export interface Service extends Closable {
  url: string;
  database: Database;
  intake: Intake;
  questions: Questions;
  chats: Chats;
}

/** The one place where everything is wired together. Parts close in reverse: no new questions, then running jobs, then stores. */
export async function startService(options: ServiceOptions): Promise<Service> {
  const { settings, contracts: source, role, log, today, sweepEveryMs = 15_000, reloadEveryMs = 2000 } = options;
  const started: Closable[] = [];
  const keep = <T extends Closable>(part: T): T => {
    started.push(part);
    return part;
  };
  const close = async (): Promise<void> => {
    for (const part of started.splice(0).reverse()) await part.close();
  };
  try {
    const model = await openModel(settings);
    log.info(
      model
        ? `Questions that the rules cannot read go to ${model.name}`
        : "No model key is set, so only the rules route exists",
    );
    const database = keep(await openDatabase(settings.DATABASE_URL, settings.PLUMBLINE_DATA_DIR, "service", log));
    const { db } = database;
    const backend = keep(
      await (settings.REDIS_URL ? redisBackend(settings.REDIS_URL, log) : postgresBackend(database.connection, log)),
    );
    const queues = keep(new Queues(backend));
    const questions = new Questions(db);
    const exams = new Exams(db);
    const gate = "contractsDir" in source ? new Gate({ ...source, exams, queues, model: model?.name, log }) : undefined;
    const contracts = gate?.contracts ?? (source as Contracts);
    if (gate) {
      await gate.refresh();
      keep(
        repeating(
          reloadEveryMs,
          () => gate.refresh(),
          (err) => log.error({ err }, "Could not reload the contracts; those in use stay"),
        ),
      );
    }
    const engine = createEngine({
      settings,
      contracts,
      db: async () => db,
      shelf: new PostgresShelf(db),
      model,
      log,
      today,
    });

    const intake = new Intake(engine, questions, queues);
    const charts = keep(new Charts());
    const { chats, receivers } = await openPlatforms(settings, new Contacts(db), log);

    if (role !== "receiver") {
      const concurrency = settings.PLUMBLINE_CONCURRENCY;
      const limits = {
        perClient: settings.PLUMBLINE_CLIENT_CONCURRENCY,
        perPersonPerMinute: settings.PLUMBLINE_QUESTIONS_PER_MINUTE,
      };
      keep(
        backend.worker(
          DELIVERIES,
          concurrency,
          deliveryHandler({ questions, deliveries: new Deliveries(db), contracts, chats, charts, log }),
        ),
      );
      keep(backend.worker(ANSWERS, concurrency, answerHandler({ engine, questions, queues, chats, ...limits })));
      if (gate) {
        const stop = new AbortController();
        keep(
          backend.worker(
            EXAMS,
            2,
            examHandler({ gate, exams, engine, chats, retryMs: reloadEveryMs * 15, stop: stop.signal }),
          ),
        );
        keep({ close: async () => stop.abort() });
      }
      keep(startSweeper({ questions, queues, database, everyMs: sweepEveryMs, log }));
    }

    const health = healthListener(() => untilAborted(sql`SELECT 1`.execute(db), AbortSignal.timeout(2000)));
    const routes = new Map<string, RequestListener>([["/healthz", health]]);
    const interactions = new Interactions({ contracts, chats, questions, votes: new Votes(db), intake, queues });
    const desk = { intake, interactions, contracts, log };
    for (const start of role === "worker" ? [] : receivers) {
      for (const [path, listener] of keep(await start(desk)).routes) routes.set(path, listener);
    }
    const page = options.chatPage
      ? (await import("../adapters/web/app.tsx")).chatPageListener(desk, questions, charts)
      : undefined;
    const { url } = keep(await listen(settings.HOST, settings.PORT, routes, page));
    return { url, database, intake, questions, chats, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Resolves on the first SIGINT or SIGTERM. A second one ends the process the usual way. */
export function untilStopped(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      process.off("SIGINT", stop).off("SIGTERM", stop);
      resolve();
    };
    process.on("SIGINT", stop).on("SIGTERM", stop);
  });
}
