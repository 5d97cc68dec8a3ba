import { afterAll, describe, expect, test } from "vitest";
import { toolSpecsFor } from "../../../src/engine/read/model/tools.ts";
import { call, startOpenAi } from "../../stand-ins/openai.ts";
import { adHocSuite } from "../../suites/ad-hoc.ts";
import { agencyWith, converse, engineOn } from "../../support/agency.ts";
import {
  askBack,
  damage,
  finish,
  metric,
  only,
  period,
  reading,
  runSql,
  versus,
  without,
} from "../../support/moves.ts";
import { withModel } from "../../support/with-model.ts";

const openAi = await startOpenAi();
afterAll(() => openAi.close());
const engine = await withModel(engineOn(), openAi);
const ask = (...thread: string[]) => converse(engine, "acme", ...thread);

const LOOSE = "what's the damage in October";

describe("a capable model", () => {
  test("is not called for what the rules can read, or find ambiguous", async () => {
    openAi.play();
    for (const question of ["spend in October", "lenses spend", "cost per sale", "help"])
      expect((await ask(question)).route).toBe("rules");
    expect(openAi.requests).toEqual([]);
  });

  test("answers in one call, costed from its usage", async () => {
    const usage = {
      prompt_tokens: 3000,
      completion_tokens: 100,
      prompt_tokens_details: { cached_tokens: 2000, cache_write_tokens: 400 },
    };
    openAi.play({ ...damage(only("platform", "facebook", "on the socials")), usage });
    expect(await ask("what's the damage on the socials in October")).toMatchObject({
      route: "model",
      text: "Spend for Meta was $400.00 in October 2026.",
      notes: expect.arrayContaining([
        "A language model read this as: spend for Meta in October.",
        'It took "damage" to mean spend.',
        'It took "on the socials" to mean Meta.',
      ]),
      aliases: [
        { phrase: "damage", term: { metric: "spend" } },
        { phrase: "socials", term: { dimension: "platform", value: "Meta" } },
      ],
      cost_usd: expect.closeTo((600 * 0.2 + 2000 * 0.02 + 400 * 0.25 + 100 * 1.2) / 1e6, 12),
    });
    expect(openAi.requests).toHaveLength(1);
  });

  test("gets fixed material first, the thread's Request as data, and the person's words last and verbatim", async () => {
    openAi.play(damage());
    await ask(LOOSE);
    const [first] = openAi.requests;
    openAi.play(reading([metric("spend", "the damage"), only("platform", "Meta"), period("October")]));
    expect((await ask("Meta leads in October", "  Ditto, but the DAMAGE? ")).rows).toEqual([{ spend: 400 }]);
    const [second] = openAi.requests;
    expect([second.messages[0], second.tools]).toEqual([first.messages[0], first.tools]);
    expect(second.messages[0].content).not.toMatch(/2026-11|Zenith|1110001/);
    expect(JSON.parse(second.messages[1].content ?? "")).toMatchObject({
      previous: {
        in_words: "leads for Meta in October",
        parts: [
          [
            { kind: "metric", name: "leads" },
            { kind: "filter", values: ["Meta"] },
            { kind: "period", dates: "October" },
          ],
        ],
      },
      today: "2026-11-18",
    });
    expect(second.messages[2]).toEqual({ role: "user", content: "  Ditto, but the DAMAGE? " });
  });

  test("leaves a Request that the rules can follow up", async () => {
    openAi.play(damage());
    expect(await ask(LOOSE, "just Google")).toMatchObject({ route: "rules", rows: [{ spend: 600 }] });
  });

  test("gets the reply to its own question back, and must keep the question's dates", async () => {
    const question = askBack("Which metric?", ["Spend", "Leads"]);
    openAi.play(question, reading([metric("spend", "Spend"), period("October", "in October")]));
    expect(await ask(LOOSE, "Spend")).toMatchObject({ route: "model", rows: [{ spend: 1000 }] });
    expect(JSON.parse(openAi.requests[1].messages[1].content ?? "")).toMatchObject({
      pending_messages: [LOOSE],
      we_asked: { text: "Which metric?", choices: ["Spend", "Leads"] },
    });
    openAi.play(question, reading([metric("spend", "Spend")]));
    expect(await ask(LOOSE, "Spend")).toMatchObject({ reason: "confirm", checks: ["dropped_date"] });
  });

  test("may name the earlier period first, in words or as days", async () => {
    for (const [earlier, later] of [
      ["September", "October"],
      ["2026-09-01 to 2026-09-30", "2026-10-01 to 2026-10-31"],
    ]) {
      openAi.play(reading([metric("spend", "damage"), period(earlier, "September"), versus(later, "October")]));
      expect(await ask("damage, September next to October")).toMatchObject({
        rows: [{ spend: 1000, spend_previous: 200 }],
      });
    }
  });

  test("may state dates that the grammar cannot read, and the answer says which", async () => {
    const words = "the opening stretch of October";
    openAi.play(reading([metric("spend", "spend"), period("2026-10-01 to 2026-10-03", words)]));
    expect(await ask(`spend in ${words}`)).toMatchObject({
      rows: [{ spend: 240.5 }],
      notes: expect.arrayContaining([
        expect.stringMatching(/^It took "the opening stretch of October" to mean 1.3 Oct/),
      ]),
    });
  });

  test("answers each of several questions", async () => {
    const dates = period("October", "October");
    const parts = [
      [metric("spend", "damage"), dates],
      [metric("leads", "leads"), only("store", "Manly", "Manly"), dates],
    ];
    openAi.play(reading([], { parts: parts.map((elements) => ({ elements })) }));
    expect(await ask("For October: what was the damage? And how many leads did Manly scrape up?")).toMatchObject({
      rows: [{ spend: 1000 }],
      further: [{ rows: [{ leads: 2 }] }],
    });
  });

  test("makes no schedule until it is confirmed", async () => {
    const schedule = { when: "every Monday at 9am", private: true, watch: null };
    openAi.play(reading([metric("spend", "damage")], { intent: "digest", schedule }));
    expect(await ask("hit me with the damage at the top of each week")).toMatchObject({
      reason: "confirm",
      choices: expect.arrayContaining(["send me spend every Monday at 9am"]),
    });
  });

  test("is not sent back when it is doubted: the asker chooses between its reading and the rules'", async () => {
    const question = "I'm stuck on my mobile, what did we spend in October?";
    openAi.play(
      reading([metric("spend", "spend"), period("October", "October"), only("device", "Mobile", "on my mobile")]),
    );
    const choices = ["spend for Mobile in October", "spend in October"];
    expect(await ask(question)).toMatchObject({ reason: "confirm", choices, checks: ["from_remark"], rows: [] });
    expect(openAi.requests).toHaveLength(1);
    expect(await ask(question, choices[1])).toMatchObject({ route: "rules", rows: [{ spend: 1000 }] });
  });

  test("gets the follow-up to an ad hoc answer, which the rules would read as a plain sum", async () => {
    const median = (measure: string, period: string) =>
      runSql(`SELECT PERCENTILE_CONT(${measure}, 0.5) OVER () AS median FROM search_view LIMIT 1`, period);
    openAi.play(median("spend", "October"), finish("Median row"), median("clicks", "October"), finish("Median row"));
    expect(await ask("median spend of a lone row in October", "what about clicks?")).toMatchObject({
      route: "sql",
      rows: [{ median: 35 }],
    });
  });

  test("can look up this client's names and no other's", async () => {
    openAi.play(call("look_up", { words: "frames secret launch enquiries" }), damage());
    await ask(LOOSE);
    expect(JSON.parse(openAi.told()[0])).toMatchObject({
      names: { campaign: ["Top Frames 50% Off"] },
      metrics: [expect.stringMatching(/^leads:/)],
    });
  });

  adHocSuite(() => engine, openAi);
});

