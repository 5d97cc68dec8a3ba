import { Deadline } from "../../lib/deadline.ts";
import type { Log } from "../../lib/log.ts";
import type { Statement } from "../../lib/sql/statement.ts";
import { type Warehouse, WarehouseFault } from "./warehouse.ts";

const STAMP_MS = 1500;

/** A stamp only saves work, so one that cannot be had soon means that the query runs. */
export async function stampIfKnown(warehouse: Warehouse, statement: Statement, log: Log): Promise<string | undefined> {
  try {
    return await warehouse.stampOf?.(statement, new Deadline(STAMP_MS));
  } catch (err) {
    if (!(err instanceof WarehouseFault)) throw err;
    log.warn({ err }, "Could not tell whether the tables have changed, so they will be read");
    return undefined;
  }
}
