import { sumOf } from "../../../../lib/collections.ts";
import { calculate, type Formula } from "../../../contract/formula.ts";

/**
 * Where a formula over daily sums will end up. Each sum is a level times a weekday shape, and the level is an average
 * that favours recent days. Several speeds of forgetting are tried, and each counts by how well it foretold the history.
 */

export const DAYS_OF_HISTORY = 16 * 7;
export const LEAST_DAYS = 4 * 7;
/** The weight of the newest day in the level. */
const SPEEDS = [0.002, 0.005, 0.01, 0.03, 0.07, 0.15, 0.3, 0.6];
/** The range reaches this many standard deviations each way, which holds 80% of outcomes in the backtest. */
const REACH = 1.24;
/** A trend too slow to be seen in the history, as a share of the level each day. The range allows for one. */
const HIDDEN_TREND = 0.0005;
/** The level needs some days before its errors mean anything. */
const WARM_UP = 7;

/** One measure in one source. All tracks start on the same day, and one that is behind ends sooner. */
export interface Track {
  measure: string;
  values: number[];
  /** Nothing is expected from this place on. */
  endsAt?: number;
}

export interface Outlook {
  value: number;
  low: number;
  high: number;
}

type Totals = Map<string, number>;

export function evaluate(formula: Formula, totals: Totals): number {
  if (formula.kind === "number") return formula.value;
  if (formula.kind === "name") return totals.get(formula.name) ?? 0;
  return calculate(formula.operator, evaluate(formula.left, totals), evaluate(formula.right, totals));
}

/** Each weekday's size against the week around it, so that a change of level is not taken for a shape. */
function shapeOf(values: number[]): number[] {
  const [own, around] = [Array<number>(7).fill(0), Array<number>(7).fill(0)];
  for (let at = 3; at < values.length - 3; at++) {
    own[at % 7] = (own[at % 7] ?? 0) + Math.abs(values[at] ?? 0);
    around[at % 7] = (around[at % 7] ?? 0) + sumOf(values.slice(at - 3, at + 4).map(Math.abs)) / 7;
  }
  return own.map((sum, weekday) => (around[weekday] ? sum / around[weekday] : 1));
}

/** The level after each day. */
function levelsOf(values: number[], shape: number[], speed: number): number[] {
  let [amount, weight] = [0, 0];
  return values.map((value, at) => {
    amount = amount * (1 - speed) + value;
    weight = weight * (1 - speed) + (shape[at % 7] ?? 1);
    return weight > 0 ? amount / weight : 0;
  });
}

/** A track under one speed. */
interface Fitted extends Track {
  shape: number[];
  levels: number[];
}

/** What a day was, or is expected to be. */
function amountOn({ values, shape, levels, endsAt = Number.POSITIVE_INFINITY }: Fitted, at: number): number {
  if (at < values.length) return values[at] ?? 0;
  return at < endsAt ? (levels.at(-1) ?? 0) * (shape[at % 7] ?? 1) : 0;
}

function totalsOf(tracks: Fitted[], places: number[]): Totals {
  const totals: Totals = new Map();
  for (const track of tracks)
    totals.set(track.measure, (totals.get(track.measure) ?? 0) + sumOf(places.map((at) => amountOn(track, at))));
  return totals;
}

/** How far the formula moves for one more of each measure. It lets a ratio's errors be added up as a sum's are. */
function slopesOf(formula: Formula, totals: Totals): Totals {
  const base = evaluate(formula, totals);
  return new Map(
    [...totals].map(([measure, total]) => {
      const step = Math.abs(total) * 1e-6 || 1e-6;
      return [measure, (evaluate(formula, new Map(totals).set(measure, total + step)) - base) / step];
    }),
  );
}

/** The formula over the places `first` to `last`, which may run past the tracks' ends. Undefined where it has no value. */
export function forecast(formula: Formula, tracks: Track[], first: number, last: number): Outlook | undefined {
  const places = Array.from({ length: last - first + 1 }, (_, i) => first + i);
  const shaped = tracks.map((track) => ({ ...track, shape: shapeOf(track.values) }));
  const fits = SPEEDS.map((speed) => {
    const fitted = shaped.map((track) => ({ ...track, levels: levelsOf(track.values, track.shape, speed) }));
    return { speed, fitted, totals: totalsOf(fitted, places) };
  });
  const slopes = slopesOf(formula, fits[0]?.totals ?? new Map());
  const trials = fits.map(({ speed, fitted, totals }) => ({
    value: evaluate(formula, totals),
    ...errorsOf(fitted, slopes, speed, places),
  }));
  if (trials.some(({ value, variance }) => !Number.isFinite(value + variance))) return undefined;

  const best = Math.min(...trials.map(({ misfit }) => misfit));
  const weights = trials.map(({ misfit }) => Math.exp(best - misfit));
  const mean = (of: (trial: (typeof trials)[number]) => number): number =>
    sumOf(trials.map((trial, i) => of(trial) * (weights[i] ?? 0))) / sumOf(weights);
  const value = mean((trial) => trial.value);
  const reach = REACH * Math.sqrt(mean((trial) => trial.variance + (trial.value - value) ** 2));
  return { value, low: value - reach, high: value + reach };
}

/** How badly one speed foretold each next day, and how far off that makes the days still to come. */
function errorsOf(
  all: Fitted[],
  slopes: Totals,
  speed: number,
  places: number[],
): { misfit: number; variance: number } {
  const tracks = all.filter(({ values, endsAt = Number.POSITIVE_INFINITY }) => endsAt > values.length);
  if (tracks.length === 0) return { misfit: 0, variance: 0 };
  const over = (term: (track: Fitted, slope: number) => number): number =>
    sumOf(tracks.map((track) => term(track, slopes.get(track.measure) ?? 0)));
  const known = Math.min(...tracks.map(({ values }) => values.length));
  const errors = Array.from({ length: Math.max(0, known - WARM_UP) }, (_, i) => {
    const at = WARM_UP + i;
    return over(
      ({ values, levels, shape }, slope) => slope * ((values[at] ?? 0) - (levels[at - 1] ?? 0) * (shape[at % 7] ?? 1)),
    );
  });
  const squares = sumOf(errors.map((error) => error ** 2));
  // The six free figures of the shape were fitted to these same days, which makes the errors look smaller than they are.
  const daily = squares / Math.max(1, errors.length - 6);

  // A day's surprise counts once for itself, and again in every later day for as much of it as is a change of level.
  const size = over(({ levels }, slope) => Math.abs(slope * (levels.at(-1) ?? 0)));
  let [later, spread, distance] = [0, 0, 0];
  for (let at = places.at(-1) ?? 0; at >= known; at--) {
    const open = over((track, slope) => (at < track.values.length ? 0 : Math.abs(slope * amountOn(track, at))));
    const share = size > 0 && at >= (places[0] ?? 0) ? open / size : 0;
    spread += (share + speed * later) ** 2;
    later += share;
    distance += later;
  }
  return {
    misfit: (errors.length / 2) * Math.log(squares + Number.MIN_VALUE),
    variance: daily * spread + (HIDDEN_TREND * size * distance) ** 2,
  };
}