describe("a sloppy model", () => {
  test("is nudged, and told all its mistakes at once with what to try", async () => {
    const muddle = reading([metric("spnd"), only("region", "x"), only("campaign", "lenses"), period("autumn")]);
    openAi.play(
      { text: "Spend was $5." },
      call("submit_reading", "{oops"),
      call("submit_reading", { parts: "spend" }),
      muddle,
      reading([metric("spend", "the bill")]),
      damage(),
    );
    expect((await ask(LOOSE)).rows).toEqual([{ spend: 1000 }]);
    expect(openAi.told()).toEqual([
      expect.stringContaining("not JSON"),
      expect.stringMatching(/intent: .*parts: /),
      expect.stringMatching(
        /Did you mean \\"spend.*no dimension \\"region.*could be.*Lenses Video.*cannot read the dates/,
      ),
      expect.stringMatching(/the bill.* is not in the message/),
    ]);
  });

  test("has a bounded number of steps, and then the rules' question back stands", async () => {
    openAi.play({ text: "It was about 900." });
    expect(await ask(LOOSE)).toMatchObject({ status: "clarify", text: expect.stringContaining('"damage"'), rows: [] });
    expect(openAi.requests).toHaveLength(6);
  });

  test.each([
    ["dropped_name", "damage on Brand Search in October", damage()],
    ["dropped_date", "damage in September", reading([metric("spend", "damage")])],
    ["dropped_date", "damage in October YoY", damage()],
    ["dropped_date", "damage in October vs June", damage(versus("previous period", "vs"))],
    ["dropped_date", "damage in March and in October", damage()],
    [
      "unsupported",
      "damage on the lenses campaigns in October",
      damage(only("campaign", "Lenses Video", "the lenses campaigns")),
    ],
    ["dropped_name", "damage in October for Meta", damage(without("platform", "Meta", "for Meta"))],
    ["dropped_exclusion", "damage in October excluding Meta", damage(only("platform", "Meta", "Meta"))],
    [
      "dropped_name",
      "median damage on Brand Search in October",
      runSql("SELECT PERCENTILE_CONT(spend, 0.5) OVER () AS m FROM search_view"),
    ],
    ["not_a_median", "median damage in October", runSql("SELECT AVG(spend) AS median FROM search_view")],
    ["dropped_words", "median damage in October", damage()],
    ["empty", LOOSE, runSql("SELECT spend FROM search_view WHERE FALSE")],
    ["all_null", LOOSE, runSql("SELECT SUM(spend) AS spend FROM search_view WHERE FALSE")],
    ["truncated", LOOSE, runSql("SELECT campaign, spend FROM search_view LIMIT 2")],
    [
      "residual_in_ranking",
      "top campaigns by damage in October",
      runSql("SELECT campaign, COUNT(*) AS n FROM crm_view GROUP BY 1"),
    ],
    ["invented_figure", LOOSE, runSql("SELECT 4321.5 AS spend FROM search_view")],
    ["invented_figure", LOOSE, askBack("Spend was about $5,000. Anything else?")],
    ["invented_figure", LOOSE, askBack("Was it nine thousand?")],
  ])("is stopped by the check %s: %s", async (check, question, move) => {
    openAi.play(move);
    expect(await ask(question)).toMatchObject({ status: "clarify", rows: [], checks: expect.arrayContaining([check]) });
  });

  test.each([
    ["impossible_percentage", "SELECT SUM(clicks) AS rate FROM search_view", finish("Rate", { rate: "percent" })],
    [
      "shares_do_not_add_up",
      "SELECT device, SUM(spend) / 1000 AS share FROM search_view GROUP BY 1",
      finish("Shares", { share: "percent" }),
    ],
    ["invented_figure", "SELECT SUM(spend) AS spend FROM search_view", finish("Spend is up 40%")],
    ["invented_figure", "SELECT SUM(spend) AS up_from_800 FROM search_view", finish("Spend")],
  ])("cannot finish past the check %s", async (check, sql, last) => {
    openAi.play(runSql(sql), last);
    expect(await ask(LOOSE)).toMatchObject({ status: "clarify", rows: [], checks: [check] });
  });

  test("gives no number after a failed query, even one from an earlier query", async () => {
    openAi.play(
      runSql("SELECT SUM(spend) AS spend FROM search_view"),
      runSql("SELECT CAST(campaign AS INT64) AS n FROM search_view"),
      finish("Spend"),
    );
    expect(await ask(LOOSE)).toMatchObject({ status: "clarify", rows: [] });
    expect(openAi.told()[1]).not.toContain("Brand Search");
  });

  test("is never shown a cell from a shared file", async () => {
    const dir = agencyWith({
      "data/search.csv": [["7777000000,700", "7777000000,SECRET note"]],
      "acme.yaml": [["clicks: clicks", "clicks: clicks + 0"]],
    });
    openAi.play(runSql("SELECT SUM(clicks) AS clicks FROM search_view"));
    await converse(await withModel(engineOn(dir), openAi), "acme", LOOSE);
    expect(openAi.told()[0]).toBe('{"errors":["The SQL is not valid: a column is not of the type that it needs."]}');
  });

  test("is held to the client's week, and an answer names a source that it left out", async () => {
    const weekly = (week: string) =>
      runSql(`SELECT DATE_TRUNC(date, ${week}) AS week, SUM(spend) AS spend FROM social_view GROUP BY 1`);
    openAi.play(weekly("WEEK"), weekly("WEEK(MONDAY)"), finish("Weekly spend"));
    expect(await ask("Meta damage in October")).toMatchObject({
      rows: [{ week: "2026-09-28" }],
      notes: expect.arrayContaining(["Not included: Search Ads."]),
    });
  });

  test("a short ranking is noted on either route", async () => {
    openAi.play(runSql("SELECT device, SUM(spend) AS spend FROM search_view GROUP BY 1"), finish("Top 5 devices"));
    for (const question of ["top 5 devices by damage in October", "top 5 devices by spend in October"]) {
      expect(await ask(question)).toMatchObject({
        status: "answered",
        checks: expect.arrayContaining(["short_ranking"]),
      });
    }
  });

  test("shares of a distinct count that overlap are noted", async () => {
    expect((await ask("share of leads by store in October")).checks).toEqual(["shares_do_not_add_up"]);
  });
});

