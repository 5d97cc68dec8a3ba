import { nextAfter, readCadence } from "../../engine/calendar/cadence.ts";
import { present } from "../../lib/collections.ts";
import { fingerprint } from "../../lib/fingerprint.ts";
import type { Runtime } from "../runtime.ts";

/** Makes the stored schedules agree with the contracts, and BullMQ's schedulers with those, whatever either has lost. */
export async function syncSchedules({ engine, stores: { schedules }, queues }: Runtime): Promise<void> {
  const wanted = [...engine.contracts.values()].flatMap(({ client, timezone, digests }) =>
    digests.map((digest) => ({ ...digest, client, timezone, key: fingerprint([client, timezone, digest]) })),
  );
  const stored = await schedules.all();
  for (const { key, client, timezone, ask, when, to } of wanted.filter(
    (one) => !stored.some((old) => old.key === one.key),
  )) {
    const cadence = present(readCadence(when), "schedule");
    const next_at = nextAfter(engine.now(), cadence, timezone);
    stored.push(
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
      }),
    );
  }
  const kept = stored.filter(({ key, owner }) => owner || wanted.some((one) => one.key === key));
  for (const { id } of stored.filter((one) => !kept.includes(one))) await schedules.remove(id);

  const known = await queues.scheduled();
  for (const schedule of kept.filter(({ id }) => !known.has(id))) await queues.schedule(schedule);
  for (const id of known) if (!kept.some((one) => one.id === id)) await queues.unschedule(id);
  for (const { id } of kept.filter(({ next_at }) => next_at <= engine.now())) await queues.fire(id);
}
