import type { Engine } from "../engine/ask/engine.ts";
import type { Chats } from "./chat/chat.ts";
import type { Messenger } from "./chat/messenger.ts";
import type { Metrics } from "./operate/metrics.ts";
import type { Queues } from "./store/queue/queues.ts";
import type { Stores } from "./store/stores.ts";

export interface Folders {
  contractsDir: string;
  goldenDir: string;
}

/** The parts of a running service that its workers and pages share. */
export interface Runtime {
  engine: Engine;
  stores: Stores;
  queues: Queues;
  chats: Chats;
  messenger: Messenger;
  folders: Folders;
  metrics: Metrics;
}
