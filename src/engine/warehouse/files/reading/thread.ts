import { once } from "node:events";
import { parentPort, workerData } from "node:worker_threads";
import { present } from "../../../../lib/collections.ts";
import { readInBatches } from "./batches.ts";

/** Reads one large file. It sends the outline, then a batch each time it is asked, and null after the last. */

const port = present(parentPort, "parent thread");
const { file, locale } = workerData as { file: string; locale: string };
const { outline, batches } = await readInBatches(file, locale);
port.postMessage(outline);
for (const batch of batches) {
  await once(port, "message");
  port.postMessage(batch);
}
await once(port, "message");
port.postMessage(null);
