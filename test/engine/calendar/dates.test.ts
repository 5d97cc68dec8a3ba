import { expect, test } from "vitest";
import { type Comparison, likeForLike, resolveBaseline } from "../../../src/engine/calendar/comparison.ts";
import { type Calendar, todayIn } from "../../../src/engine/calendar/days.ts";
import { type BoundedPeriod, resolvePeriod } from "../../../src/engine/calendar/period.ts";
import { readPeriodPhrase } from "../../../src/engine/calendar/phrases.ts";

const usual: Calendar = { today: "2026-11-18", weekStarts: 1, fiscalYearStarts: 7, dayFirst: true };

function datesOf(phrase: string, calendar: Calendar) {
  return resolvePeriod(readPeriodPhrase(phrase, calendar) as BoundedPeriod, calendar);
}

test.each<[string, string, string, Partial<Calendar>?]>([
  ["yesterday", "2026-11-17", "2026-11-17"],
  ["today", "2026-11-18", "2026-11-18"],
  ["past 7 days", "2026-11-11", "2026-11-17"],
  ["this week", "2026-11-16", "2026-11-17"],
  ["this week", "2026-11-15", "2026-11-17", { weekStarts: 7 }],
  ["this week", "2026-11-09", "2026-11-15", { today: "2026-11-16" }],
  ["MTD", "2026-10-01", "2026-10-31", { today: "2026-11-01" }],
  ["QTD", "2026-10-01", "2026-11-17"],
  ["year to date", "2026-01-01", "2026-11-17"],
  ["last year to date", "2025-01-01", "2025-11-17"],
  ["last week", "2026-11-09", "2026-11-15"],
  ["last month", "2028-02-01", "2028-02-29", { today: "2028-03-31" }],
  ["last three months", "2026-08-01", "2026-10-31"],
  ["last 2 quarters", "2026-04-01", "2026-09-30"],
  ["2 weeks ago", "2026-11-02", "2026-11-08"],
  ["November", "2026-11-01", "2026-11-17"],
  ["December", "2025-12-01", "2025-12-31"],
  ["last November", "2025-11-01", "2025-11-30"],
  ["Oct '25", "2025-10-01", "2025-10-31"],
  ["October last year", "2025-10-01", "2025-10-31"],
  ["Q3", "2026-07-01", "2026-09-30"],
  ["H1 2025", "2025-01-01", "2025-06-30"],
  ["fiscal Q2", "2026-10-01", "2026-11-17"],
  ["fiscal Q3", "2026-01-01", "2026-03-31"],
  ["Q1 FY26", "2025-07-01", "2025-09-30"],
  ["FY26", "2025-07-01", "2026-06-30"],
  ["FY 2025/26", "2025-07-01", "2026-06-30"],
  ["FY26", "2026-01-01", "2026-11-17", { fiscalYearStarts: 1 }],
  ["this financial year", "2026-07-01", "2026-11-17"],
  ["last fiscal year", "2025-07-01", "2026-06-30"],
  ["since 1 October", "2026-10-01", "2026-11-17"],
  ["since the start of the year", "2026-01-01", "2026-11-17"],
  ["after 10 Nov", "2026-11-11", "2026-11-17"],
  ["between the 1st and 15th of October", "2026-10-01", "2026-10-15"],
  ["25th to 5th Nov", "2026-10-25", "2026-11-05"],
  ["September up to the 15th", "2026-09-01", "2026-09-15"],
  ["1 December to 15 January", "2025-12-01", "2026-01-15"],
  ["Nov to Jan", "2025-11-01", "2026-01-31"],
  ["Jan-Mar 2025", "2025-01-01", "2025-03-31"],
  ["3/10/2026", "2026-10-03", "2026-10-03"],
  ["3/10/2026", "2026-03-10", "2026-03-10", { dayFirst: false }],
  ["2026-10-01 to 2026-10-05", "2026-10-01", "2026-10-05"],
  ["last weekend", "2026-11-14", "2026-11-15"],
  ["Monday last week", "2026-11-09", "2026-11-09"],
  ["w/c 2 Nov", "2026-11-02", "2026-11-08"],
  ["last 10 days of Q3", "2026-09-21", "2026-09-30"],
])("%s is %s to %s", (phrase, from, to, changes) => {
  expect(datesOf(phrase, { ...usual, ...changes })).toMatchObject({ from, to });
});

test.each<[string, Comparison, string, string]>([
  ["MTD", { kind: "previous" }, "2026-10-01", "2026-10-17"],
  ["last 14 days", { kind: "previous" }, "2026-10-21", "2026-11-03"],
  ["September", { kind: "previous" }, "2026-08-01", "2026-08-31"],
  ["last 3 months", { kind: "previous" }, "2026-05-01", "2026-07-31"],
  ["this week", { kind: "earlier", unit: "week" }, "2026-11-09", "2026-11-10"],
  ["February 2025", { kind: "earlier", unit: "year" }, "2024-02-01", "2024-02-29"],
  [
    "QTD",
    { kind: "period", period: { kind: "named", unit: "quarter", index: 1, year: 2026, fiscal: false } },
    "2026-01-01",
    "2026-02-17",
  ],
])("%s against %j is %s to %s", (phrase, comparison, from, to) => {
  const dates = datesOf(phrase, usual);
  expect(likeForLike(resolveBaseline(dates, comparison, usual), dates, dates.to)).toEqual({ from, to });
});

test.each(["31 February 2026", "13/13/2026", "15 October 2026 to 1 October 2026"])(
  "%s gets a question back",
  (phrase) => {
    expect(() => datesOf(phrase, usual)).toThrow(/Which (day|dates) do you mean/);
  },
);

test.each(["", "last", "last week or so"])("%j is no period", (phrase) => {
  expect(readPeriodPhrase(phrase, usual)).toBeUndefined();
});

test("today is the client's today", () => {
  const now = new Date("2026-11-18T13:30:00Z");
  expect([todayIn("Australia/Sydney", now), todayIn("America/Denver", now)]).toEqual(["2026-11-19", "2026-11-18"]);
});
