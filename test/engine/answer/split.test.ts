import fc from "fast-check";
import { expect, test } from "vitest";
import { effectOf, remainderOf, type Sums, topAndBottom } from "../../../src/engine/answer/analyses/why/split.ts";

const figure = fc.oneof(
  fc.constant(0),
  fc.integer({ min: -50, max: 5000 }).map((n) => n / 4),
);
const pair = fc.tuple(figure, figure);
const part = fc.record({ top: pair, bottom: pair });
const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
const RUNS = { seed: 8, numRuns: 500 };

test("the parts and the overlap add up to the change in a ratio, as do mix and rate, and top and bottom", () => {
  fc.assert(
    fc.property(fc.array(part, { minLength: 1, maxLength: 8 }), part, (parts, whole) => {
      fc.pre(whole.bottom.every((bottom) => bottom !== 0));
      const change = whole.top[1] / whole.bottom[1] - whole.top[0] / whole.bottom[0];
      const effects = [...parts, remainderOf(whole, parts)].map((one) => effectOf(one, whole));
      expect(sum(effects.map(({ effect }) => effect))).toBeCloseTo(change, 5);
      expect(sum(effects.flatMap(({ mix, rate }) => [mix, rate]))).toBeCloseTo(change, 5);
      expect(sum(topAndBottom(whole.top, whole.bottom))).toBeCloseTo(change, 5);
    }),
    RUNS,
  );
});

test("the parts and the overlap add up to the change in a sum", () => {
  fc.assert(
    fc.property(fc.array(fc.record({ top: pair }), { minLength: 1 }), pair, (parts, top) => {
      const effects = [...parts, remainderOf({ top }, parts)].map((one) => effectOf(one, { top }).effect);
      expect(sum(effects)).toBeCloseTo(top[1] - top[0], 5);
    }),
    RUNS,
  );
});

test("moving volume between rows whose own ratios hold is all mix", () => {
  const cheap: Sums = { top: [100, 50], bottom: [10, 5] };
  const dear: Sums = { top: [300, 450], bottom: [10, 15] };
  const effects = [cheap, dear].map((one) => effectOf(one, { top: [400, 500], bottom: [20, 20] }));
  expect(effects.map(({ mix, rate }) => [mix, rate])).toEqual([
    [2.5, 0],
    [2.5, 0],
  ]);
});
