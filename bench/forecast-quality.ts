import { DAYS_OF_HISTORY, forecast, LEAST_DAYS } from "../src/engine/answer/analyses/forecast/model.ts";
import { parseFormula } from "../src/engine/contract/formula.ts";
import { sumOf } from "../src/lib/collections.ts";
import { type Random, randomFor } from "../src/lib/random.ts";
import { normal, poisson } from "./draws.ts";

const FORMULAS = {
  spend: "spend",
  leads: "leads",
  "cost per lead": "spend / leads",
  "cost per click": "spend / clicks",
};
const LENGTHS = { month: 30, quarter: 91 };

/**
 * One invented client. Each has its own weekday shape (flat, quiet weekends, busy weekends, weekends off or uneven), 5–25%
 * of daily noise that lingers, a trend of up to 0.3% a day, a season, and steps in budget and in prices.
 */
function invent(days: number, random: Random): Record<string, number[]> {
  const between = (least: number, most: number) => least + (most - least) * random();
  const weekend = [1, between(0.4, 0.9), between(1.1, 1.6), 0, between(0.7, 1.2)][Math.floor(random() * 5)];
  const [uneven, firstDay] = [between(0, 0.2), Math.floor(random() * 7)];
  const shape = Array.from({ length: 7 }, (_, day) => (day < 2 ? weekend : 1) * Math.exp(uneven * normal(random)));
  const [noise, lingers, trend, drift] = [
    between(0.05, 0.25),
    between(0, 0.4),
    between(-0.003, 0.003),
    between(-0.001, 0.001),
  ];
  const [season, phase, steps] = [between(0, 0.15), between(0, 7), between(0, 1 / 45)];
  const [size, leads] = [between(100, 3000), 3 * 25 ** random()];
  const series = { spend: [] as number[], clicks: [] as number[], leads: [] as number[] };
  let [budget, price, wobble] = [1, 1, 0];
  for (let day = 0; day < days; day++) {
    if (random() < steps) budget *= Math.exp(0.25 * normal(random));
    if (random() < steps / 2) price *= Math.exp(0.15 * normal(random));
    wobble = lingers * wobble + noise * normal(random);
    const level = budget * Math.exp(trend * day) * (1 + season * Math.sin(phase + day / 58));
    const spent = level * shape[(day + firstDay) % 7] * Math.exp(wobble);
    const bought = (spent / price) * Math.exp(drift * day + 0.08 * normal(random));
    series.spend.push(size * spent);
    series.clicks.push(Math.round(size * bought));
    series.leads.push(poisson(leads * bought, random));
  }
  return series;
}

/** Each client is asked once about a month and once about a quarter, on any day of it, with 4 to 16 weeks of history. */
export function measureForecasts(seed: string, clients: number) {
  return Object.entries(LENGTHS).flatMap(([unit, length]) => {
    const cases = Array.from({ length: clients }, (_, client) => {
      const random = randomFor(seed, unit, client);
      const elapsed = 1 + Math.floor(random() * (length - 1));
      const isYoung = random() < 0.25;
      const history = isYoung ? Math.max(elapsed, LEAST_DAYS + Math.floor(random() * 56)) : DAYS_OF_HISTORY;
      return { elapsed, history, series: invent(history - elapsed + length, random) };
    });
    return Object.entries(FORMULAS).map(([figure, text]) => {
      const [top, bottom] = text.split(" / ");
      const trials = cases.flatMap(({ elapsed, history, series }) => {
        const first = history - elapsed;
        const total = (measure: string, days: number) => sumOf(series[measure].slice(first, first + days));
        const over = (days: number) => total(top, days) / (bottom ? total(bottom, days) : days / length);
        const [outcome, line] = [over(length), over(elapsed)];
        // A ratio that has no value yet gives the straight line nothing to go on.
        if (!Number.isFinite(line)) return [];
        const tracks = text.split(" / ").map((measure) => ({ measure, values: series[measure].slice(0, history) }));
        const outlook = forecast(parseFormula(text), tracks, first, first + length - 1);
        if (!outlook) throw new Error(`No forecast of ${figure}`);
        const [error, lineError] = [outlook.value, line].map((value) => Math.abs(value / outcome - 1));
        const slack = outcome * 1e-9;
        return [{ error, lineError, held: Number(outlook.low - slack <= outcome && outcome <= outlook.high + slack) }];
      });
      const mean = (key: "error" | "lineError" | "held") => sumOf(trials.map((trial) => trial[key])) / trials.length;
      return {
        unit,
        figure,
        trials: trials.length,
        error: mean("error"),
        lineError: mean("lineError"),
        held: mean("held"),
      };
    });
  });
}
