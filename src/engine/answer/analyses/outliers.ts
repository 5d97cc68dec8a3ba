/** Judges a day against the same weekday's history. Medians are used throughout, so that an earlier incident does not hide the next. */

export const WEEKS_OF_HISTORY = 8;
const LEAST_WEEKS = 4;
/** In robust standard deviations, and as a share of the usual figure. A day must pass both. */
const LIMIT = { deviations: 4, change: 0.3 };
const MAD_TO_DEVIATION = 1.4826;

export interface OutlierScore {
  usual: number;
  side?: "high" | "low";
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}

/** A square root makes the spread of small and large days alike. */
const root = (value: number): number => Math.sign(value) * Math.sqrt(Math.abs(value));

/** The last of some consecutive days. Undefined with too little history to know what is usual. */
export function judgeLast(days: number[]): OutlierScore | undefined {
  const [value = 0, ...history] = days.slice(-WEEKS_OF_HISTORY * 7 - 1).reverse();
  if (history.length < LEAST_WEEKS * 7) return undefined;
  const others = (at: number): number[] => history.filter((_, i) => i !== at && (i - at) % 7 === 0);
  const usual = median(others(-1));
  // Eight days are too few to measure a spread from, so every weekday's distances from its own median are pooled.
  const spread = MAD_TO_DEVIATION * median(history.map((day, i) => Math.abs(root(day) - root(median(others(i))))));
  const gap = Math.abs(root(value) - root(usual));
  // A count varies by chance alone, and a figure that is zero on most days has no usual size.
  const byChance = history.every(Number.isInteger) ? 0.5 : 0;
  const isOdd =
    gap > LIMIT.deviations * Math.max(spread, byChance) &&
    Math.abs(value - usual) > LIMIT.change * Math.abs(usual) &&
    (usual !== 0 || history.every((day) => day === 0));
  // Nothing at all, from something that is there every single day, needs no statistics.
  const hasStopped = value === 0 && usual >= 5 && history.filter((day) => day === 0).length <= 2;
  return { usual, side: isOdd || hasStopped ? (value > usual ? "high" : "low") : undefined };
}
