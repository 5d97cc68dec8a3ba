import fc from "fast-check";
import { expect, test } from "vitest";
import { type Calendar, UNITS } from "../../../src/engine/calendar/days.ts";
import { HOLIDAYS } from "../../../src/engine/calendar/holidays.ts";
import type { Period } from "../../../src/engine/calendar/period.ts";
import { readPeriodPhrase } from "../../../src/engine/calendar/phrases.ts";
import { writePeriod } from "../../../src/engine/calendar/write-period.ts";

const sale = { name: "sale_2", label: "Mid-season sale", aka: [], rangeIn: () => undefined };
const usual: Calendar = { today: "2026-11-18", weekStarts: 1, fiscalYearStarts: 7, dayFirst: true, periods: [sale] };

const is = fc.constant;
const upTo = (max: number, min = 1) => fc.integer({ min, max });
const [unit, fiscal, year] = [fc.constantFrom(...UNITS), fc.boolean(), fc.option(upTo(2099, 2000), { freq: 2 })];
const named = (name: string, most: number, more = {}) =>
  fc.record({ kind: is("named"), unit: is(name), index: upTo(most), year, fiscal, ...more });
const point = fc.oneof(
  fc.record({ kind: is("ago"), unit, count: fc.oneof(upTo(2, 0), upTo(60), upTo(1900)), fiscal }),
  fc.record({ kind: is("date"), month: upTo(12), day: upTo(31), year }),
  fc.record({ kind: is("week"), index: upTo(53), year }),
  fc.record({ kind: is("occasion"), name: fc.constantFrom(...[sale, ...HOLIDAYS].map(({ name }) => name)), year }),
  // 3 October 2026 is a Saturday.
  fc.record({ kind: is("date"), month: is(10), day: is(3), year: is(2026), weekday: upTo(5) }),
  named("month", 12, { fiscal: is(false) }),
  named("quarter", 4),
  named("half", 2),
  named("year", 1, { year: upTo(2099, 2000) }),
);
const period = fc.oneof(
  point,
  is({ kind: "all_time" }),
  fc.record({ kind: is("until"), to: point, inclusive: fc.boolean() }),
  fc.record({ kind: is("weekdays"), from: upTo(7), to: upTo(7), weeksAgo: upTo(4, 0) }),
  fc.record({ kind: is("last"), unit, count: fc.oneof(upTo(2), upTo(1900)), fiscal }),
  { weight: 4, arbitrary: fc.record({ kind: is("between"), from: point, to: fc.option(point) }) },
);

test("whatever is written is read back as the same period", () => {
  const roundTrip = fc.property(period, fc.boolean(), (one, dayFirst) => {
    const calendar = { ...usual, dayFirst };
    const words = writePeriod(one as Period, calendar);
    expect(readPeriodPhrase(words, calendar), words).toEqual(one);
  });
  fc.assert(roundTrip, { seed: 7, numRuns: Number(process.env.RUNS ?? 2000) });
});

test.each([
  "yesterday",
  "last month",
  "last 7 days",
  "3 weeks ago",
  "October",
  "Q1 FY2026",
  "Black Friday 2025",
  "week 45 of 2025",
  "before 1 November",
  "Monday to Friday last week",
  "since 1 October",
  "1 December 2025 to 15 January 2026",
])("%s is written as people say it", (words) => {
  expect(writePeriod(readPeriodPhrase(words, usual) as Period, usual)).toBe(words);
});

test("a period that no phrase gives is written as its dates", () => {
  const thirdFiscalMonth = { kind: "named", unit: "month", index: 3, year: 2026, fiscal: true } as const;
  expect(writePeriod(thirdFiscalMonth, usual)).toBe("1 September 2025 to 30 September 2025");
});
