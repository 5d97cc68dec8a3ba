import { expect, test } from "vitest";
import { runCli } from "../../support/cli.ts";
import { drafted } from "../../support/drafting.ts";

const tracker = (heading: string, dates: string[]) =>
  drafted({
    "a.csv": [
      `${heading},Channel,Spend`,
      ...dates.flatMap((date, i) => [`${date},Google,${2 ** i}`, `${date},Meta,${100 * 2 ** i}`]),
    ].join("\n"),
  });
const monthly = await tracker("Month", ["Aug 2026", "Sep 2026", "Oct 2026", "Nov 2026"]);
const weekly = await tracker("Week", ["2026-10-19", "2026-10-26", "2026-11-02", "2026-11-09"]);
const files = { monthly, weekly };

test.each([
  ["monthly", "spend in October", 404],
  ["monthly", "spend this month", 808],
  ["monthly", "spend this year", 1515],
  ["weekly", "spend last week", 808],
  ["weekly", "spend from 26 October to 8 November", 606],
  ["weekly", "spend, all time", 1515],
] as const)("%s rows answer %s", async (file, question, spend) => {
  const { rows, notes } = await files[file].ask(question);
  expect(rows).toEqual([{ spend }]);
  expect(notes.join()).not.toContain("behind");
});

test.each([
  ["monthly", "spend on 15 October"],
  ["monthly", "spend on 1 November"],
  ["monthly", "spend in the last 30 days"],
  ["monthly", "spend by week in October"],
  ["monthly", "spend at weekends in October"],
  ["monthly", "spend this month vs last month"],
  ["weekly", "spend in October"],
  ["weekly", "spend by month, all time"],
  ["weekly", "daily spend last week"],
] as const)("%s rows give no number for %s", async (file, question) => {
  expect(await files[file].ask(question)).toMatchObject({ status: "clarify", reason: "cannot_split" });
});

test.each(["monthly", "weekly"] as const)("%s rows make a trend, and pass their drafted exam", async (file) => {
  const trend = await files[file].ask(`${file} spend, all time`);
  expect(trend.rows.map(({ spend }) => spend)).toEqual([101, 202, 404, 808]);
  expect((await runCli(["eval", "--contracts", files[file].contracts])).stdout).toContain("PASSED");
});

test("a heading that only mentions a week leaves daily rows alone", async () => {
  const daily = await tracker("Week date", ["2026-11-02", "2026-11-03", "2026-11-09"]);
  expect(await daily.rows("spend on 3 November")).toEqual([{ spend: 202 }]);
});
