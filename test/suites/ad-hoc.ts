import { expect, test } from "vitest";
import type { Engine } from "../../src/engine/ask/engine.ts";
import type { OpenAi } from "../stand-ins/openai.ts";
import { cellsOf, converse } from "../support/agency.ts";
import { finish, runSql } from "../support/moves.ts";

const DAILY_SPEND =
  "SELECT date, SUM(spend) AS spend FROM (SELECT date, spend FROM search_view UNION ALL SELECT date, spend FROM social_view) GROUP BY date";

/** Arithmetic that a model may write as SQL, with figures worked out from the fixture's files. */
export function adHocSuite(engine: () => Engine, openAi: OpenAi) {
  test.each([
    [
      "on how many days in October did spend go over $200?",
      "October",
      `SELECT COUNTIF(spend > 200) AS days FROM (${DAILY_SPEND})`,
      3,
    ],
    [
      "median daily spend 1-4 October",
      "1-4 October",
      `WITH daily AS (${DAILY_SPEND}) -- quiet days count
      SELECT PERCENTILE_CONT(IFNULL(spend, 0), 0.5) OVER () AS median FROM period_days LEFT JOIN daily USING (date) LIMIT 1;`,
      120.25,
    ],
    [
      "longest run of days in October with no leads for Manly",
      "October",
      `WITH quiet AS (SELECT date FROM period_days WHERE date NOT IN (SELECT date FROM crm_view WHERE store = "Manly")),
      runs AS (SELECT UNIX_DATE(date) - ROW_NUMBER() OVER (ORDER BY date) AS run FROM quiet)
      SELECT MAX(days) AS days FROM (SELECT COUNT(*) AS days FROM runs GROUP BY run)`,
      16,
    ],
    [
      "how many people enquired repeatedly in October",
      "October",
      "SELECT COUNT(*) AS people FROM (SELECT leads_key FROM crm_view GROUP BY 1 HAVING COUNT(*) > 1)",
      2,
    ],
  ])("%s", async (question, period, sql, value) => {
    openAi.play(runSql(sql, period), finish("The figure"));
    const answer = await converse({ ...engine(), bypassRules: true }, "acme", question);
    expect(cellsOf(answer.rows), `${answer.detail} ${openAi.told()}`).toEqual([[value]]);
    expect(answer).toMatchObject({
      route: "sql",
      text: expect.stringMatching(new RegExp(`^The figure .* 2026: ${value}\\.$`)),
    });
    expect(answer.notes[0]).toMatch(/^Ad hoc/);
  });
}
