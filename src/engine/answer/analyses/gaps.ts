import { sumOf } from "../../../lib/collections.ts";
import { median, WEEKS_OF_HISTORY } from "./outliers.ts";

/** Finds days at zero in something that is normally there. Days off that come round each week are not gaps. */

/** A count must have been expected to reach this over the gap, since a smaller one is zero by chance. */
const LEAST_MISSED = 12;
/** Something that is sometimes zero must stay so for longer than chance would allow this often. */
const MOST_CHANCE = 0.0005;
/** Something that comes back after this many days is judged as if it were new. */
const LONG_BREAK = 7;

/** Places in a series, both included. */
export interface QuietDays {
  first: number;
  last: number;
  /** The first of them on which something was expected. */
  due: number;
  /** What it would have been on an average one of those days. */
  usual: number;
}

export interface GapRule {
  /** A count varies by chance, and money does not. */
  isCount: boolean;
  /** How many other days it takes to know what is normal. */
  leastDays: number;
  /** Whether the days after a gap say what is normal too. */
  looksAhead?: boolean;
}

const placesFrom = (first: number, last: number): number[] =>
  Array.from({ length: Math.max(0, last - first + 1) }, (_, i) => first + i);

function runsOfZero(values: number[]): { first: number; last: number }[] {
  const runs: { first: number; last: number }[] = [];
  for (const [at, value] of values.entries()) {
    if (value !== 0) continue;
    const run = runs.at(-1);
    if (run?.last === at - 1) run.last = at;
    else runs.push({ first: at, last: at });
  }
  return runs;
}

export function findGaps(values: number[], { isCount, leastDays, looksAhead }: GapRule): QuietDays[] {
  const runs = runsOfZero(values);
  const breaks = runs.filter(({ first, last }) => first === 0 || last - first + 1 >= LONG_BREAK);
  const reach = WEEKS_OF_HISTORY * 7;
  return runs.flatMap(({ first, last }) => {
    if (first === 0) return [];
    const began = (breaks.findLast((run) => run.last < first)?.last ?? -1) + 1;
    const ended = (breaks.find((run) => run.first > last)?.first ?? values.length) - 1;
    const others = [
      ...placesFrom(Math.max(began, first - reach), first - 1),
      ...(looksAhead ? placesFrom(last + 1, Math.min(ended, last + reach)) : []),
    ];
    if (others.length < leastDays) return [];
    const byWeekday = placesFrom(0, 6).map((weekday) => {
      const same = others.filter((at) => at % 7 === weekday);
      return median((same.length > 0 ? same : others).map((at) => values[at] ?? 0));
    });
    const usualOn = (at: number): number => byWeekday[at % 7] ?? 0;
    const isWorked = (at: number): boolean => usualOn(at) > 0;
    const [worked, missed] = [others.filter(isWorked), placesFrom(first, last).filter(isWorked)];
    const [due] = missed;
    if (due === undefined) return [];

    const zeros = worked.filter((at) => values[at] === 0).length;
    const isNeverZero = zeros === 0 && others.length >= 7;
    const chance = ((zeros + 0.5) / (worked.length + 1)) ** missed.length;
    const lost = sumOf(missed.map(usualOn));
    if ((!isNeverZero && chance > MOST_CHANCE) || (isCount && lost < LEAST_MISSED)) return [];
    return [{ first, last, due, usual: lost / missed.length }];
  });
}
