import { describe, expect, test } from "vitest";
import { type Comparison, likeForLike, resolveBaseline } from "../../../src/engine/calendar/comparison.ts";
import { type Calendar, countryOf } from "../../../src/engine/calendar/days.ts";
import { HOLIDAYS } from "../../../src/engine/calendar/holidays.ts";
import { type BoundedPeriod, periodSchema, resolvePeriod } from "../../../src/engine/calendar/period.ts";
import { readPeriod, readPeriodPhrase } from "../../../src/engine/calendar/phrases.ts";
import { AskBack } from "../../../src/lib/outcomes.ts";
import { Cursor, tokenise } from "../../../src/lib/text/tokens.ts";

// Weekdays, ISO weeks and Easter were worked out with Python's datetime, apart from the code under test.

const usual: Calendar = { today: "2026-11-18", weekStarts: 1, fiscalYearStarts: 7, dayFirst: true, country: "GB" };
const US = { country: "US", dayFirst: false, weekStarts: 7 };

function datesOf(phrase: string, changes: Partial<Calendar> = {}) {
  const calendar = { ...usual, ...changes };
  return resolvePeriod(periodSchema.parse(readPeriodPhrase(phrase, calendar)) as BoundedPeriod, calendar);
}

function table(rows: [phrase: string, dates: string, changes?: Partial<Calendar>][]) {
  test.each(rows)("%s is %s", (phrase, dates, changes) => {
    const [from, to = from] = dates.split(" ");
    expect(datesOf(phrase, changes)).toMatchObject({ from, to });
  });
}

describe("holidays", () => {
  table([
    ["Black Friday", "2025-11-28"],
    ["Black Friday", "2026-11-27", { today: "2026-11-27" }],
    ["black-friday 2019", "2019-11-29"],
    ["Black Friday 2018", "2018-11-23"],
    ["this Black Friday", "2026-11-27"],
    ["last year's Cyber Monday", "2025-12-01"],
    ["Cyber Monday last year", "2025-12-01", { today: "2026-12-20" }],
    ["Cyber week", "2025-11-27 2025-12-01"],
    ["BFCM", "2026-11-27 2026-11-28", { today: "2026-11-29" }],
    ["Christmas Day", "2025-12-25"],
    ["New Year’s Eve", "2025-12-31"],
    ["new years day", "2026-01-01"],
    ["St. Patrick's Day", "2026-03-17"],
    ["Halloween", "2026-10-31"],
    ["Easter Monday", "2026-04-06", US],
    ["Good Friday 2024", "2024-03-29", { country: undefined }],
    ["Easter Sunday", "2026-04-12", { country: "GR" }],
    ["Easter weekend last year", "2025-04-18 2025-04-21"],
    ["Mother's Day", "2026-03-15"],
    ["Mother's Day", "2026-05-10", US],
    ["Father's Day", "2026-09-06", { country: "AU" }],
    ["Thanksgiving", "2025-11-27", US],
    ["Thanksgiving", "2026-10-12", { country: "CA" }],
    ["Labor Day", "2026-09-07", US],
    ["Independence Day", "2026-07-04", US],
    ["the August bank holiday", "2026-08-31"],
    ["Chinese New Year", "2026-02-17", { country: "SG" }],
    ["Good Friday to Easter Monday", "2026-04-03 2026-04-06"],
    ["between Black Friday and Cyber Monday 2024", "2024-11-29 2024-12-02"],
    ["Black Friday to Christmas", "2025-11-28 2025-12-25"],
    ["Boxing Day to New Year's Day", "2025-12-26 2026-01-01"],
    ["since Easter", "2026-04-05 2026-11-17"],
    ["after Halloween", "2026-11-01 2026-11-17"],
    ["the week before Black Friday", "2025-11-21 2025-11-27"],
    ["the day after Boxing Day", "2025-12-27"],
    ["the week of Black Friday", "2025-11-24 2025-11-30"],
  ]);

  test("every one has a date in some country", () => {
    const countries = ["US", "GB", "IE", "NZ", "FR", "SG", "CA", "AU"];
    const undated = HOLIDAYS.filter((one) => !countries.some((country) => one.rangeIn(2026, country)));
    expect(HOLIDAYS.length).toBeGreaterThan(40);
    expect(undated.map(({ name }) => name)).toEqual([]);
  });

  test("one is stored by name, so it moves on with the years", () => {
    expect(readPeriodPhrase("Black Friday", usual)).toEqual({ kind: "occasion", name: "black_friday", year: null });
  });

  test("the country is the locale's", () => {
    expect(["en-AU", "fr-CA", "de", "en"].map(countryOf)).toEqual(["AU", "CA", "DE", undefined]);
  });

  const lastYear: Comparison = { kind: "earlier", unit: "year" };
  test.each<[string, Comparison, string, string, string?]>([
    ["Black Friday", lastYear, "2024-11-29", "2024-11-29"],
    ["Good Friday to Easter Monday", lastYear, "2025-04-18", "2025-04-21"],
    ["Cyber Week", lastYear, "2025-11-27", "2025-11-28", "2026-11-28"],
    ["since Black Friday", lastYear, "2025-11-28", "2025-12-01", "2026-12-01"],
    [
      "yesterday",
      { kind: "period", period: { kind: "occasion", name: "halloween", year: null } },
      "2026-10-31",
      "2026-10-31",
    ],
  ])("%s against %j is %s to %s", (phrase, comparison, from, to, today = usual.today) => {
    const dates = datesOf(phrase, { today });
    expect(likeForLike(resolveBaseline(dates, comparison, usual), dates, dates.to)).toEqual({ from, to });
  });
});

