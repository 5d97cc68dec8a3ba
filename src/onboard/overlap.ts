import { add, overlaps } from "../engine/calendar/days.ts";
import type { DraftSource } from "./draft-source.ts";
import type { Profile } from "./profile.ts";

/** Whether two sources hold the same figures, or one carries on where the other stops. */

export interface Inferred extends DraftSource {
  profile: Profile;
}

const platformOf = ({ file }: DraftSource): string | undefined =>
  file.dimensions.platform?.startsWith("'") ? file.dimensions.platform : undefined;

const isClose = (a: number, b: number): boolean => Math.abs(a - b) <= Math.max(Math.abs(a), Math.abs(b)) * 0.005;

/** A report without an account or currency column does not contradict one that has it. */
const conflict = (a: string | undefined, b: string | undefined): boolean => Boolean(a && b && a !== b);

/** Two reports of one account, split in different ways. The larger is the whole of it. */
export async function isPartOf(part: Inferred, whole: Inferred): Promise<boolean> {
  const [a, b] = [part.profile, whole.profile];
  if (!a.lead || a.lead !== b.lead || (a.days && b.days && !overlaps(a.days, b.days))) return false;
  if (conflict(platformOf(part), platformOf(whole))) return false;
  const isOnePlatform = Boolean(platformOf(part) && platformOf(whole));
  if (a.spend > 0 && isOnePlatform && part.file.where === whole.file.where && part.money.spend === whole.money.spend)
    return true;

  const [own, others] = [await a.daily(), await b.daily()];
  const shared = [...own].flatMap(([day, figure]): [number, number][] =>
    others.has(day) ? [[figure, others.get(day) ?? 0]] : [],
  );
  const same = shared.filter(([one, other]) => isClose(one, other));
  // A figure that never changes is a fixed budget, and the last day of an export may be unfinished.
  if (new Set(same.map(([one]) => one)).size >= 3 && same.length >= shared.length * 0.75) return true;

  if (!(a.spend > 0) || (isOnePlatform && conflict(part.file.where, whole.file.where))) return false;
  if (!isOnePlatform) return isClose(a.spend, b.spend);
  const fitsInside = shared.length > 0 && shared.every(([one, other]) => one <= other || isClose(one, other));
  return !conflict(part.money.spend, whole.money.spend) && (isClose(a.spend, b.spend) || fitsInside);
}

/** An export that a later one carries on from is finished, and would otherwise be reported as behind for ever. */
export function withEnd(source: Inferred, all: Inferred[]): Inferred {
  const last = source.profile.days?.to;
  const next = all.find(
    (other) =>
      last &&
      other.profile.days?.from === add(last, 1, "day") &&
      platformOf(other) === platformOf(source) &&
      (platformOf(source) || other.file.measures.spend === source.file.measures.spend) &&
      other.profile.lead === source.profile.lead &&
      !conflict(other.file.where, source.file.where),
  );
  if (!next) return source;
  return {
    ...source,
    file: { ...source.file, ended: last },
    review: { ...source.review, ended: `It seems to be carried on by ${next.about}. If not, remove this.` },
  };
}
