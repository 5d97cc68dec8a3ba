import type { Engine } from "../../engine/ask/engine.ts";
import { Deadline } from "../../lib/deadline.ts";
import type { Db } from "../store/database.ts";
import { claimLost, closeLost } from "./db/lost-queries.ts";

const LOOK_MS = 10_000;
const AGAIN_IN_MS = 60_000;
/** By then the day whose cap it counts against is over. */
const GIVE_UP_AFTER_MS = 24 * 60 * 60_000;

/** Replaces the estimate that was booked for each lost query with what its job was billed: nothing, if it never arrived. */
export async function settleLostQueries(
  db: Db,
  { contracts, warehouses, log }: Pick<Engine, "contracts" | "warehouses" | "log">,
): Promise<void> {
  const looks = (await claimLost(db, AGAIN_IN_MS)).map(async ({ id, client, lost }) => {
    const contract = contracts.get(client);
    const warehouse = contract && (await warehouses.for(contract));
    const usd = await warehouse?.billedFor?.(lost, new Deadline(LOOK_MS)).catch((err: unknown) => {
      log.warn({ err, client }, "Could not yet find what a lost query cost");
      return undefined;
    });
    if (usd === undefined && Date.now() - lost.lostAt < GIVE_UP_AFTER_MS) return;
    if (usd === undefined) log.warn({ client, run: lost.run }, "A lost query stays booked at its estimate");
    await closeLost(db, id, usd);
  });
  await Promise.all(looks);
}
