import type { Engine } from "../src/engine/ask/engine.ts";
import type { Day } from "../src/engine/calendar/days.ts";
import type { Contract } from "../src/engine/contract/contract.ts";
import { type Contracts, loadContracts } from "../src/engine/contract/load.ts";
import type { Model } from "../src/engine/read/model/provider/model.ts";
import { type Price, priceOf } from "../src/engine/read/model/provider/prices.ts";
import type { GoogleAccess } from "../src/engine/warehouse/bigquery/connect.ts";
import { type CatalogueStore, Catalogues } from "../src/engine/warehouse/catalogue/catalogues.ts";
import { Warehouses } from "../src/engine/warehouse/warehouses.ts";
import type { Log } from "../src/lib/log.ts";
import { SetupError } from "../src/lib/outcomes.ts";
import { listOf } from "../src/lib/text/english.ts";
import { refreshSampleData } from "../src/onboard/sample/agency.ts";
import { Events } from "../src/service/events/db/events.ts";
import { Verdicts } from "../src/service/review/db/verdicts.ts";
import type { Database, Db } from "../src/service/store/database.ts";
import { PostgresLedger } from "../src/service/store/ledger.ts";
import { PostgresPlanCache } from "../src/service/store/plan-cache.ts";
import type { Settings } from "./settings.ts";

export function googleAccess({ BIGQUERY_EMULATOR_HOST: apiEndpoint }: Settings): GoogleAccess {
  return apiEndpoint ? { apiEndpoint, anonymous: true } : {};
}

export const openWarehouses = (settings: Settings): Warehouses => new Warehouses(googleAccess(settings));

function openContracts(dir: string, log: Log): Contracts {
  const contracts = loadContracts(dir);
  if (refreshSampleData(contracts.values(), new Date()))
    log.info("These contracts read the sample agency's invented data");
  return contracts;
}

/** A server at an address of the operator's own may know only Chat Completions. */
export function modelApiOf(settings: Settings): NonNullable<Settings["PLUMBLINE_MODEL_API"]> {
  const isCompatible = settings.OPENAI_BASE_URL && !settings.AZURE_OPENAI_ENDPOINT;
  return settings.PLUMBLINE_MODEL_API ?? (isCompatible ? "chat" : "responses");
}

/** Undefined when no key is set, which leaves only the rules route. */
export async function openModel(settings: Settings): Promise<Model | undefined> {
  const { AZURE_OPENAI_ENDPOINT: azure, PLUMBLINE_EMBEDDING_MODEL: embedding } = settings;
  const apiKey = azure ? settings.AZURE_OPENAI_API_KEY : settings.OPENAI_API_KEY;
  if (!apiKey) return undefined;
  const priced = (name: string): { name: string; price: Price } => ({
    name,
    price: priceOf(name, settings.PLUMBLINE_MODEL_PRICES),
  });
  const { OpenAiModel } = await import("../src/engine/read/model/provider/openai-model.ts");
  return new OpenAiModel({
    apiKey,
    baseUrl: azure ? new URL("/openai/v1", azure).href : settings.OPENAI_BASE_URL,
    api: modelApiOf(settings),
    isAzure: azure !== undefined,
    chat: priced(settings.PLUMBLINE_MODEL),
    embedding: embedding ? priced(embedding) : undefined,
    reasoningEffort: settings.PLUMBLINE_REASONING_EFFORT,
    maxOutputTokens: settings.PLUMBLINE_MAX_OUTPUT_TOKENS,
  });
}

interface Parts {
  settings: Settings;
  contracts: Contracts;
  db(): Promise<Db>;
  store?: CatalogueStore;
  model?: Model;
  log: Log;
  today?: Day;
}

export function createEngine({ settings, contracts, db, store, model, log, today }: Parts): Engine {
  const shared = {
    warehouses: openWarehouses(settings),
    ledger: new PostgresLedger(db),
    now: (): Date => new Date(),
    log,
  };
  return {
    ...shared,
    contracts,
    today,
    model,
    plans: new PostgresPlanCache(db),
    verdicts: { latestOn: async (resultKey) => new Verdicts(await db()).latestOn(resultKey) },
    events: { during: async (client, days) => new Events(await db()).during(client, days) },
    catalogues: new Catalogues({ ...shared, store }),
  };
}

type Work<T> = (engine: Engine, db: () => Promise<Db>) => Promise<T>;

/** For commands that answer without the queue. The database opens only if something has to be paid for. */
export function withEngine<T>(
  settings: Settings,
  options: { contracts?: string; today?: Day },
  log: Log,
  work: Work<T>,
): Promise<T> {
  const contracts = openContracts(options.contracts ?? settings.PLUMBLINE_CONTRACTS_DIR, log);
  return withEngineOn(contracts, settings, log, (engine, db) => work({ ...engine, today: options.today }, db));
}

export async function withEngineOn<T>(contracts: Contracts, settings: Settings, log: Log, work: Work<T>): Promise<T> {
  let database: Promise<Database> | undefined;
  const db = async (): Promise<Db> => {
    database ??= import("../src/service/store/database.ts").then((store) =>
      store.openDatabase(settings.DATABASE_URL, settings.PLUMBLINE_DATA_DIR, "command", log),
    );
    return (await database).db;
  };
  const engine = createEngine({ settings, contracts, db, model: await openModel(settings), log });
  try {
    // Opened now, so that a first-ever start does not use up a question's time.
    if (engine.model || [...contracts.values()].some((contract) => contract.warehouse.type === "bigquery")) await db();
    return await work(engine, db);
  } finally {
    await (await database)?.close();
  }
}

/** For commands that only read or write the record. */
export async function withDb<T>(settings: Settings, log: Log, work: (db: Db) => Promise<T>): Promise<T> {
  const { openDatabase } = await import("../src/service/store/database.ts");
  const database = await openDatabase(settings.DATABASE_URL, settings.PLUMBLINE_DATA_DIR, "command", log);
  return work(database.db).finally(() => database.close());
}

/** The client that was named, or else all of them. */
export function contractsNamed(client: string | undefined, { contracts }: Engine): Contract[] {
  const named = [...contracts.values()].filter((contract) => contract.client === (client ?? contract.client));
  if (named.length === 0)
    throw new SetupError(
      `There is no client "${client}". The clients are ${listOf([...contracts.keys()], "and", 30)}.`,
    );
  return named;
}
