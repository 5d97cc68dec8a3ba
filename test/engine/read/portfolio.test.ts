import { expect, test } from "vitest";
import { readPortfolio } from "../../../src/engine/read/rules/grammar/portfolio.ts";

test.each([
  [["Morning! How're my clients doing today?", "client roll-up", "who's in trouble", "my portfolio"], { of: "health" }],
  [
    ["which clients are over budget?", "are any of my accounts overspending", "who's over pace"],
    { of: "budgets", side: "over", question: "pacing" },
  ],
  [
    ["which of my clients were under budget last month"],
    { of: "budgets", side: "under", question: "pacing last month" },
  ],
  [["rank my clients by CPC", "please sort clients by CPC"], { of: "figures", question: "CPC", order: "top" }],
  [
    ["which client has the lowest CPC in Q3?", "rank my clients by CPC in Q3, lowest first"],
    { of: "figures", question: "CPC in Q3", order: "lowest" },
  ],
  [["which client spent the most last week"], { of: "figures", question: "spent last week", order: "highest" }],
  [
    ["spend for each of my clients last month", "spend last month by client", "compare my clients on spend last month"],
    { of: "figures", question: "spend last month" },
  ],
])("%j", (messages, view) => {
  for (const message of messages)
    expect(readPortfolio(message, undefined)).toEqual({ kind: "portfolio", view, message });
});

test("a digest keeps the words of its question, or of the last one", () => {
  const cadence = { weekdays: [1], hour: 8, minute: 0 };
  const digest = (message: string) => ({ kind: "portfolioDigest", message, cadence });
  expect(readPortfolio("send me my roll-up every Monday at 8", undefined)).toEqual(digest("my roll-up"));
  expect(readPortfolio("every Monday at 8, send me which clients are over budget", undefined)).toEqual(
    digest("which clients are over budget"),
  );
  expect(readPortfolio("send me this every Monday at 8", "rank my clients by CPC")).toEqual(
    digest("rank my clients by CPC"),
  );
});

test.each(["", "spend for the client", "new clients by week", "send me this every Monday", "who spent the most"])(
  "%j is about one client",
  (message) => expect(readPortfolio(message, undefined)).toBeUndefined(),
);
