import fc from "fast-check";
import type { Period } from "../../src/engine/calendar/period.ts";
import { type Analysis, type Filter, figures, type Step } from "../../src/engine/plan/request.ts";

export interface Names {
  metrics: string[];
  /** Each dimension's values. */
  dimensions: Record<string, string[]>;
  periods: fc.Arbitrary<Pick<Analysis, "period" | "without">>;
  limits: number[];
}

const sometimes = <T>(arbitrary: fc.Arbitrary<T>, oneIn: number) =>
  fc.oneof(
    { arbitrary: fc.constant([] as T[]), weight: oneIn - 1 },
    { arbitrary: arbitrary.map((one) => [one]), weight: 1 },
  );
const oneOf = fc.constantFrom;
const step = <T>(kind: Step["kind"], fields: { [K in keyof T]: fc.Arbitrary<T[K]> }) =>
  fc.record(fields).map((rest) => ({ kind, ...rest }) as Step);

export function between(from: string, to: string): Period {
  const point = (day: string) => {
    const [year, month, date] = day.split("-").map(Number);
    return { kind: "date" as const, year, month, day: date };
  };
  return { kind: "between", from: point(from), to: point(to) };
}

/** Analyses with every kind of step. Most make sense, and the rest must get a question back. */
export function analysesOver(names: Names): fc.Arbitrary<Analysis> {
  const metric = oneOf(...names.metrics);
  const dimension = oneOf(...Object.keys(names.dimensions));
  const filter = dimension.chain((name): fc.Arbitrary<Filter> => {
    const values = names.dimensions[name];
    const listed = fc.subarray(values, { minLength: 1, maxLength: 2 }).map((some) => ({ values: some }));
    const patterned = fc.tuple(oneOf(...values), oneOf("contains", "starts", "ends")).map(([value, how]) => {
      const text = { contains: value.slice(1, 3), starts: value.slice(0, 2), ends: value.slice(-2) }[how];
      return { values: [], pattern: { how, text: text.toUpperCase() } };
    });
    return fc
      .tuple(fc.oneof(listed, listed, patterned), fc.boolean())
      .map(([rest, exclude]) => ({ dimension: name, exclude, ...rest }));
  });
  const judged = fc.option(metric, { freq: 2 });
  const compare = step("compare", { against: oneOf({ kind: "previous" }, { kind: "earlier", unit: "year" }) });
  const having = (of: string, ...values: unknown[]) =>
    step("having", {
      metric: judged,
      operator: oneOf(">", ">=", "<", "<=", ">", "<", "="),
      value: oneOf(...values),
      of: oneOf(of),
    });
  const order = (byChange: boolean) => ({
    metric: judged,
    direction: oneOf("highest", "lowest"),
    byChange: oneOf(byChange),
    within: oneOf([]),
  });
  const top = (byChange: boolean) => step("rank", { ...order(byChange), limit: oneOf(1, 2, 3, null) });
  const reduce = (...to: string[]) => step("reduce", { to: oneOf(...to) });
  const share = step("share", { part: sometimes(filter, 2) });
  const average = step("average", { per: oneOf("day", "day", "week", "month") });
  const limit = fc.oneof(
    having("value", ...names.limits),
    having("value", "average"),
    having("value", ...names.limits),
  );
  const changeLimit = fc.oneof(having("change", 0, -20), having("relative_change", -0.2, 0.25, 0));
  const place = step("rank", { ...order(false), limit: oneOf(null), place: oneOf(1, 2, 3) });

  const by = (grain: fc.Arbitrary<Analysis["grain"]>, dimensions: fc.Arbitrary<string[]>) =>
    fc.record({ grain, dimensions });
  const anyGrain = oneOf("day", "day", "week", "month") as fc.Arbitrary<Analysis["grain"]>;
  const byDate = by(anyGrain, oneOf([]));
  const byName = by(
    oneOf(null),
    dimension.map((name) => [name]),
  );
  const byOne = fc.oneof(byDate, byName);
  const trend = by(anyGrain, sometimes(dimension, 3));
  const anyRows = by(fc.option(anyGrain, { freq: 2 }), fc.uniqueArray(dimension, { maxLength: 2 }));
  const shape = (rows: typeof anyRows, ...steps: fc.Arbitrary<Step | Step[]>[]) =>
    fc.tuple(rows, fc.tuple(...steps)).map(([keys, all]) => ({ ...keys, steps: all.flat() }));
  const extras = [sometimes(compare, 3), sometimes(share, 5), sometimes(limit, 5), sometimes(top(false), 6)];
  const shapes = fc.oneof(
    shape(anyRows, sometimes(average, 3), ...extras),
    shape(anyRows, sometimes(compare, 3), step("sort", order(false))),
    shape(by(oneOf("day"), sometimes(dimension, 3)), step("window", { over: oneOf(2, 3, 7) }), ...extras),
    shape(trend, step("window", { over: oneOf("running") }), ...extras),
    shape(byOne, limit, sometimes(limit, 4), sometimes(reduce("count", "median", "together"), 2)),
    shape(byDate, having("value", "target"), sometimes(reduce("count", "streak"), 2)),
    shape(byOne, compare, fc.oneof(changeLimit, changeLimit, top(true)), sometimes(reduce("count", "together"), 2)),
    shape(trend, having("step", 0, 0, 20), sometimes(reduce("count"), 3)),
    shape(byDate, fc.oneof(limit, having("step", 0)), reduce("streak")),
    shape(byOne, sometimes(limit, 5), place),
    shape(byOne, sometimes(top(false), 4), reduce("median", "mean")),
    shape(
      byOne,
      sometimes(compare, 3),
      sometimes(step("share", { part: oneOf([]) }), 3),
      top(false),
      reduce("together"),
    ),
  );
  const metrics = fc.oneof(
    metric.map((one) => [one]),
    fc.uniqueArray(metric, { minLength: 1, maxLength: 2 }),
  );
  return fc
    .tuple(fc.record({ metrics, filters: sometimes(filter, 3) }), names.periods, shapes)
    .map((parts) => figures(Object.assign({}, ...parts)));
}
