import { expect, test } from "vitest";
import { measureAlerts } from "../../bench/alert-quality.ts";

test("on seeded data, at least 90% of planted incidents are caught, with at most one false alarm a client a month", () => {
  const { planted, caught, falseAlarmsPerMonth } = measureAlerts("test", 20);
  expect(planted).toBeGreaterThan(100);
  expect(caught / planted).toBeGreaterThanOrEqual(0.9);
  expect(Math.max(...falseAlarmsPerMonth)).toBeLessThanOrEqual(1);
});
