import { describe, expect, test } from "vitest";
import { answerOf } from "../../../src/engine/answer/answer.ts";
import { type Concern, concernText } from "../../../src/engine/answer/concerns.ts";
import { askedKey, planKey, resultKey } from "../../../src/engine/answer/keys.ts";
import { storedAnswerSchema, toPublic } from "../../../src/engine/answer/public.ts";
import { storedRequestSchema } from "../../../src/engine/plan/released.ts";
import { type Analysis, canonical, figures, requestOf } from "../../../src/engine/plan/request.ts";
import { storedThreadSchema } from "../../../src/engine/read/thread.ts";

const PLAIN = {
  metrics: ["spend"],
  dimensions: [],
  grain: null,
  filters: [],
  period: { kind: "ago", unit: "month", count: 1, fiscal: false },
  comparison: null,
  share: null,
  averagePer: null,
  thresholds: [],
  order: null,
  job: null,
  pasteReady: false,
};
const order = { metric: "cpl", direction: "best", byChange: false, within: ["date"] };
const PLANS = {
  plain: PLAIN,
  unsorted: {
    ...PLAIN,
    dimensions: ["store", "campaign"],
    filters: [
      { dimension: "platform", values: ["Meta", "Google"], exclude: false },
      { dimension: "device", values: ["Mobile"], exclude: true },
    ],
    comparison: { kind: "previous" },
    thresholds: [
      { metric: "spend", operator: ">", value: 100, ofChange: false },
      { metric: null, operator: "<", value: 0, ofChange: true },
    ],
  },
  ranked: { ...PLAIN, grain: "week", averagePer: "day", order: { ...order, ranked: true, limit: 3 } },
  sorted: { ...PLAIN, share: { part: [] }, order: { ...order, ranked: false, limit: null } },
  why: { ...PLAIN, job: "why_worse", pasteReady: true },
};
const FIGURES = {
  status: "answered" as const,
  text: "Spend was $1,000.00.",
  basis: ["Dates"],
  period: { from: "2026-10-01", to: "2026-10-31" },
  rows: [{ spend: 1000.0000000001 }],
};
const place = { platform: "slack", channel: "C0ACME" };
const PINNED = {
  plain: ["4e78a0c104c13d17627ab4f0212c6024", "c4a6ee7e2a46bdbdbbda97ef6e81c4d6", "0afc5ecec9875cdbb6e45c5a17fc945b"],
  unsorted: [
    "dca8c0e0a399922ab25be5193b46666d",
    "d86b8b12e0f7b61eb0fcc25efa645215",
    "573bb46f6dce601aa86ab3cc842271b8",
  ],
  ranked: ["24f934203042cc06ef4ae5c22adefe1b", "d513b3877bab7f670b275b06c94748a6", "df9183c834b29dabef352162791dedac"],
  sorted: ["c0ca56c242734697f54ce7562002cedd", "a4c2dc77671c1edf73eb588954a72d44", "d07d5df0a982e750dfe24849aa790ef4"],
  why: ["f03bd340d9fa1ac1a738219110cd63a4", "d5dd8de3a9e3899e3e4bb5e135710116", "60d69f5a80e0df239d743e3299dc2a25"],
};
const answer = answerOf(FIGURES, "acme");

