import { calendarOf } from "../../src/engine/contract/contract.ts";
import type { ClientContext } from "../../src/engine/plan/client-context.ts";
import { claimsOf, meaningOf } from "../../src/engine/read/check/claims.ts";
import type { Intent } from "../../src/engine/read/reading.ts";
import { engineOn, TODAY } from "./agency.ts";

/** All that a reader is given about a fixture client. */
export async function contextOf(client = "acme", dir?: string) {
  const engine = engineOn(dir);
  const contract = engine.contracts.get(client);
  if (!contract) throw new Error(`No client ${client}`);
  const { catalogue } = await engine.catalogues.current(contract, TODAY);
  return { contract, catalogue, calendar: calendarOf(contract, new Date(), TODAY) };
}

/** What each part of a Request claims. Two ways of putting the same question give the same lists. */
export function meaningsOf(intent: Intent, context: ClientContext) {
  return ("request" in intent ? intent.request.parts : []).map((part) =>
    claimsOf({ ...part, period: part.period ?? context.contract.defaultPeriod })
      .map((claim) => meaningOf(claim, part, context))
      .sort(),
  );
}
