import fc from "fast-check";
import { Temporal } from "temporal-polyfill";
import { expect, test } from "vitest";
import { add, UNITS, weekdayOf } from "../../../src/engine/calendar/days.ts";

const DURATIONS = {
  day: ["days", 1],
  week: ["weeks", 1],
  month: ["months", 1],
  quarter: ["months", 3],
  half: ["months", 6],
  year: ["years", 1],
} as const;

test("arithmetic on days agrees with Temporal's, at the ends of months too", () => {
  const date = fc
    .record({ year: fc.integer({ min: 1996, max: 2104 }), month: fc.nat(11), day: fc.constantFrom(1, 15, 29, 30, 31) })
    .map(({ year, month, day }) => Temporal.PlainDate.from({ year, month: month + 1, day }));
  const agrees = fc.property(date, fc.integer({ min: -60, max: 60 }), fc.constantFrom(...UNITS), (day, count, unit) => {
    const [name, size] = DURATIONS[unit];
    expect(add(day.toString(), count, unit)).toBe(day.add({ [name]: count * size }).toString());
    expect(weekdayOf(day.toString())).toBe(day.dayOfWeek);
  });
  fc.assert(agrees, { seed: 1, numRuns: 500 });
});
