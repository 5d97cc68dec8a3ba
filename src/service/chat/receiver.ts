import type { Contracts } from "../../engine/contract/load.ts";
import type { Log } from "../../lib/log.ts";
import type { Intake } from "./intake.ts";
import type { Interactions } from "./interactions.ts";

/** All that a platform's receiver is given. */
export interface ReceiverDeps {
  intake: Intake;
  interactions: Interactions;
  contracts: Contracts;
  log: Log;
}
