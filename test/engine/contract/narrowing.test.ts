import { expect, test } from "vitest";
import { inspectContracts } from "../../../src/engine/contract/load.ts";
import { forOutsiders } from "../../../src/engine/contract/outsiders.ts";
import { restoreContract, withSettingsOf } from "../../../src/engine/contract/saved.ts";
import { scratch } from "../../support/scratch.ts";

const LIVE = `
version: 1
client: acme
name: Acme
locale: en-GB
timezone: Europe/London
currency: GBP
warehouse: { type: files, dir: data }
access: { slack_channels: [C0OUT], external_channels: [C0OUT] }
sources:
  ads:
    table: ads
    where: account = 1
    gotcha: Rebates are left out.
    dimensions: { campaign: campaign, supplier: supplier }
    measures: { spend: cost, leads: leads, fee: fee }
metrics:
  spend: { format: currency }
  leads: {}
  fee: { internal: true }
  cpl: { formula: spend / leads }
  billed: { formula: fee * 2, public: true }
`;

function saved(from = "", to = "") {
  expect(LIVE).toContain(from);
  const { loaded, problems } = inspectContracts(scratch({ "acme.yaml": LIVE.replace(from, to) }));
  expect(problems).toEqual([]);
  return loaded[0].saved;
}

/** What is served after each of these edits has been saved, and none has passed. */
function servedAfter(...edits: [from: string, to: string][]) {
  const contract = restoreContract(edits.reduce((live, edit) => withSettingsOf(saved(...edit), live), saved()));
  expect(contract.version).toBe(restoreContract(saved()).version);
  expect([...contract.metrics.keys()]).toEqual(["spend", "leads", "fee", "cpl", "billed"]);
  const isOpen = contract.access.external_channels.length > 0;
  return { outsiders: isOpen ? [...forOutsiders(contract).metrics.keys()].join() : "closed", adHoc: contract.ad_hoc };
}

const ALL = "spend,leads,cpl,billed";

test.each([
  ["a metric made internal", "format: currency", "internal: true", "leads,billed"],
  ["public removed", ", public: true", "", "spend,leads,cpl"],
  ["a formula hidden", "spend / leads", "spend / leads, public: true", "spend,leads,billed"],
  ["a metric removed", "  cpl: { formula: spend / leads }\n", "", "spend,leads,billed"],
  ["a metric renamed and hidden", "cpl: {", "raw_cpl: { internal: true,", "spend,leads,billed"],
  [
    "a raw figure moved to a new internal metric",
    "spend: cost, leads: leads, fee: fee }\nmetrics:",
    "spend: cost * 1.2, raw: cost, leads: leads, fee: fee }\nmetrics:\n  raw: { internal: true }",
    "leads,billed",
  ],
  ["a tighter row scope", "account = 1", "account = 1 AND billable", "closed"],
  ["a dimension removed", ", supplier: supplier", "", "closed"],
  ["a gotcha removed", "    gotcha: Rebates are left out.\n", "", "closed"],
  ["an external channel removed", "external_channels: [C0OUT]", "external_channels: []", "closed"],
  ["internal removed", "fee: { internal: true }", "fee: {}", ALL],
  ["an internal metric renamed", "  fee: { internal: true }", "  our_fee: { formula: fee }", ALL],
  ["a new metric", "  leads: {}", "  leads: {}\n  double: { formula: leads * 2 }", ALL],
  ["a changed formula", "spend / leads", "leads / spend", ALL],
  ["a row scope removed", "    where: account = 1\n", "", ALL],
])("what outsiders see after %s", (_, from, to, outsiders) => {
  expect(servedAfter([from, to])).toEqual({ outsiders, adHoc: true });
});

test("what one edit took away is not given back by another that has not passed", () => {
  expect(
    servedAfter(
      ["format: currency", "internal: true"],
      ["name: Acme", "name: Acme\nad_hoc: false"],
      ["Acme", "Acme Ltd"],
    ),
  ).toEqual({ outsiders: "leads,billed", adHoc: false });
});