describe("a model in trouble", () => {
  test("a truncated reply is paid for and not run", async () => {
    const usage = { prompt_tokens: 1000, completion_tokens: 1000 };
    openAi.play({ ...reading([metric("clicks", "damage")]), finish: "length", usage }, { ...damage(), usage });
    expect(await ask(LOOSE)).toMatchObject({ rows: [{ spend: 1000 }], cost_usd: expect.closeTo(2 * 0.0014, 12) });
  });

  test("a reply with no usage costs all that was reserved for it", async () => {
    openAi.play({ ...damage(), usage: null });
    expect((await ask(LOOSE)).cost_usd).toBeGreaterThan(0.002);
  });

  test("a rate limit is waited out, unless that would pass the deadline", async () => {
    openAi.play({ status: 429, headers: { "retry-after": "0.05" } }, damage());
    expect((await ask(LOOSE)).status).toBe("answered");
    openAi.play({ status: 429, headers: { "retry-after": "60" } }, damage());
    expect(await ask(LOOSE)).toMatchObject({ status: "error", reason: "model", cost_usd: 0 });
  });

  test("an outage is an error, while the rules go on answering", async () => {
    openAi.play({ status: 503 });
    expect(await ask(LOOSE)).toMatchObject({
      status: "error",
      reason: "model",
      route: "model",
      text: expect.stringContaining("language model"),
    });
    expect((await ask("spend in October")).status).toBe("answered");
  });

  test("a slow one is cut off at the deadline, and counted as billed", async () => {
    const hurried = await withModel(
      engineOn(agencyWith({ "acme.yaml": [["summary:", "budget: { seconds: 1 }\nsummary:"]] })),
      openAi,
    );
    await hurried.catalogues.current(hurried.contracts.get("acme") as never, "2026-11-18");
    openAi.play("hang");
    expect(await converse(hurried, "acme", LOOSE)).toMatchObject({
      reason: "timeout",
      cost_usd: expect.toSatisfy((usd) => usd > 0),
    });
  });
});

