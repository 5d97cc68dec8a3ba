import { expect, test } from "vitest";
import { drafted } from "../../support/drafting.ts";

const HEAD = "Month,Channel,Spend,Clicks";
const JAN = ["Jan 2026,Google,101.25,31", "Jan 2026,Meta,52.5,12"];
const FEB = ["Feb 2026,Google,210.1,44", "Feb 2026,Meta,33.33,27"];
const APR = ["Apr 2026,Google,10.01,3", "Apr 2026,Meta,20.02,4"];
const jan = (label: string): string => `Jan 2026,${label},153.75,43`;
const feb = (label: string): string => `Feb 2026,${label},243.43,71`;
const apr = (label: string): string => `Apr 2026,${label},30.03,7`;
const Q1 = "Q1 2026,,397.18,114";

test.each<[string, string[]]>([
  ["below their parts", [...JAN, jan("All channels"), ...FEB, feb("All channels"), ...APR, apr("All channels")]],
  ["above, under any name", [jan("Portfolio"), ...JAN, feb("Portfolio"), ...FEB, apr("Portfolio"), ...APR]],
  ["all at the foot", [...JAN, ...FEB, ...APR, jan("Portfolio"), feb("Portfolio"), apr("Portfolio")]],
  ["for a quarter, before an unfinished one", [...JAN, ...FEB, Q1, ...APR]],
  ["at two levels", [...JAN, jan("All"), ...FEB, feb("All"), Q1, ...APR, apr("All"), "Year,,427.21,121"]],
  ["at two levels, both blank", [...JAN, jan(""), ...FEB, feb(""), Q1, ...APR, apr("")]],
])("subtotals %s are skipped, and months are dates", async (_, lines) => {
  const { rows, said } = await drafted({ "tracker.csv": [HEAD, ...lines].join("\n") });
  expect(await rows("spend and clicks, all time")).toEqual([{ spend: 427.21, clicks: 121 }]);
  expect(await rows("spend in February 2026")).toEqual([{ spend: 243.43 }]);
  expect(said).toContain("skipped as a subtotal");
});

test("the last month of a monthly file is whole", async () => {
  const { ask } = await drafted({ "a.csv": [HEAD, ...JAN, ...FEB].join("\n") });
  expect((await ask("spend in February 2026")).notes.join()).not.toContain("behind");
});

test("rows that only sound like subtotals are counted", async () => {
  const { rows } = await drafted({
    "a.csv": [HEAD, ...JAN, "Jan 2026,All products,6.25,43", "Jan 2026,,40,1"].join("\n"),
  });
  expect(await rows("spend, all time")).toEqual([{ spend: 200 }]);
});

test("a channel with half of each budget is counted, with a warning where it may be a subtotal", async () => {
  const split = (day: string, a: number, b: number): string =>
    `${day},Meta,${a}\n${day},TikTok,${b}\n${day},Google,${a + b}`;
  const file = (...days: string[]) => ({ "a.csv": ["Date,Channel,Spend", ...days].join("\n") });
  const round = await drafted(file(split("2026-10-01", 300, 200), split("2026-10-02", 600, 400)));
  expect(await round.rows("spend, all time")).toEqual([{ spend: 3000 }]);
  expect(round.said).not.toContain("warning");
  const exact = await drafted(file(split("2026-10-01", 300.25, 201), split("2026-10-02", 600.5, 411.25)));
  expect(await exact.rows("spend, all time")).toEqual([{ spend: 3026 }]);
  expect(exact.said).toMatch(/warning: .*Channel is "Google" equal the sum of the others/);
});

test("rows without a date are reported by init and by dated answers", async () => {
  const { said, ask } = await drafted({
    "a.csv": "Date,Channel,Spend\n2026-10-01,Google,10\n,Meta,7\n2026-10-02,Google,20\n,Meta,9",
  });
  expect(said).toMatch(/warning: a: Date is blank in 2 of 4 rows.*fill the date down/);
  expect((await ask("spend on 1 October 2026")).notes.join()).toContain("have no date");
});
