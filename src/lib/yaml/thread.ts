import { parentPort, workerData } from "node:worker_threads";
import { parseYaml } from "./parse.ts";

/** Parses one long text, away from the service's event loop. */

parentPort?.postMessage(parseYaml(workerData as string));
