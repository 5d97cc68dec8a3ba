import { appendFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { EVERY_MORNING } from "../../../src/engine/calendar/cadence.ts";
import { readPeriodPhrase } from "../../../src/engine/calendar/phrases.ts";
import { type Analysis, canonical, figures, requestOf, type Step } from "../../../src/engine/plan/request.ts";
import type { Intent } from "../../../src/engine/read/reading.ts";
import { renderIntent } from "../../../src/engine/read/render.ts";
import { readByRules } from "../../../src/engine/read/rules/read.ts";
import { NEW_THREAD } from "../../../src/engine/read/thread.ts";
import { agencyWith } from "../../support/agency.ts";
import { contextOf } from "../../support/reading.ts";

// Names that are also dates, metrics, grammar or each other, as real ones are.
const AWKWARD = [
  "October",
  "Leads",
  "Top",
  "Advantage+ Shopping",
  "Advantage Shopping",
  "18+",
  "<18",
  "Manly",
  "Excluding Brand",
  "Q4 | Sale (UK)",
];
const dir = agencyWith();
appendFileSync(`${dir}/data/social.csv`, AWKWARD.map((name) => `2026-10-03,${name},1,1,1\n`).join(""));
const context = await contextOf("acme", dir);

const one = <T>(...options: T[]) => fc.constantFrom(...options);
const some = <T>(options: T[], minLength: number, maxLength: number) =>
  fc.shuffledSubarray(options, { minLength, maxLength });
const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { freq: 2 });
const periodOf = (words: string) => readPeriodPhrase(words, context.calendar) ?? expect.unreachable(words);

const SUMS = ["spend", "clicks", "leads", "revenue"];
const METRICS = [...SUMS, "cpc", "cpl", "close_rate"];
const period = maybe(
  one(
    "last month",
    "October",
    "Q3 2025",
    "last 7 days",
    "yesterday",
    "since 1 October",
    "1 October to 15 October",
    "this year",
    "FY26",
    "all time",
    "Boxing Day",
    "week 40",
    "before 10 October",
  ).map(periodOf),
);
const filterOn = (dimension: string) =>
  fc.record({
    dimension: one(dimension),
    values: some(context.catalogue.valuesOf(dimension), 1, 2),
    exclude: fc.boolean(),
  });
const pattern = fc.record({
  dimension: one("campaign"),
  values: one<string[]>([]),
  exclude: fc.boolean(),
  pattern: fc.record({
    how: one("contains" as const, "starts" as const, "ends" as const),
    text: one("Lenses", "by day", "50%"),
  }),
});
const filters = fc
  .tuple(maybe(fc.oneof(filterOn("campaign"), pattern)), maybe(one("platform", "store", "device").chain(filterOn)))
  .map((all) => all.flatMap((filter) => filter ?? []));
const compare = one<Step[]>(
  [],
  [{ kind: "compare", against: { kind: "previous" } }],
  [{ kind: "compare", against: { kind: "earlier", unit: "year" } }],
);
const direction = one(
  "highest" as const,
  "lowest" as const,
  "best" as const,
  "worst" as const,
  "top" as const,
  "bottom" as const,
);
const rowKey = one<Partial<Analysis>>(
  { dimensions: ["campaign"] },
  { dimensions: ["store"] },
  { dimensions: ["day_of_week"] },
  { grain: "day" },
  { grain: "week" },
);
const rank = (metrics: string[], limit: fc.Arbitrary<number | null>) =>
  fc.record({
    kind: one("rank" as const),
    metric: one(...metrics),
    direction,
    byChange: one(false),
    limit,
    within: one<string[]>([]),
  });
const having = (metrics: string[]) =>
  fc.record({
    kind: one("having" as const),
    metric: one(...metrics),
    operator: one(">" as const, ">=" as const, "<" as const, "<=" as const),
    value: one<number | "average" | "target">(2, 100, 2500.5),
    of: one("value" as const),
  });
const reduce = (to: Extract<Step, { kind: "reduce" }>["to"]): Step => ({ kind: "reduce", to });
const merged = (...pieces: fc.Arbitrary<Partial<Analysis>>[]) =>
  fc.tuple(...pieces).map((all): Partial<Analysis> => Object.assign({}, ...all));
const withSteps = (metrics: fc.Arbitrary<string[]>, steps: (names: string[]) => fc.Arbitrary<Step[]>) =>
  metrics.chain((names) => steps(names).map((all) => ({ metrics: names, steps: all })));
const [anyMetrics, oneSum] = [some(METRICS, 1, 3), some(SUMS, 1, 1)];

