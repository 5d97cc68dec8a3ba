import fc from "fast-check";
import type { Contract } from "../../src/engine/contract/contract.ts";
import type { Plan } from "../../src/engine/plan/plan.ts";
import type { Catalogue } from "../../src/engine/warehouse/catalogue/catalogue.ts";

const sometimes = <T>(arbitrary: fc.Arbitrary<T>, oneIn = 3) =>
  fc.oneof({ arbitrary: fc.constant(null), weight: oneIn - 1 }, { arbitrary, weight: 1 });
const listed = <T>(arbitrary: fc.Arbitrary<T | null>) => arbitrary.map((one) => (one ? [one] : []));

/** Any Plan over a contract's names, answerable or not. */
export function plansFor(contract: Contract, catalogue: Catalogue): fc.Arbitrary<Plan> {
  const metric = fc.constantFrom(...contract.metrics.keys());
  const dimension = fc.constantFrom(...contract.dimensions.keys());
  const filter = dimension.chain((name) =>
    fc.record({
      dimension: fc.constant(name),
      values: fc.subarray(contract.dimensions.get(name)?.fromDate?.values ?? catalogue.valuesOf(name), {
        minLength: 1,
        maxLength: 2,
      }),
      exclude: fc.boolean(),
    }),
  );
  return fc.record({
    metrics: fc.uniqueArray(metric, { minLength: 1, maxLength: 2 }),
    dimensions: fc.uniqueArray(dimension, { maxLength: 2 }),
    grain: sometimes(fc.constantFrom("day", "week", "month", "quarter")),
    filters: listed(sometimes(filter, 2)),
    period: fc.oneof(
      fc.record({
        kind: fc.constant("ago"),
        unit: fc.constantFrom("week", "month"),
        count: fc.nat(1),
        fiscal: fc.constant(false),
      }),
      fc.record({
        kind: fc.constant("last"),
        unit: fc.constantFrom("day", "week"),
        count: fc.integer({ min: 3, max: 9 }),
        fiscal: fc.constant(false),
      }),
    ),
    comparison: sometimes(fc.constantFrom({ kind: "previous" }, { kind: "earlier", unit: "month" }), 4),
    share: sometimes(fc.record({ part: listed(sometimes(filter, 2)) }), 5),
    averagePer: sometimes(fc.constantFrom("day", "week", "month"), 6),
    thresholds: listed(
      sometimes(
        fc.record({
          metric: sometimes(metric),
          operator: fc.constantFrom(">", "<=", "="),
          value: fc.constantFrom(0, 2, 100),
          ofChange: fc.constant(false),
        }),
        5,
      ),
    ),
    order: sometimes(
      fc.record({
        metric: fc.constant(null),
        direction: fc.constantFrom("top", "lowest"),
        byChange: fc.constant(false),
        ranked: fc.boolean(),
        limit: fc.option(fc.integer({ min: 1, max: 3 })),
        within: fc.constant([]),
      }),
    ),
  });
}
