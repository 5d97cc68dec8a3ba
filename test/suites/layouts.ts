import { expect, test } from "vitest";
import type { drafted } from "../support/drafting.ts";
import { AD_REPORTING, FIVETRAN_FACEBOOK, FIVETRAN_GOOGLE, HUBSPOT, TRANSFER } from "../support/layout-tables.ts";

/** Each known layout, through `init` and a question, on either warehouse. */
export function layoutSuite(draft: typeof drafted) {
  test("Fivetran Google Ads: one account, latest names, and Performance Max, which ads and keywords leave out", async () => {
    const { rows, text, ask } = await draft(FIVETRAN_GOOGLE, { account: ["77"] });
    expect(await rows("spend by campaign, all time")).toEqual([
      { campaign: "New Search", spend: 100 },
      { campaign: "PMax", spend: 50 },
    ]);
    expect(await rows("ROAS, all time")).toEqual([{ roas: 5 }]);
    expect(text).toMatch(/currency: SEK\ntimezone: Europe\/Stockholm/);
    expect((await ask("spend for Someone Else")).status).toBe("clarify");
  });

  test("Fivetran Facebook Ads: spend is not repeated for each action, nor a lead counted under two names", async () => {
    const { rows } = await draft(FIVETRAN_FACEBOOK);
    expect(await rows("spend, leads, purchases and revenue by campaign, all time")).toEqual([
      { campaign: "Autumn", spend: 120, leads: 5, purchases: 1, revenue: 60 },
    ]);
    expect(await rows("total reach, all time")).toContain("cannot be added up");
  });

  test("ad_reporting: only the campaign report is read", async () => {
    const { rows } = await draft(AD_REPORTING, { account: ["7,8"] });
    expect(await rows("spend by platform, all time")).toEqual([
      { platform: "Google Ads", spend: 30.5 },
      { platform: "Facebook Ads", spend: 20.5 },
    ]);
  });

  test("the Data Transfer: snapshots do not multiply spend, nor click types impressions", async () => {
    const { rows } = await draft(TRANSFER);
    expect(await rows("spend and impressions by campaign, all time")).toEqual([
      { campaign: "New Search", spend: 100, impressions: 2659 },
    ]);
  });

  test("HubSpot: merged and deleted records are out, and Monday morning in Auckland is the new week", async () => {
    const { rows, text } = await draft(HUBSPOT, { timezone: "Pacific/Auckland", currency: "NZD" });
    expect(await rows("leads, deals won and revenue, all time")).toEqual([{ leads: 3, deals_won: 1, revenue: 1000 }]);
    expect(await rows("leads from 5 October to 11 October")).toEqual([{ leads: 1 }]);
    expect(text).not.toContain("property_email");
  });

  test.each([
    "stage_id,closed_won\nwon,true\nlost,false",
    "stage_id,closed_won,is_closed,probability\nwon,,true,1.0\nlost,false,true,0.0",
  ])("HubSpot: the deprecated closed_won is read only where there is nothing newer: %j", async (stages) => {
    const { rows } = await draft({ ...HUBSPOT, "deal_pipeline_stage.csv": stages });
    expect(await rows("deals won and revenue, all time")).toEqual([{ deals_won: 1, revenue: 1000 }]);
  });

  test("HubSpot: a source that lacks a column is left out with a warning", async () => {
    const { said } = await draft({ ...HUBSPOT, "deal_pipeline_stage.csv": "stage_id,is_closed\nwon,true" });
    expect(said).toMatch(/warning: HubSpot deals was left out: deal_pipeline_stage has no column probability/);
  });
}
