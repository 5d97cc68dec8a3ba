import { type Contract, calendarOf } from "../contract/contract.ts";
import type { ClientContext } from "../plan/client-context.ts";
import type { Engine } from "./engine.ts";

/** What reading or writing one client's words needs, outside an attempt. */
export async function contextFor(contract: Contract, { catalogues, now, today }: Engine): Promise<ClientContext> {
  const calendar = calendarOf(contract, now(), today);
  return { contract, calendar, catalogue: (await catalogues.current(contract, calendar.today)).catalogue };
}