describe("weeks and weekdays", () =>
  table([
    ["week 45", "2026-11-02 2026-11-08"],
    ["week 45", "2026-11-01 2026-11-07", US],
    ["wk47", "2026-11-16 2026-11-17"],
    ["week 50", "2025-12-08 2025-12-14"],
    ["week 1", "2025-12-29 2026-01-04"],
    ["2020-W53", "2020-12-28 2021-01-03"],
    ["week forty five last year", "2025-11-03 2025-11-09"],
    ["weeks 40-45", "2026-09-28 2026-11-08"],
    ["week 50 to week 2", "2025-12-08 2026-01-11"],
    ["Monday to Friday last week", "2026-11-09 2026-11-13"],
    ["Monday to Friday last week", "2026-11-09 2026-11-13", { today: "2026-11-22" }],
    ["last week, Mon-Fri", "2026-11-09 2026-11-13"],
    ["Sunday to Tuesday last week", "2026-11-08 2026-11-10", US],
    ["Monday to Friday this week", "2026-11-16 2026-11-17"],
    ["between Tuesday and Thursday two weeks ago", "2026-11-03 2026-11-05"],
    ["Monday to Friday", "2026-11-09 2026-11-13"],
    ["Friday to Monday", "2026-11-13 2026-11-16"],
    ["Tuesday two weeks ago", "2026-11-03"],
    ["Saturday 3 October", "2026-10-03"],
    ["3 October (Saturday)", "2026-10-03"],
    ["Tuesday the third", "2026-11-03"],
    ["Monday 2 to Friday 6 November", "2026-11-02 2026-11-06"],
    ["Mon 3 Nov to Fri 7 Nov 2025", "2025-11-03 2025-11-07"],
  ]));

describe("ways to write a day", () =>
  table([
    ["the third of October", "2026-10-03"],
    ["October twenty-first", "2026-10-21"],
    ["the first to the thirty first of August", "2026-08-01 2026-08-31"],
    ["since the tenth", "2026-11-10 2026-11-17"],
    ["25/10", "2026-10-25", US],
    ["10/25/2026", "2026-10-25"],
    ["1/10 to 25/10", "2026-10-01 2026-10-25", US],
    ["last forty-five days", "2026-10-04 2026-11-17"],
  ]));

