import { calendarOf } from "../../src/engine/contract/contract.ts";
import { engineOn, TODAY } from "./agency.ts";

/** All that a reader is given about a fixture client. */
export async function contextOf(client = "acme", dir?: string) {
  const engine = engineOn(dir);
  const contract = engine.contracts.get(client);
  if (!contract) throw new Error(`No client ${client}`);
  const { catalogue } = await engine.catalogues.current(contract, TODAY);
  return { contract, catalogue, calendar: calendarOf(contract, new Date(), TODAY) };
}