describe("hashes", () => {
  // What version 0.1 gave for each Plan: its asked, plan and result keys.
  test.each(Object.entries(PINNED))("the %s Plan keeps its hashes", (name, keys) => {
    const request = storedRequestSchema.parse(PLANS[name as keyof typeof PLANS]);
    expect([askedKey(answer, request), planKey(answer, request, place), resultKey(answer, request)]).toEqual(keys);
  });

  const [plain] = storedRequestSchema.parse(PLAIN).parts;
  const keyWith = (edit: Partial<Analysis>) => askedKey(answer, requestOf({ ...plain, ...edit }));

  test("a default, or a chart, changes none", () => {
    expect([keyWith({ without: [] }), keyWith({ chart: "pie" })]).toEqual([keyWith({}), keyWith({})]);
  });

  test("whatever a Plan could not say gives a hash of its own", () => {
    const rank = {
      kind: "rank" as const,
      metric: null,
      direction: "top" as const,
      byChange: false,
      limit: null,
      within: [],
    };
    const having = { kind: "having", metric: null, operator: ">", value: 0, of: "value" } as const;
    const edits: Partial<Analysis>[] = [
      {},
      { kind: "forecast" },
      { without: [{ kind: "date", day: 13, month: 10, year: null }] },
      { filters: [{ dimension: "campaign", values: [], exclude: false, pattern: { how: "ends", text: "a" } }] },
      { filters: [{ dimension: "campaign", values: [], exclude: false, pattern: { how: "ends", text: "b" } }] },
      { steps: [{ kind: "window", over: 7 }] },
      { steps: [{ kind: "reduce", to: "median" }] },
      { steps: [rank] },
      { steps: [{ ...rank, place: 2 }] },
      { steps: [having] },
      { steps: [{ ...having, of: "step" }] },
      { steps: [{ ...having, value: "average" }] },
    ];
    expect(new Set([...edits.map(keyWith), askedKey(answer, requestOf(plain, plain))]).size).toBe(edits.length + 1);
  });
});

test("a thread that holds a Plan opens with a Request", () => {
  const waiting = { message: "", question: "Changed since when?", choices: ["vs last year"], gap: null };
  const why = figures({ kind: "why", premise: "worse", forClient: true, metrics: ["spend"] });
  const thread = storedThreadSchema.parse({ plan: { ...PLANS.why, period: null }, picked: null, waiting });
  expect(thread).toEqual({ request: requestOf(why), picked: null, waiting });
  expect(storedThreadSchema.parse(thread)).toEqual(thread);
  expect(() => storedThreadSchema.parse({ ...thread, request: { v: 2, parts: [why] } })).toThrow();
});

test("an answer stored by version 0.1 is printed as it was", () => {
  const old = { ...answer, concerns: ["Spend is above plan"], choices: ["by day"] };
  expect(toPublic(storedAnswerSchema.parse({ ...old, parts: [old] }))).toEqual({ ...old, parts: [old] });
});

test("only public fields are printed", () => {
  expect(toPublic({ ...answer, secret: 1 } as typeof answer)).toEqual(answer);
});

test.each<[Concern, string]>([
  [{ code: "off_plan", data: { metric: "Spend", side: "above" } }, "Spend is above plan"],
  [{ code: "off_target", data: { metric: "CPL", side: "below" } }, "CPL is below target"],
  [
    { code: "off_pace", data: { budget: "Spend", side: "under", dates: "1–30 Nov" } },
    "Spend is pacing under for 1–30 Nov",
  ],
  [{ code: "unusual", data: { metric: "Leads", side: "low" } }, "Leads is unusually low"],
  [{ code: "feed", data: { source: "CRM", state: "behind" } }, "CRM is behind"],
  [{ code: "feed", data: { source: "CRM", state: "late" } }, "CRM is late"],
  [{ code: "feed", data: { source: "CRM", state: "stopped" } }, "CRM has stopped"],
  [{ code: "feed", data: { source: "CRM", state: "quiet" } }, "CRM has gone quiet"],
])("a firing alert still knows %j", (concern, stored) => {
  expect(concernText(concern)).toBe(stored);
});

test("equal meanings have one canonical form", () => {
  const [a, b] = [
    { dimension: "a", values: ["y", "x"], exclude: false },
    { dimension: "b", values: ["z"], exclude: true },
  ];
  const count = { kind: "reduce", to: "count" } as const;
  const having = { kind: "having", operator: ">", value: 1, of: "value" } as const;
  const one = figures({
    metrics: ["spend"],
    filters: [a, b],
    without: [],
    steps: [count, { ...having, metric: "spend" }],
  });
  const other = figures({
    metrics: ["spend"],
    filters: [b, { ...a, values: ["x", "y"] }],
    steps: [{ metric: null, ...having }, count],
  });
  expect(JSON.stringify(canonical(one))).toBe(JSON.stringify(canonical(other)));
  expect(canonical(one)).not.toEqual(canonical({ ...other, filters: [a] }));
});
