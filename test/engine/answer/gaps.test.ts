import { describe, expect, test } from "vitest";
import { steadyAgency } from "../../support/steady-agency.ts";

const steady = steadyAgency();
const late = steadyAgency({ lastSocialDay: "2026-11-12" });
const paused = steadyAgency({
  lastSocialDay: "2026-11-12",
  contract: ["table: meta,", "table: meta, loaded_through: MAX(loaded),"],
});
const outage = steadyAgency({ quietSocialDays: ["2026-10-13", "2026-10-14", "2026-10-15"] });
const wordsOf = ({ text, notes }) => [text, ...notes].join(" ");

describe("is the data up to date?", () => {
  test.each([
    ["it is", steady, /^The data is up to date/],
    ["a source is behind", late, /Meta Ads is 5 days behind/],
    ["ads stopped, and the feed did not", paused, /^The data is up to date/],
  ])("%s", async (_, { ask }, said) => {
    expect((await ask("is the data up to date?")).text).toMatch(said);
  });
});

describe("did anything stop spending?", () => {
  test.each([
    ["nothing did", steady, "this month", /^No platform stopped spending/],
    ["one did", paused, "this month", /Meta had no spend for 5 days after 12 Nov 2026, against about £50\.00/],
    ["one stopped and started", outage, "in October", /Meta had no spend during 13.+15 Oct 2026 and then started/],
    ["a late feed is no stop", late, "this month", /^No platform stopped spending .* in the days that have loaded/],
  ])("%s", async (_, { ask }, when, said) => {
    expect((await ask(`did anything stop spending ${when}?`)).text).toMatch(said);
  });
});

test.each(["anything unusual in October?", "why did spend fall in October vs August?"])(
  "three days at zero on one platform are found without naming it: %s",
  async (question) => {
    expect(wordsOf(await outage.ask(question))).toMatch(/Meta.*13.+15 Oct/);
    expect(wordsOf(await steady.ask(question))).not.toMatch(/13.+15 Oct/);
  },
);

test("a day that is odd in one source is named", async () => {
  const { ask } = steadyAgency({ extra: "2026-10-20,Search,400,0,\n" });
  expect((await ask("why did spend go up in October?")).notes).toContain(
    "Spend for Google Ads on 20 Oct 2026 came to £500.00, against a usual £100.00.",
  );
});
