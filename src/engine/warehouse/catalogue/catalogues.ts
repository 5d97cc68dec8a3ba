import { createHash } from "node:crypto";
import type { Log } from "../../../lib/log.ts";
import { Refusal } from "../../../lib/outcomes.ts";
import type { Day } from "../../calendar/days.ts";
import type { Contract } from "../../contract/contract.ts";
import { Budget } from "../budget/budget.ts";
import type { Ledger } from "../budget/ledger.ts";
import type { Warehouses } from "../warehouses.ts";
import { Catalogue, type CatalogueData } from "./catalogue.ts";
import { MAX_CATALOGUE_ROWS, readSurvey, surveyStatement } from "./survey.ts";

const REFRESH_AFTER_MS = 60 * 60_000;
/** A catalogue younger than this is trusted even when an answer rests on it. */
const RECHECK_AFTER_MS = 60_000;
const SURVEY_SECONDS = 120;

export interface StoredCatalogue {
  data: CatalogueData;
  checkedAt: number;
}

/** Where processes leave catalogues for each other. `definition` changes when the contract's sources do. */
export interface CatalogueStore {
  get(client: string, definition: string, newerThan: number): Promise<StoredCatalogue | undefined>;
  put(client: string, definition: string, stored: StoredCatalogue): Promise<void>;
}

export interface Held {
  catalogue: Catalogue;
  checkedAt: number;
  /** The data's version and the day, for a warehouse that can tell when it has changed. */
  version?: string;
}

interface Dependencies {
  warehouses: Warehouses;
  ledger: Ledger;
  store?: CatalogueStore;
  now(): Date;
  log: Log;
}

/** Keeps each client's catalogue fresh, so that a question normally needs only its own query. */
export class Catalogues {
  private readonly held = new WeakMap<Contract["sources"], Held>();
  private readonly surveying = new Map<Contract["sources"], Promise<Held>>();

  constructor(private readonly dependencies: Dependencies) {}

  async current(contract: Contract, today: Day): Promise<Held> {
    const held = this.held.get(contract.sources);
    const version = await this.versionOf(contract, today);
    if (!held || held.version !== version) return this.refresh(contract, today, REFRESH_AFTER_MS);
    if (version === undefined && this.ageOf(held) > REFRESH_AFTER_MS) {
      this.refresh(contract, today, REFRESH_AFTER_MS).catch((err: unknown) => {
        this.dependencies.log.warn({ err, client: contract.client }, "Could not refresh the catalogue");
      });
    }
    return held;
  }

  /** Looks again, before the catalogue becomes the reason for "no such name" or "no data". */
  async recheck(contract: Contract, today: Day): Promise<Held> {
    const held = await this.current(contract, today);
    return held.version === undefined && this.ageOf(held) > RECHECK_AFTER_MS
      ? this.refresh(contract, today, RECHECK_AFTER_MS)
      : held;
  }

  /** The latest that any process has seen, without asking the warehouse. */
  async peek(contract: Contract): Promise<Catalogue | undefined> {
    return (await this.fromStore(contract, 0))?.catalogue ?? this.held.get(contract.sources)?.catalogue;
  }

  private ageOf(held: Held): number {
    return this.dependencies.now().getTime() - held.checkedAt;
  }

  private async versionOf(contract: Contract, today: Day): Promise<string | undefined> {
    const version = (await this.dependencies.warehouses.for(contract)).version();
    return version && `${today} ${version}`;
  }

  private refresh(contract: Contract, today: Day, maxAgeMs: number): Promise<Held> {
    const running =
      this.surveying.get(contract.sources) ??
      this.survey(contract, today, maxAgeMs).finally(() => this.surveying.delete(contract.sources));
    this.surveying.set(contract.sources, running);
    return running;
  }

  private async survey(contract: Contract, today: Day, maxAgeMs: number): Promise<Held> {
    const { store, now } = this.dependencies;
    const version = await this.versionOf(contract, today);
    const checkedAt = now().getTime();
    const shared = version === undefined ? await this.fromStore(contract, checkedAt - maxAgeMs) : undefined;
    if (shared) return shared;
    const data = await this.read(contract, today);
    const held = { catalogue: new Catalogue(data), checkedAt, version };
    this.held.set(contract.sources, held);
    await store?.put(contract.client, definitionOf(contract), { data, checkedAt });
    return held;
  }

  /**
   * Asks for a small share of the day's money first, and more only if that is refused, which is free. A query that is
   * lost counts as all that it asked for, and must not leave the client with no catalogue until midnight.
   */
  private async read(contract: Contract, today: Day, share = 0.01): Promise<CatalogueData> {
    const { warehouses, ledger } = this.dependencies;
    const dailyUsd = contract.budget.background_daily_usd;
    const account = { client: contract.client, question: null, day: today, usd: dailyUsd * share, dailyUsd };
    const [budget, statement] = [new Budget(ledger, account, SURVEY_SECONDS), surveyStatement(contract, today)];
    return budget
      .query(await warehouses.for(contract), statement, MAX_CATALOGUE_ROWS)
      .then(readSurvey, (error: unknown) => {
        if (error instanceof Refusal && share < 1) return this.read(contract, today, share * 10);
        throw error;
      });
  }

  private async fromStore(contract: Contract, newerThan: number): Promise<Held | undefined> {
    const own = this.held.get(contract.sources)?.checkedAt ?? 0;
    const stored = await this.dependencies.store?.get(
      contract.client,
      definitionOf(contract),
      Math.max(newerThan, own),
    );
    if (!stored) return undefined;
    const held = { catalogue: new Catalogue(stored.data), checkedAt: stored.checkedAt };
    this.held.set(contract.sources, held);
    return held;
  }
}

function definitionOf(contract: Contract): string {
  return createHash("sha256")
    .update(JSON.stringify([contract.warehouse, surveyStatement(contract, "2000-01-01").sql]))
    .digest("hex");
}
