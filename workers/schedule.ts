import type { Runtime } from "../src/service/runtime.ts";
import { fire } from "../src/service/schedule/fire.ts";
import type { Handler } from "../src/service/store/queue/backend.ts";

const AFTER_OUTAGE_MS = 5 * 60_000;

/** BullMQ's scheduler says when to look, and Postgres says whether it is due. So an early or repeated job does nothing. */
export function scheduleHandler(runtime: Runtime): Handler {
  return async (id) => {
    const schedule = await runtime.stores.schedules.find(Number(id));
    if (!schedule || schedule.next_at > runtime.engine.now()) return undefined;
    return (await fire(schedule, runtime)) ? undefined : AFTER_OUTAGE_MS;
  };
}
