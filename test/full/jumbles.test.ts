import fc from "fast-check";
import { expect, test } from "vitest";
import { converse, engineOn } from "../support/agency.ts";

const engine = engineOn();

test("no jumble of the grammar's own words causes a fault, or shows another account", async () => {
  const words =
    `spend leads CPL reach profit close_rate campaign campaigns platform store device Meta Google Lenses Brand Bondi US weekends
    October September 2025 yesterday last this week month days top best worst lowest 3 100 5% over under no by per each vs and or not , ?
    share average total daily YoY previous all time which it up cheapest excluding just same trend __proto__ constructor " - /`.split(
      /\s+/,
    );
  const message = fc.array(fc.constantFrom(...words), { minLength: 1, maxLength: 7 }).map((some) => some.join(" "));
  let answered = 0;
  const isSafe = fc.asyncProperty(
    fc.constantFrom("help", "top campaign by spend in October", "leads vs last month"),
    message,
    async (first, second) => {
      const answer = await converse(engine, "acme", first, second);
      expect(answer.status, answer.detail).not.toBe("error");
      expect(JSON.stringify(answer)).not.toMatch(/SECRET|undefined|NaN/);
      if (answer.rows.length > 0) answered += 1;
    },
  );
  await fc.assert(isSafe, { seed: 18, numRuns: Number(process.env.RUNS ?? 400) });
  expect(answered).toBeGreaterThan(20);
});
