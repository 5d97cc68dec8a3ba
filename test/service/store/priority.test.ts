import { expect, onTestFinished, test } from "vitest";
import { openDatabase } from "../../../src/service/store/database.ts";
import { postgresBackend } from "../../../src/service/store/queue/backend.ts";
import { ANSWERS, Queues } from "../../../src/service/store/queue/queues.ts";
import { quietLog } from "../../support/agency.ts";
import { scratch } from "../../support/scratch.ts";

test("a person's question goes ahead of digests that were queued before it", async () => {
  const database = await openDatabase(undefined, scratch(), "service", quietLog);
  const backend = await postgresBackend(database.connection, quietLog);
  const queues = new Queues(backend, quietLog);
  for (const id of ["digest-a", "digest-b"]) await queues.startScheduled(id);
  await queues.answer("person");
  expect(await queues.waiting(ANSWERS)).toBe(3);

  const taken: string[] = [];
  const worker = backend.worker(ANSWERS, 1, async (id) => void taken.push(id));
  onTestFinished(async () => {
    for (const part of [worker, queues, backend, database]) await part.close();
  });
  await expect.poll(() => taken).toEqual(["person", "digest-a", "digest-b"]);
});
