import type { Log } from "../../lib/log.ts";
import type { EventLookup } from "../answer/events.ts";
import type { Day } from "../calendar/days.ts";
import type { Contracts } from "../contract/load.ts";
import type { PlanCache } from "../read/model/plan-cache.ts";
import type { Model } from "../read/model/provider/model.ts";
import type { Ledger } from "../warehouse/budget/ledger.ts";
import type { Catalogues } from "../warehouse/catalogue/catalogues.ts";
import type { Warehouses } from "../warehouse/warehouses.ts";
import type { VerdictLookup } from "./verdict-marks.ts";

/** Everything that answering needs. Workers and the command line share it. */
export interface Engine {
  contracts: Contracts;
  warehouses: Warehouses;
  catalogues: Pick<Catalogues, "current" | "recheck" | "peek">;
  ledger: Ledger;
  /** Without one, only the rules route exists. */
  model?: Model;
  /** Sends the model even what the rules can read, to examine it. */
  bypassRules?: boolean;
  /** Runs every query afresh, whoever it is for. */
  sharesNothing?: boolean;
  plans: PlanCache;
  verdicts: VerdictLookup;
  events: EventLookup;
  log: Log;
  now(): Date;
  /** Pins every client's today. */
  today?: Day;
}
