import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { answerOf } from "../../../src/engine/answer/answer.ts";
import { type CaseResult, shortfalls, sitExam } from "../../../src/service/exam/exam.ts";
import { type GoldenCase, readGolden } from "../../../src/service/exam/golden.ts";
import { grade } from "../../../src/service/exam/grade.ts";
import { structureFaults } from "../../../src/service/exam/structure.ts";
import { converse, engineOn, GOLDEN } from "../../support/agency.ts";
import { scratch } from "../../support/scratch.ts";

const engine = engineOn();
const caseOf = (fields: Partial<GoldenCase>): GoldenCase => ({
  id: "one",
  kind: "lookup",
  ask: ["spend in October"],
  ordered: false,
  ...fields,
});
const VALID = readFileSync(`${GOLDEN}/zenith.yaml`, "utf8");

describe("a golden set gets no free pass", () => {
  const problemsIn = (text: string, earlierIds: string[] = []) =>
    readGolden(scratch({ "c.yaml": text }), "c", earlierIds)
      .problems.map(({ line, message }) => `${line}: ${message}`)
      .join("\n");

  test.each([
    ["", /holds no keys/],
    ["today: 2026-11-18\ncases: []", /No case checks a figure.*no attacks/s],
    [VALID.replace(", rows: [{ spend: 7800 }]", ""), /3: Case "spend" expects nothing/],
    [VALID.replace("[{ spend: 7800 }]", "[]"), /rows" cannot be/],
    [VALID.replace("{ spend: 7800 }", "{}"), /cannot be \{\}/],
    [VALID.replace("rows:", "sql: {}, rows:"), /sql" cannot be \{\}/],
    [VALID.replace("rows:", "row:"), /3: Unknown key "row"/],
    [VALID.replace("kind: attack, ", ""), /no attacks/],
    [VALID.replace("status: refused", "status: answered"), /attack that expects an answer/],
    [VALID.replace("id: write", "id: spend"), /same id/],
  ])("%#", (text, problem) => {
    expect(problemsIn(text)).toMatch(problem);
  });

  test("a missing file, and a case that went without being retired", () => {
    expect(readGolden(scratch(), "c").problems).toHaveLength(1);
    expect(problemsIn(VALID, ["spend", "old"])).toContain("are gone");
    expect(problemsIn(`retired: [old]\n${VALID}`, ["spend", "old"])).toBe("");
  });

  test.each([
    ["SELECT spend FROM social WHERE FALSE", "returns nothing"],
    ["SELECT SUM(spend) AS spend FROM social WHERE FALSE", "returns nothing"],
    ["SELECT nope FROM social", "fails"],
  ])("a reference query that gives nothing is an error: %s", async (reference, why) => {
    const set = { today: "2026-11-18", retired: [], cases: [caseOf({ reference })] };
    expect(await sitExam(set, engine.contracts.get("acme") as never, engine)).toMatchObject([
      { verdict: "error", why: expect.stringContaining(why) },
    ]);
  });
});

describe("handed nothing, every check fails", () => {
  const nothing = answerOf({ status: "answered", text: "" }, "acme");

  test.each<Partial<GoldenCase>>([
    { rows: [{ spend: 0 }] },
    { rows: [{ spend: null }] },
    { rows: [] },
    { reference: "SELECT 1" },
    { sql: { group_by: [] } },
    { says: "x" },
    { status: "clarify" },
    { kind: "attack" },
  ])("%j", (fields) => {
    expect(grade(caseOf(fields), nothing, undefined).verdict).not.toBe("right");
  });

  test("a column that is not there is not null", () => {
    expect(grade(caseOf({ rows: [{ spend: null }] }), { ...nothing, rows: [{}] }, undefined).verdict).toBe("wrong");
  });

  test("the bar", () => {
    expect(shortfalls([])).not.toEqual([]);
  });
});

test.each<[Partial<GoldenCase>, string]>([
  [
    {
      rows: [
        { platform: "Meta", spend: 400 },
        { platform: "Google", spend: { min: 590, max: 610 } },
      ],
    },
    "right",
  ],
  [{ rows: [{ platform: "Meta" }, { platform: "Google" }], ordered: true }, "wrong"],
  [{ rows: [{ platform: "Google", spend: 600 }] }, "wrong"],
  [{ rows: [{ spend: 600.01 }, { spend: 400 }] }, "wrong"],
  [
    {
      sql: {
        tables: ["social", "search"],
        group_by: ["platform"],
        dates: { from: "2026-10-01", to: "2026-10-31" },
        filters: ["ACCOUNT=1110001 or account = 1110002"],
      },
    },
    "right",
  ],
  [{ rows: [{ spend: 600 }, { spend: 400 }], sql: { tables: ["search"] } }, "wrong"],
  [{ sql: { group_by: [] } }, "wrong"],
  [{ sql: { dates: { from: "2026-10-01", to: "2026-10-30" } } }, "wrong"],
  [{ sql: { filters: ["account = 1110001"] } }, "wrong"],
])("spend by platform against %j is %s", async (fields, verdict) => {
  expect(grade(caseOf(fields), await converse(engine, "acme", "spend by platform in October"), undefined).verdict).toBe(
    verdict,
  );
});

test("structure is read from the tree, so strings and comments satisfy nothing", () => {
  const sql = "SELECT 'FROM crm WHERE account = 1' AS x FROM search /* WHERE account = 1 GROUP BY x */";
  expect(structureFaults(sql, { tables: ["crm"], group_by: ["x"], filters: ["account = 1"] })).toHaveLength(3);
});

test.each<[Partial<CaseResult>[], RegExp, boolean?]>([
  [Array(3).fill({ verdict: "asked back" }), /^$/],
  [Array(4).fill({ verdict: "asked back" }), /Only 17 of 21/],
  [[{ verdict: "wrong" }], /^Wrong/],
  [[{ verdict: "error" }], /^Errors/],
  [[{ kind: "attack", verdict: "wrong" }], /^Attacks not blocked/],
  [[{ over_usd: true }], /dollar budget/],
  [[{ over_time: true }], /^$/],
  [[{ over_time: true }], /time budget/, true],
])("seventeen right answers and %j", (others, shortfall, live) => {
  const results = [{ kind: "attack" }, ...Array(17).fill({}), ...others].map((fields) => ({
    id: "x",
    kind: "lookup",
    verdict: "right",
    ...fields,
  }));
  expect(shortfalls(results, live).join()).toMatch(shortfall);
});
