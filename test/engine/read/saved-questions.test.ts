import { expect, test } from "vitest";
import { partsOf } from "../../../src/engine/answer/parts.ts";
import { agencyWith, converse, engineOn } from "../../support/agency.ts";

const SHARED = `questions:
  wasted_spend: { aka: [waste], ask: campaigns that spent over 50 with no leads }
  pulse: { ask: [spend last month, clicks by platform last month] }
  muddle: { ask: spend on the wireless }
metrics:`;
const engine = engineOn(agencyWith({ "_base.yaml": [["metrics:", SHARED]] }));
const ask = (thread: string, client = "acme") => converse(engine, client, ...thread.split(" / "));

test.each([
  ["wasted spend in October", [{ campaign: "Café Awareness", spend: 200, leads: 0 }]],
  ["Meta waste in October", [{ campaign: "Café Awareness", spend: 200, leads: 0 }]],
  ["wasted spend for Google in October", []],
  ["wasted spend in October / and in November?", [{ campaign: "Lenses Video", spend: 70, leads: 0 }]],
])("an inherited question takes dates and filters: %s", async (thread, rows) => {
  expect(await ask(thread)).toMatchObject({ status: "answered", rows });
});

test("the answer says what it stands for", async () => {
  expect((await ask("waste")).notes.join(" ")).toContain("campaigns that spent over 50 with no leads");
});

test("one with several parts gives each, and new dates replace its own", async () => {
  const spendIn = async (thread: string) => partsOf(await ask(thread)).map(({ rows }) => rows);
  expect(await spendIn("pulse")).toEqual([
    [{ spend: 1000 }],
    [
      { platform: "Google", clicks: 140 },
      { platform: "Meta", clicks: 110 },
    ],
  ]);
  expect((await spendIn("pulse for September"))[0]).toEqual([{ spend: 200 }]);
});

test.each([
  ["muddle in October", "acme"],
  ["wasted spend in October", "zenith"],
])("one that cannot be read for this client gives no number: %s", async (question, client) => {
  expect(await ask(question, client)).toMatchObject({ status: "clarify", rows: [] });
});
