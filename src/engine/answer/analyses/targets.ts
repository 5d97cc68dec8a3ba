import { listOf } from "../../../lib/text/english.ts";
import { add, type Day, intersection, lengthOf, overlaps, type Range } from "../../calendar/days.ts";
import type { Contract, Metric } from "../../contract/contract.ts";
import type { Analysis, Filter } from "../../plan/request.ts";

export const DEFAULT_BAND = 0.1;

export const bandOf = ({ name }: Metric, { targets }: Contract): number => targets[name]?.band ?? DEFAULT_BAND;

/** An amount to be reached over some days, by the whole client or by one value of a dimension. */
export interface Allowance {
  label: string;
  range: Range;
  amount: number;
  filter?: Filter;
  isFlight: boolean;
}

function monthsIn({ from, to }: Range): Range[] {
  const months: Range[] = [];
  for (let first: Day = `${from.slice(0, 8)}01`; first <= to; first = add(first, 1, "month"))
    months.push({ from: first, to: add(add(first, 1, "month"), -1, "day") });
  return months;
}

/** A metric's budgets that touch these days, the whole client's first. */
export function allowancesOf(metric: Metric, days: Range, { targets }: Contract): Allowance[] {
  const target = targets[metric.name];
  if (!target) return [];
  const parts = Object.entries(target.by ?? {}).flatMap(([dimension, values]) =>
    Object.entries(values).map(([value, budget]) => ({
      ...budget,
      label: value,
      filter: { dimension, values: [value], exclude: false },
    })),
  );
  return [{ ...target, label: "", filter: undefined }, ...parts].flatMap(({ monthly, flights = [], label, filter }) => [
    ...(monthly === undefined
      ? []
      : monthsIn(days).map((range) => ({ label, range, amount: monthly, filter, isFlight: false }))),
    ...flights
      .filter((flight) => overlaps(flight, days))
      .map(({ name = "Flight", from, to, amount }) => ({
        label: [label, name].filter(Boolean).join(", "),
        range: { from, to },
        amount,
        filter,
        isFlight: true,
      })),
  ]);
}

export const isFor = ({ filter }: Allowance, filters: Filter[]): boolean =>
  filters.length === Number(filter !== undefined) &&
  filters.every(
    ({ dimension, values, exclude }) =>
      !exclude && dimension === filter?.dimension && values.join() === filter.values.join(),
  );

export const isAskedFor = (allowance: Allowance, { filters, dimensions }: Analysis): boolean =>
  (filters.length === 0 || isFor(allowance, filters)) &&
  dimensions.every((name) => allowance.filter?.dimension === name);

/** "At least 1.5 and at most 4". Empty with no limit. */
export function limitsOf({ min, max }: { min?: number; max?: number }, shown: (value: number) => string): string {
  return listOf([
    ...(min === undefined ? [] : [`at least ${shown(min)}`]),
    ...(max === undefined ? [] : [`at most ${shown(max)}`]),
  ]);
}

/** A monthly amount's share of some days. */
export function proRata(monthly: number, days: Range): number {
  return monthsIn(days).reduce(
    (sum, month) => sum + (monthly * lengthOf(intersection(month, days))) / lengthOf(month),
    0,
  );
}
