import type { Context } from "hono";
import type { Charts } from "../../src/engine/answer/chart/charts.ts";
import type { Contract } from "../../src/engine/contract/contract.ts";
import type { ReceiverDeps } from "../../src/service/chat/receiver.ts";
import type { Runtime } from "../../src/service/runtime.ts";

/** All that the pages are given. */
export interface Site extends Runtime, ReceiverDeps {
  charts: Charts;
  demo: boolean;
  publicUrl: string | undefined;
}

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
