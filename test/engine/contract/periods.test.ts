import { expect, test } from "vitest";
import { resolvePeriod } from "../../../src/engine/calendar/period.ts";
import { readPeriodPhrase } from "../../../src/engine/calendar/phrases.ts";
import { calendarOf } from "../../../src/engine/contract/contract.ts";
import { loadContracts } from "../../../src/engine/contract/load.ts";
import { agencyWith, converse, engineOn, TODAY } from "../../support/agency.ts";

const withPeriods = (own: string, inherited = "{}") =>
  agencyWith({
    "_base.yaml": [["version: 1", `version: 1\nperiods: ${inherited}`]],
    "acme.yaml": [["client: acme", `client: acme\nperiods: ${own}`]],
  });

const engine = engineOn(
  withPeriods(
    "{ launch_phase: { aka: [the big push], from: 2026-10-01, to: 2026-10-04 }, cyber_week: { from: 11-20, to: 11-30 } }",
    "{ peak: { label: Peak season, from: 11-15, to: 01-05 }, late_winter: { from: 02-01, to: 02-29 } }",
  ),
);
const calendar = calendarOf(engine.contracts.get("acme"), new Date(), TODAY);

test.each([
  ["launch phase", "2026-10-01", "2026-10-04"],
  ["during the big push", "2026-10-01", "2026-10-04"],
  ["peak season", "2026-11-15", "2026-11-17"],
  ["peak last year", "2025-11-15", "2026-01-05"],
  ["late winter", "2026-02-01", "2026-02-28"],
  ["late winter 2024", "2024-02-01", "2024-02-29"],
  ["Cyber Week", "2025-11-20", "2025-11-30"],
  ["after the launch phase", "2026-10-05", "2026-11-17"],
  ["launch phase to Halloween", "2026-10-01", "2026-10-31"],
])("%s is %s to %s", (phrase, from, to) => {
  expect(resolvePeriod(readPeriodPhrase(phrase, calendar), calendar)).toMatchObject({ from, to });
});

test("a period that did not run that year, or has left the contract, gets a question back", () => {
  expect(() => resolvePeriod(readPeriodPhrase("launch phase 2025", calendar), calendar)).toThrow(/no dates for/);
  expect(() => resolvePeriod({ kind: "occasion", name: "gone", year: null }, calendar)).toThrow(/no longer has/);
});

// Added up from search.csv and social.csv.
test.each([
  ["spend during the launch phase", 520, "2026-10-01", "2026-10-04"],
  ["spend on Halloween", 180, "2026-10-31", "2026-10-31"],
  ["spend Monday to Friday last week", 100, "2026-11-09", "2026-11-13"],
  ["spend in week 45", 40, "2026-11-02", "2026-11-08"],
  ["spend before 30 September", 181, "2025-09-01", "2026-09-29"],
  ["spend up to 10 November", 1431, "2025-09-01", "2026-11-10"],
  ["spend until 30 September", 331, "2025-09-01", "2026-09-30"],
])("%s is %d", async (question, spend, from, to) => {
  expect(await converse(engine, "acme", question)).toMatchObject({ rows: [{ spend }], period: { from, to } });
});

test.each(["spend before 2024", "spend on Monday 3 October"])("%s gets no number", async (question) => {
  expect(await converse(engine, "acme", question)).toMatchObject({ status: "clarify", rows: [] });
});

test.each([
  ["{ q4: { from: 10-01, to: 12-24 } }", /already means other dates/],
  ["{ sale: { aka: [Black Friday], from: 11-20, to: 11-30 } }", /call the period black_friday/],
  ["{ a_sale: { from: 01-01, to: 01-02 }, other: { aka: [a sale], from: 02-01, to: 02-02 } }", /names both/],
  ["{ sale: { from: 2026-06-01, to: 06-14 } }", /in both from and to/],
  ["{ sale: { from: 2026-06-14, to: 2026-06-01 } }", /from, and then to/],
  ["{ sale: { from: 02-30, to: 03-01 } }", /Use a date such as/],
])("%s is a problem", (periods, message) => {
  expect(() => loadContracts(withPeriods(periods))).toThrow(message);
});