describe("settings", () => {
  test("without a key, a question back says that only the rules are in use", async () => {
    expect((await converse(engineOn(), "acme", LOOSE)).notes).toEqual([expect.stringContaining("rules only")]);
  });

  test("a model with no price does not start", async () => {
    await expect(withModel(engine, openAi, { PLUMBLINE_MODEL: "llama3.3" })).rejects.toThrow(
      /no price for the model "llama3.3"/,
    );
  });

  test.each([
    [
      { PLUMBLINE_MODEL: "llama3.3", PLUMBLINE_MODEL_PRICES: '{"llama3.3":{"input":0}}' },
      { path: "/v1/chat/completions", max_tokens: 1200 },
    ],
    [
      { AZURE_OPENAI_ENDPOINT: openAi.url, AZURE_OPENAI_API_KEY: "sk-test", PLUMBLINE_MODEL_API: "chat" },
      { path: "/openai/v1/chat/completions", azureKey: "sk-test", store: false },
    ],
  ])("another provider: %j", async (env, request) => {
    openAi.play(damage());
    expect((await converse(await withModel(engine, openAi, env), "acme", LOOSE)).status).toBe("answered");
    expect(openAi.requests).toMatchObject([request]);
  });

  test("a contract can switch ad hoc SQL off", async () => {
    const strict = await withModel(
      engineOn(agencyWith({ "acme.yaml": [["summary:", "ad_hoc: false\nsummary:"]] })),
      openAi,
    );
    openAi.play(runSql("SELECT SUM(spend) AS spend FROM search_view"), finish("Spend"));
    expect((await converse(strict, "acme", LOOSE)).rows).toEqual([]);
    expect(openAi.requests[0].tools.map((tool) => tool.function.name)).toEqual([
      "submit_reading",
      "look_up",
      "ask_back",
    ]);
  });
});

test("no tool takes a client, a user, a run or a table from the model", () => {
  const fields: string[] = [];
  JSON.stringify(toolSpecsFor(engine.contracts.get("acme") as never), (key, node) => {
    if (key === "properties") fields.push(...Object.keys(node));
    return node;
  });
  expect(fields).toEqual(expect.arrayContaining(["metric", "sql", "dimension"]));
  expect(
    fields.filter((field) =>
      /client|user|asker|tenant|account|run|id$|table|dataset|project|source|channel/i.test(field),
    ),
  ).toEqual([]);
});