describe("what a model may state", () =>
  table([
    ["2026-10-01/2026-10-15", "2026-10-01 2026-10-15"],
    ["2026-10-01..2026-10-15", "2026-10-01 2026-10-15"],
    ["from 2026-10-01 through 2026-10-15", "2026-10-01 2026-10-15"],
    ["October 1–15, 2026", "2026-10-01 2026-10-15"],
    ["2026-Q3", "2026-07-01 2026-09-30"],
    ["2026-10", "2026-10-01 2026-10-31"],
    ["over the past 30 days", "2026-10-19 2026-11-17"],
    ["during the month of October.", "2026-10-01 2026-10-31"],
    ["for the previous month", "2026-10-01 2026-10-31"],
    ["last_7_days", "2026-11-11 2026-11-17"],
    ["from last week", "2026-11-09 2026-11-15"],
    ["from 1 October", "2026-10-01 2026-11-17"],
    ["in the first half of October", "2026-10-01 2026-10-15"],
    ["second half of last month", "2026-10-16 2026-10-31"],
    ["first half of November", "2026-11-01 2026-11-09", { today: "2026-11-10" }],
    ["first half of 2025", "2025-01-01 2025-06-30"],
    ["the third quarter of 2025", "2025-07-01 2025-09-30"],
    ["second week of Q3", "2026-07-08 2026-07-14"],
    ["end of Q3", "2026-09-30"],
    ["the 7 days ending 15 November", "2026-11-09 2026-11-15"],
    ["the day before yesterday", "2026-11-16"],
    ["after 1 October and before 1 November", "2026-10-02 2026-10-31"],
  ]));

test.each([
  ["before 1 November", "2026-10-31"],
  ["until 1 November", "2026-11-01"],
  ["up to the end of Q3", "2026-09-30"],
  ["until the start of October", "2026-09-30"],
  ["before Christmas", "2025-12-24"],
  ["up to 2025", "2025-12-31"],
  ["until November", "2026-11-17"],
])("%s has no start, and ends on %s", (phrase, to) => {
  expect(datesOf(phrase)).toMatchObject({ openStart: true, to });
  expect(() => resolveBaseline(datesOf(phrase), { kind: "previous" }, usual)).toThrow(AskBack);
});

test.each<[string, RegExp, Partial<Calendar>?]>([
  ["Monday 3 October", /is a Saturday, not a Monday/],
  ["3 October, Monday", /is a Saturday, not a Monday/],
  ["Monday 3rd", /is a Tuesday, not a Monday/],
  ["since Monday 3 October", /not a Monday/],
  ["after Monday 3 October", /not a Monday/],
  ["before Monday 3/10", /not a Monday/],
  ["week of Monday 3 October", /not a Monday/],
  ["Monday 2 to Thursday 6 November", /is a Friday, not a Thursday/],
  ["10/25", /does not exist/],
  ["week 53 2025", /no such week/],
  ["Thanksgiving", /no dates for Thanksgiving/],
  ["Mother's Day", /no dates for/, { country: undefined }],
  ["Labour Day", /region to region/, { country: "AU" }],
])("%s gets a question back", (phrase, question, changes) => {
  expect(() => datesOf(phrase, changes)).toThrow(question);
});

test.each(["the past week", "past month", "Christmas", "Memorial Day weekend", "week 54", "in the", "before"])(
  "%j is no period",
  (phrase) => {
    expect(readPeriodPhrase(phrase, usual)).toBeUndefined();
  },
);

test.each([
  ["by | week 1 to 15 October", undefined],
  ["by | day after 1 November", undefined],
  ["top | 3 days before Christmas", undefined],
  ["spend | up to 2000", undefined],
  ["show | the second", undefined],
  ["in | October third best campaign", "October"],
  ["on | 3 October, Monday 5 October", "3 October"],
])("in %j, the period at the bar is %j", (message, words) => {
  const [before, after] = message.split("| ");
  const tokens = tokenise(before + after);
  const cursor = new Cursor(tokens, tokenise(before).length);
  expect(readPeriod(cursor, usual) && (before + after).slice(before.length, cursor.previous?.end)).toBe(words);
});
