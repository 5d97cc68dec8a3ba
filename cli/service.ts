import type { RequestListener } from "node:http";
import { signInUrl } from "../adapters/web/sign-in.tsx";
import { Charts } from "../src/engine/answer/chart/charts.ts";
import type { Day } from "../src/engine/calendar/days.ts";
import type { Log } from "../src/lib/log.ts";
import { repeating } from "../src/lib/repeating.ts";
import type { LinkMaker } from "../src/service/chat/delivering.ts";
import { Intake } from "../src/service/chat/intake.ts";
import { Interactions } from "../src/service/chat/interactions.ts";
import { Messenger } from "../src/service/chat/messenger.ts";
import { Gate } from "../src/service/exam/gate/gate.ts";
import { tendCanaries } from "../src/service/operate/canary.ts";
import { Metrics } from "../src/service/operate/metrics.ts";
import type { Folders, Runtime } from "../src/service/runtime.ts";
import { PostgresCatalogues } from "../src/service/store/catalogues.ts";
import { type Database, openDatabase } from "../src/service/store/database.ts";
import { type Closable, postgresBackend, redisBackend } from "../src/service/store/queue/backend.ts";
import { Queues } from "../src/service/store/queue/queues.ts";
import { Stores } from "../src/service/store/stores.ts";
import { startWorkers } from "../workers/start.ts";
import { createEngine, openModel } from "./engine.ts";
import { healthRoutes } from "./health.ts";
import { listen } from "./http.ts";
import { openPlatforms } from "./platforms.ts";
import type { Settings } from "./settings.ts";

export type ServiceRole = "all" | "receiver" | "worker";

export interface ServiceOptions {
  settings: Settings;
  folders: Folders;
  role: ServiceRole;
  log: Log;
  /** Serves contracts with no exam. */
  ungated?: boolean;
  /** Says on each page that the data is invented, and sends direct messages to the chat page. */
  demo?: boolean;
  today?: Day;
  sweepEveryMs?: number;
  reloadEveryMs?: number;
}

export interface Service extends Closable, Runtime {
  url: string;
  database: Database;
  intake: Intake;
  linkFor: LinkMaker;
}

/** The one place where everything is wired together. Parts close in reverse: no new questions, then running jobs, then stores. */
export async function startService(options: ServiceOptions): Promise<Service> {
  const { settings, folders, role, log, today, ungated, demo = false } = options;
  const { sweepEveryMs = 15_000, reloadEveryMs = 2000 } = options;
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
    const queues = keep(new Queues(backend, log));
    const stores = new Stores(db);
    const gate = new Gate({ ...folders, exams: stores.exams, queues, model: model?.name, ungated, log });
    await gate.refresh();
    const reloadFailed = (err: unknown): void =>
      log.error({ err }, "Could not reload the contracts; those in use stay");
    keep(repeating(reloadEveryMs, () => gate.refresh(), reloadFailed));

    const { contracts } = gate;
    const engine = createEngine({
      settings,
      contracts,
      db: async () => db,
      store: new PostgresCatalogues(db),
      model,
      log,
      today,
    });
    const { chats, receivers } = await openPlatforms(settings, stores.contacts, log, demo);
    const messenger = new Messenger(chats, stores, queues, settings.PLUMBLINE_OPERATOR);
    const runtime = { engine, stores, queues, chats, messenger, folders, metrics: new Metrics() };
    const charts = keep(new Charts());
    let url = `http://${settings.HOST}:${settings.PORT}`;
    const linkFor: LinkMaker = async (email, path) =>
      signInUrl(settings.PLUMBLINE_PUBLIC_URL ?? url, await stores.signIns.issue("link", email), path);

    if (role !== "receiver")
      keep(startWorkers({ runtime, backend, database, gate, charts, linkFor, settings, sweepEveryMs, reloadEveryMs }));

    // In every role, so that a receiver notices when there are no workers.
    const canary = {
      everyMs: settings.PLUMBLINE_CANARY_MINUTES * 60_000,
      operator: settings.PLUMBLINE_OPERATOR,
      charts,
    };
    const canaryFailed = (err: unknown): void => log.warn({ err }, "Could not tend the canaries");
    if (canary.everyMs > 0) keep(repeating(sweepEveryMs, () => tendCanaries(runtime, canary), canaryFailed));

    const intake = new Intake(engine, stores, queues);
    const desk = { intake, interactions: new Interactions(runtime, intake), contracts, log };
    const routes = new Map<string, RequestListener>(healthRoutes(runtime, db, settings.PLUMBLINE_METRICS_TOKEN));
    for (const start of role === "worker" ? [] : receivers) {
      for (const [path, listener] of keep(await start(desk)).routes) routes.set(path, listener);
    }
    const site = { ...runtime, ...desk, charts, demo, publicUrl: settings.PLUMBLINE_PUBLIC_URL };
    const pages = role === "worker" ? undefined : (await import("../adapters/web/app.tsx")).siteListener(site);
    url = keep(await listen(settings.HOST, settings.PORT, routes, pages)).url;
    return { ...runtime, url, database, intake, linkFor, close };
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
