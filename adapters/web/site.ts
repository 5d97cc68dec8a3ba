import type { Context } from "hono";
import type { Contract } from "../../src/engine/contract/contract.ts";

/** Who is signed in. Their clients are read from the contracts on each request, so losing access takes effect at once. */
export interface Viewer {
  email: string;
  /** Those that they may ask about. */
  clients: Contract[];
  /** Those whose feedback they may review. */
  led: Contract[];
}

export interface Env {
  Variables: { viewer?: Viewer; demo: boolean };
}

export type PageContext = Context<Env>;

export function viewerOf(c: PageContext): Viewer {
  const viewer = c.get("viewer");
  if (!viewer) throw new Error("This route is not behind the sign-in.");
  return viewer;
}

export const idsOf = (contracts: Contract[]): string[] => contracts.map(({ client }) => client);
