import { expect, test } from "vitest";
import { measureForecasts } from "../../bench/forecast-quality.ts";

test("on seeded data a forecast beats a straight line, and its 80% range holds 75 to 85% of outcomes", () => {
  const results = measureForecasts("test", 1500);
  expect(results).toHaveLength(8);
  for (const { error, lineError, held } of results) {
    expect(error).toBeLessThan(lineError);
    expect(Math.abs(held - 0.8)).toBeLessThanOrEqual(0.05);
  }
});
