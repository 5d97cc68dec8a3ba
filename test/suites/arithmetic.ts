import { mkdirSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { Engine } from "../../src/engine/ask/engine.ts";
import type { Analysis } from "../../src/engine/plan/request.ts";
import { answerTo } from "../support/agency.ts";
import { byHand, eachDay, type Fact, METRICS, plusDays, TARGETS } from "../support/by-hand.ts";
import { analysesOver, between } from "../support/random-requests.ts";
import { scratch } from "../support/scratch.ts";

/** How each campaign is spelt in the files. */
const SPELLINGS = {
  Brand: ["Brand", "brand", "BRAND"],
  "Non-Brand": ["Non-Brand"],
  Spring: ["Spring", "spring"],
  Video: ["Video"],
  "(not set)": [""],
};

/** Around the end of February in three years, one of them a leap year. Amounts are few, so that rows tie. */
const DAYS = [2023, 2024, 2025].flatMap((year) => eachDay([`${year}-01-20`, `${year}-03-20`]));
const pick = fc.constantFrom;
const SOURCES = { search: "Google", social: "Meta", crm: undefined };
const FACTS = Object.entries(SOURCES).flatMap(([source, platform], seed) => {
  const fact = fc.record({
    day: pick(...DAYS),
    platform: platform ? pick(platform) : pick("Google", "Meta"),
    campaign: pick(...Object.keys(SPELLINGS)),
    ...(platform
      ? { spend: pick(0, 20, 20, 40.1, 75.35), clicks: pick(0, 5, 10) }
      : { person: fc.nat(24).map((n) => `p${n}`), revenue: pick(0, 0, 100, 250.5) }),
  }) as fc.Arbitrary<Fact>;
  const facts = fc.sample(fact, { seed, numRuns: 200, unbiased: true });
  // Every source covers every day that a question can reach.
  const ends = ["2022-01-01", "2025-12-31"].map((day) => ({ ...facts[0], day }));
  return [...facts, ...ends].map((one) => ({ ...one, source }));
});

/** A contracts folder for those facts. */
export function arithmeticAgency(warehouse = "{ type: files, dir: data }") {
  const dir = scratch();
  mkdirSync(`${dir}/data`);
  for (const source of Object.keys(SOURCES)) {
    const lines = FACTS.filter((fact) => fact.source === source).map((fact, i) => {
      const spellings = SPELLINGS[fact.campaign as keyof typeof SPELLINGS];
      return [
        fact.day,
        fact.platform,
        spellings[i % spellings.length],
        fact.spend ?? fact.revenue,
        fact.clicks ?? fact.person,
      ].join();
    });
    writeFileSync(`${dir}/data/${source}.csv`, ["day,platform,campaign,amount,other", ...lines, ""].join("\n"));
  }
  const ads = (table: string, platform: string) =>
    `{ table: ${table}, date: day, dimensions: { platform: "'${platform}'", campaign: campaign }, measures: { spend: amount, clicks: other } }`;
  writeFileSync(
    `${dir}/sums.yaml`,
    `version: 1
client: sums
name: Sums
locale: en-GB
timezone: Europe/London
currency: GBP
week_starts: monday
warehouse: ${warehouse}
sources:
  search: ${ads("search", "Google")}
  social: ${ads("social", "Meta")}
  crm: { table: crm, date: day, dimensions: { platform: platform, campaign: campaign }, measures: { revenue: amount, leads: { count_distinct: other } } }
metrics:
  spend: { format: currency }
  clicks: {}
  leads: {}
  revenue: { format: currency }
  cpc: { formula: spend / clicks, format: currency }
  cpl: { formula: spend / leads, format: currency }
  roas: { formula: revenue / spend, format: multiple }
targets:
  spend: { monthly: ${TARGETS.spend} }
  leads: { monthly: ${TARGETS.leads} }
  cpl: { max: ${TARGETS.cpl} }
  roas: { min: ${TARGETS.roas} }
`,
  );
  return dir;
}

const periods = fc
  .tuple(pick(2024, 2025), fc.nat(16), fc.integer({ min: 4, max: 18 }), fc.nat(5))
  .map(([year, start, length, gap]) => {
    const from = plusDays(`${year}-02-14`, start);
    const without = gap === 5 ? [between(plusDays(from, 1), plusDays(from, 2))] : [];
    return { period: between(from, plusDays(from, length)), without };
  });
const dimensions = { platform: ["Google", "Meta"], campaign: ["Brand", "Non-Brand", "SPRING", "Video"] };

function featuresOf({ steps, filters, without }: Analysis): string[] {
  return [
    ...steps.map((step) => {
      if (step.kind === "window") return step.over === "running" ? "running" : "rolling";
      if (step.kind === "having") return `having ${typeof step.value === "string" ? step.value : step.of}`;
      if (step.kind === "rank" && step.place) return "place";
      return step.kind === "reduce" ? step.to : step.kind;
    }),
    ...(without?.length ? ["without"] : []),
    ...(filters.some(({ pattern }) => pattern) ? ["pattern"] : []),
  ];
}

const FEATURES = `average, compare, count, having average, having change, having relative_change, having step,
  having target, having value, mean, median, pattern, place, rank, rolling, running, share, sort, streak, together, without`.split(
  /,\s+/,
);

/** Seeded random Requests give the rows that `byHand` gives. */
export function arithmeticSuite(engine: () => Engine, numRuns: number) {
  test("random Requests with every step give the rows that are worked out by hand", { timeout: 900_000 }, async () => {
    const analyses = analysesOver({ metrics: METRICS, dimensions, periods, limits: [0, 2, 40.1, 100] });
    const answered: string[][] = [];
    for (const analysis of fc.sample(analyses, { seed: 20_240_229, numRuns, unbiased: true })) {
      const answer = await answerTo(engine(), "sums", analysis);
      const about = `${JSON.stringify(analysis)}\n${answer.text}\n${answer.detail ?? ""}`;
      expect(["answered", "clarify"], about).toContain(answer.status);
      expect(`${answer.text} ${answer.notes}`, about).not.toMatch(/undefined|NaN|null/);
      if (answer.status === "clarify" && answer.reason !== "no_data") continue;
      // Filters that contradict each other are turned down before any row is read.
      if (
        answer.status === "clarify" &&
        !answer.checks?.length &&
        analysis.filters.length + analysis.steps.filter(({ kind }) => kind === "share").length > 0
      )
        continue;
      const rows = answer.status === "answered" ? answer.rows.map((row) => Object.values(row)) : undefined;
      const near = (cell: unknown) => (typeof cell === "number" ? expect.closeTo(cell, 6) : cell);
      expect(rows, about).toEqual(byHand(analysis, FACTS)?.map((cells) => cells.map(near)));
      if (rows?.length) answered.push(featuresOf(analysis));
    }
    expect(answered.length).toBeGreaterThan(numRuns / 2);
    expect([...new Set(answered.flat())].sort()).toEqual(FEATURES);
  });
}