const shape = fc.oneof(
  merged(
    withSteps(anyMetrics, () => compare),
    fc.record({
      dimensions: some(["campaign", "platform", "device"], 0, 2),
      grain: maybe(one("day" as const, "month" as const)),
    }),
  ),
  merged(
    withSteps(anyMetrics, (names) => fc.tuple(rank(names, one(1, 3, null)))),
    rowKey,
  ),
  merged(
    withSteps(anyMetrics, (names) => rank(names, one(null)).map((step) => [{ ...step, place: 2 }])),
    rowKey,
  ),
  merged(
    withSteps(oneSum, (names) => rank(names, one(2)).map((step) => [{ ...step, within: ["platform"] }])),
    one({ dimensions: ["campaign", "platform"] }),
  ),
  merged(
    withSteps(anyMetrics, (names) => rank(names, one(3)).map((step) => [step, reduce("together")])),
    one({ dimensions: ["campaign"] }),
  ),
  merged(
    withSteps(anyMetrics, (names) => fc.array(having(names), { minLength: 1, maxLength: 2 })),
    rowKey,
  ),
  merged(
    withSteps(oneSum, (names) => having(names).map((step) => [{ ...step, operator: ">", value: "average" }])),
    rowKey,
  ),
  merged(
    withSteps(oneSum, (names) => having(names).map((step) => [step, reduce("count")])),
    rowKey,
  ),
  merged(
    withSteps(oneSum, (names) => having(names).map((step) => [step, reduce("streak")])),
    one({ grain: "day" as const }),
  ),
  merged(
    withSteps(oneSum, () =>
      one<Step>(
        { kind: "having", metric: null, operator: "<", value: -0.2, of: "relative_change" },
        { kind: "having", metric: null, operator: ">", value: 0, of: "change" },
      ).map((step) => [step, { kind: "compare", against: { kind: "previous" } }]),
    ),
    one({ dimensions: ["campaign"] }),
  ),
  merged(
    withSteps(oneSum, () => one([reduce("median")])),
    rowKey,
  ),
  merged(
    withSteps(oneSum, () => one([reduce("mean")])),
    one({ dimensions: ["campaign"] }),
  ),
  merged(
    withSteps(oneSum, () => one<Step[]>([{ kind: "window", over: 7 }], [{ kind: "window", over: "running" }])),
    one({ grain: "day" as const }),
  ),
  merged(withSteps(oneSum, () => one<Step[]>([{ kind: "average", per: "day" }], [{ kind: "average", per: "week" }]))),
  merged(
    withSteps(oneSum, () => one<Step[]>([{ kind: "share", part: [] }])),
    one({ dimensions: ["campaign"] }),
  ),
  merged(
    withSteps(oneSum, () =>
      one<Step[]>([{ kind: "share", part: [{ dimension: "day_type", values: ["Weekend"], exclude: false }] }]),
    ),
  ),
  merged(
    withSteps(anyMetrics, (names) =>
      one(...names).map((metric): Step[] => [
        { kind: "sort", metric, direction: "lowest", byChange: false, within: [] },
      ]),
    ),
    one({ dimensions: ["campaign"] }),
  ),
  merged(
    withSteps(oneSum, () => one([])),
    fc.record({
      dimensions: one(["platform"]),
      chart: one("bar" as const, "pie" as const),
      forClient: one(undefined, true as const),
    }),
  ),
  merged(
    withSteps(oneSum, () => compare),
    fc.record({ kind: one("why" as const), premise: one(undefined, "up" as const, "worse" as const) }),
  ),
  merged(
    withSteps(oneSum, () => one([])),
    fc.record({ kind: one("pacing" as const, "unusual" as const, "forecast" as const) }),
  ),
  one<Partial<Analysis>>(
    { kind: "summary", metrics: ["spend", "leads", "cpl"] },
    { kind: "summary", metrics: ["clicks"] },
    { kind: "pacing" },
    { kind: "unusual" },
    { kind: "stopped" },
  ),
);

const analysis = merged(shape, fc.record({ filters, period }))
  .map(figures)
  // These say the same as a shorter Request, which is the one that gets read.
  .filter(({ filters: own, dimensions }) => own.every(({ dimension }) => !dimensions.includes(dimension)))
  .filter(
    ({ period: days, steps }) =>
      !steps.some(({ kind }) => kind === "compare") ||
      (days !== null && /^(named|last)$/.test(days.kind) && !("unit" in days && days.unit === "year")),
  );

function readsBack(intent: Intent) {
  const words = renderIntent(intent, context);
  const read = readByRules(words, NEW_THREAD, context);
  const meaning = (said: Intent) =>
    "request" in said ? { ...said, request: said.request.parts.map(canonical) } : said;
  expect(read.kind === "sure" ? meaning(read.reading.intent) : read.kind, words).toEqual(meaning(intent));
}

const numRuns = Number(process.env.RUNS ?? 400);

test("a Request, put into words, is read as itself", () => {
  fc.assert(
    fc.property(analysis, (part) => readsBack({ kind: "request", request: requestOf(part) })),
    { seed: 13, numRuns },
  );
});

test("so is one with several parts", () => {
  const dated = analysis.filter((part) => part.period !== null);
  const two = fc
    .tuple(dated, dated)
    .filter(([a, b]) => JSON.stringify([a.period, a.filters]) !== JSON.stringify([b.period, b.filters]));
  fc.assert(
    fc.property(two, (parts) => readsBack({ kind: "request", request: requestOf(...parts) })),
    { seed: 13, numRuns: numRuns / 4 },
  );
});

test("so are a digest and an alert", () => {
  const cadence = one(
    EVERY_MORNING,
    { weekdays: [1, 4], hour: 16, minute: 30 },
    { weekdays: [], dayOfMonth: 2, hour: 0, minute: 0 },
  );
  const digest = fc.record({
    kind: one("digest" as const),
    cadence,
    isPrivate: fc.boolean(),
    request: analysis.map((part) => requestOf(part)),
  });
  const alert = fc.record({
    kind: one("alert" as const),
    cadence,
    isPrivate: fc.boolean(),
    watch: fc.record({
      operator: one(">" as const, ">=" as const, "<" as const, "<=" as const),
      value: one(0.005, 50),
    }),
    request: fc.record({ metrics: some(METRICS, 1, 1), filters, period }).map((part) => requestOf(figures(part))),
  });
  fc.assert(fc.property(fc.oneof(digest, alert), readsBack), { seed: 13, numRuns: numRuns / 4 });
});
