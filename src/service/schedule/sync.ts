import { nextAfter, readCadence } from "../../engine/calendar/cadence.ts";
import type { Contracts } from "../../engine/contract/load.ts";
import { present } from "../../lib/collections.ts";
import { fingerprint } from "../../lib/fingerprint.ts";
import type { Queues } from "../store/queue/queues.ts";
import type { Schedules } from "./db/schedules.ts";

/** Makes the stored digests agree with those that the contracts list. Those made in chat are left alone. */
export async function syncSchedules(schedules: Schedules, contracts: Contracts, now: Date): Promise<void> {
  const wanted = [...contracts.values()].flatMap(({ client, timezone, digests }) =>
    digests.map((digest) => ({ ...digest, client, timezone, key: fingerprint([client, timezone, digest]) })),
  );
  const stored = await schedules.all();
  for (const { key, client, timezone, ask, when, to } of wanted.filter(
    (one) => !stored.some((old) => old.key === one.key),
  )) {
    const cadence = present(readCadence(when), "schedule");
    const next_at = nextAfter(now, cadence, timezone);
    await schedules.add({
      key,
      kind: "digest",
      client,
      recipient: to,
      title: ask,
      cadence,
      timezone,
      next_at,
      episode: [],
    });
  }
  const dropped = stored.filter(({ key, owner }) => !owner && !wanted.some((one) => one.key === key));
  for (const { id } of dropped) await schedules.remove(id);
}

/**
 * Queues each schedule that is overdue, or falls due within `aheadMs`. Its job waits until that moment, so a digest
 * does not have to wait for the sweep after it.
 */
export async function queueDue(schedules: Schedules, queues: Queues, now: Date, aheadMs: number): Promise<void> {
  for (const { id, next_at } of await schedules.dueBy(new Date(now.getTime() + aheadMs)))
    await queues.fire(id, Math.max(0, next_at.getTime() - now.getTime()));
}
