import { nextAfter, readCadence } from "../../engine/calendar/cadence.ts";
import type { Contract } from "../../engine/contract/contract.ts";
import type { Contracts } from "../../engine/contract/load.ts";
import { present } from "../../lib/collections.ts";
import { fingerprint } from "../../lib/fingerprint.ts";
import type { Queues } from "../store/queue/queues.ts";
import type { Schedule, Schedules } from "./db/schedules.ts";

const NOTE_EVERY_MS = 60_000;
const FORGET_AFTER_MS = 60 * 60_000;

/** A contract's digests, each with the key that it is stored under. */
export function digestsOf({
  client,
  timezone,
  digests,
}: Contract): (Contract["digests"][number] & Pick<Schedule, "key" | "client" | "timezone">)[] {
  return digests.map((digest) => ({ ...digest, client, timezone, key: fingerprint([client, timezone, digest]) }));
}

/**
 * Stores the digests that the contracts list. Another worker may have another copy of a contract, so one is removed
 * only when no worker has listed it for a while. Those made in chat are left alone.
 */
export async function syncSchedules(schedules: Schedules, contracts: Contracts, now: Date): Promise<void> {
  const wanted = [...contracts.values()].flatMap(digestsOf);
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
      listed_at: now,
    });
  }
  const keys = new Set(wanted.map(({ key }) => key));
  const unlistedFor = ({ listed_at }: Schedule): number => now.getTime() - listed_at.getTime();
  const kept = stored.filter((one) => keys.has(one.key) && unlistedFor(one) > NOTE_EVERY_MS).map(({ id }) => id);
  if (kept.length > 0) await schedules.noteListed(kept, now);
  const dropped = stored.filter((one) => !one.owner && !keys.has(one.key) && unlistedFor(one) > FORGET_AFTER_MS);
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
