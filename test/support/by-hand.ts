import type { Analysis, Filter, Step } from "../../src/engine/plan/request.ts";

/** The rules in docs/asking.md, worked out with plain loops over plain facts. It imports only types from the product. */

export interface Fact {
  day: string;
  platform: string;
  /** As it should be shown. */
  campaign: string;
  spend?: number;
  clicks?: number;
  person?: string;
  revenue?: number;
}

type Value = number | null;
type Cells = (string | Value)[];
type Days = [from: string, to: string];

const SUMS: Record<string, (facts: Fact[]) => number> = {
  spend: (facts) => sum(facts.map((fact) => fact.spend ?? 0)),
  clicks: (facts) => sum(facts.map((fact) => fact.clicks ?? 0)),
  revenue: (facts) => sum(facts.map((fact) => fact.revenue ?? 0)),
  leads: (facts) => new Set(facts.flatMap((fact) => fact.person ?? [])).size,
};
const RATIOS: Record<string, string[]> = {
  cpc: ["spend", "clicks"],
  cpl: ["spend", "leads"],
  roas: ["revenue", "spend"],
};
export const METRICS = [...Object.keys(SUMS), ...Object.keys(RATIOS)];
export const TARGETS: Record<string, number> = { spend: 1800, leads: 20, cpl: 60, roas: 1 };

const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
const round = (value: number) => Number(value.toFixed(8));
const divide = (a: Value, b: Value) => (a === null || !b ? null : a / b);
const minus = (a: Value, b: Value) => (a === null || b === null ? null : a - b);
const relative = (now: Value, before: Value) => divide(minus(now, before), before === null ? null : Math.abs(before));
export const plusDays = (day: string, count: number) =>
  new Date(Date.parse(day) + count * 864e5).toISOString().slice(0, 10);
const isDay = (day: string) => plusDays(day, 0) === day;
const plusYears = (day: string, count: number) => `${Number(day.slice(0, 4)) + count}${day.slice(4)}`;
const orThe28th = (day: string) => (isDay(day) ? day : `${day.slice(0, 8)}28`);
const weekday = (day: string) => new Date(day).getUTCDay();
const monthLength = (day: string) =>
  new Date(Date.UTC(Number(day.slice(0, 4)), Number(day.slice(5, 7)), 0)).getUTCDate();

export function eachDay([from, to]: Days): string[] {
  const days = [];
  for (let day = from; day <= to; day = plusDays(day, 1)) days.push(day);
  return days;
}

function daysOf(period: Analysis["period"]): Days {
  if (period?.kind !== "between") throw new Error("Only fixed periods are worked by hand");
  const written = (point: typeof period.to) =>
    point?.kind === "date"
      ? new Date(Date.UTC(Number(point.year), point.month - 1, point.day)).toISOString().slice(0, 10)
      : "";
  return [written(period.from), written(period.to)];
}

function passes(fact: Fact, { dimension, values, exclude, pattern }: Filter): boolean {
  const value = fact[dimension as "campaign"].toLowerCase();
  if (!pattern) return values.some((one) => one.trim().toLowerCase() === value) !== exclude;
  const text = pattern.text.toLowerCase();
  const matches = { contains: value.includes(text), starts: value.startsWith(text), ends: value.endsWith(text) };
  return (value !== "(not set)" && matches[pattern.how]) !== exclude;
}

interface Row {
  /** Its bucket's first day, or "" with no grain. */
  date: string;
  names: string[];
}

/** The rows of the answer as lists of cells, or undefined where there is no number to give. */
export function byHand(analysis: Analysis, everyFact: Fact[]): Cells[] | undefined {
  const { grain, dimensions, steps } = analysis;
  const the = <K extends Step["kind"]>(kind: K) =>
    steps.filter((step) => step.kind === kind) as Extract<Step, { kind: K }>[];
  const [[window], [average], [compare], [share], limits, [rank], [reduce]] = [
    the("window"),
    the("average"),
    the("compare"),
    the("share"),
    the("having"),
    the("rank"),
    the("reduce"),
  ];
  const hasKeys = grain !== null || dimensions.length > 0;
  const order = hasKeys ? (rank ?? the("sort")[0]) : undefined;
  const named = (metric: string | null) => metric ?? analysis.metrics[0];
  const metrics = [
    ...new Set([...analysis.metrics, ...[...limits, ...(order ? [order] : [])].map(({ metric }) => named(metric))]),
  ];

  // Days.
  const period = daysOf(analysis.period);
  const gaps = (analysis.without ?? []).flatMap((gap) => eachDay(daysOf(gap)));
  const counted = (days: Days) => eachDay(days).filter((day) => !gaps.includes(day));
  const bucketOf = (day: string) =>
    ({ none: "", day, week: plusDays(day, -((weekday(day) + 6) % 7)), month: `${day.slice(0, 8)}01` })[
      (grain ?? "none") as "day"
    ];
  const isYearly = compare?.against.kind === "earlier";
  const shift = isYearly ? 364 : eachDay(period).length;
  const byDate = isYearly && grain !== "week";
  const isWholeMonths = period[0].endsWith("-01") && plusDays(period[1], 1).endsWith("-01");
  const earlierEnd = isWholeMonths
    ? plusDays(plusYears(plusDays(period[1], 1), -1), -1)
    : orThe28th(plusYears(period[1], -1));
  const earlier: Days = byDate
    ? [orThe28th(plusYears(period[0], -1)), earlierEnd]
    : [plusDays(period[0], -shift), plusDays(period[1], -shift)];
  const partnerOf = (day: string) => (byDate ? plusYears(day, 1) : plusDays(day, shift));
  const [nowDays, earlierDays] = [counted(period), counted(earlier)];
  const ownDays = ({ date }: Row) => nowDays.filter((day) => bucketOf(day) === date);
  const pairedDays = ({ date }: Row) =>
    earlierDays.filter((day) => bucketOf(grain === "day" ? partnerOf(day) : orThe28th(partnerOf(day))) === date);
  const daysBefore = ({ date }: Row) => eachDay([bucketOf(plusDays(date, -1)), plusDays(date, -1)]);
  const widened = (days: string[], all: string[]) => {
    const last = days.at(-1);
    if (!window || !last) return days;
    return window.over === "running"
      ? all.filter((day) => day <= last)
      : eachDay([plusDays(last, 1 - window.over), last]);
  };

  // Figures.
  const whole = everyFact.filter((fact) => analysis.filters.every((filter) => passes(fact, filter)));
  const facts = whole.filter((fact) => (share?.part ?? []).every((filter) => passes(fact, filter)));
  const namesOf = (fact: Fact) => dimensions.map((name) => fact[name as "campaign"]);
  const isOf = (row: Row, fact: Fact) => namesOf(fact).join() === row.names.join();
  const figure = (metric: string, some: Fact[], days: string[], isWindowed = true): Value => {
    const rolling = isWindowed && typeof window?.over === "number";
    const total = (name: string) =>
      rolling
        ? sum(days.map((day) => SUMS[name](some.filter((fact) => fact.day === day)))) / days.length
        : SUMS[name](some.filter((fact) => days.includes(fact.day)));
    if (RATIOS[metric])
      return divide(
        RATIOS[metric][0] === "spend" ? total("spend") || null : total("revenue"),
        total(RATIOS[metric][1]),
      );
    if (!average) return total(metric);
    return divide(total(metric), sum(days.map((day) => 1 / { day: 1, week: 7, month: monthLength(day) }[average.per])));
  };
  const daysFor = (row: Row, isEarlier: boolean) =>
    isEarlier ? widened(pairedDays(row), earlierDays) : widened(ownDays(row), nowDays);
  const value = (metric: string, row: Row, isEarlier = false): Value => {
    const days = daysFor(row, isEarlier);
    return isEarlier && grain === "day" && days.length === 0
      ? null
      : figure(
          metric,
          facts.filter((fact) => isOf(row, fact)),
          days,
        );
  };
  const shareOf = (metric: string, row: Row, isEarlier = false): Value => {
    const parted = share.part.map(({ dimension }) => dimension);
    const isAlongside = (fact: Fact) =>
      parted.length === 0 || dimensions.every((name, i) => parted.includes(name) || namesOf(fact)[i] === row.names[i]);
    const all = isEarlier ? earlierDays : nowDays;
    const days = parted.length > 0 || dimensions.length > 0 ? daysFor(row, isEarlier) : all;
    return divide(
      value(metric, row, isEarlier),
      days.length === 0 ? null : figure(metric, whole.filter(isAlongside), days),
    );
  };
  const before = (metric: string, row: Row) =>
    figure(
      metric,
      facts.filter((fact) => isOf(row, fact)),
      daysBefore(row),
    );

  // Rows: what has facts for the metrics on any day that is looked at, and for zeros whatever money was spent on.
  const isSum = (metric: string) => metric in SUMS;
  const wantsZeros =
    limits.some(
      (one) =>
        one.of === "value" &&
        isSum(named(one.metric)) &&
        (one.operator[0] === "<" || one.value === 0 || one.value === "average"),
    ) ||
    (rank?.direction === "lowest" && !rank.byChange && isSum(named(rank.metric))) ||
    ((reduce?.to === "median" || reduce?.to === "mean") && analysis.metrics.some(isSum));
  const measures = metrics.flatMap((metric) => RATIOS[metric] ?? metric);
  const isRead = (fact: Fact) =>
    measures.some((name) => (name === "spend" || name === "clicks") === (fact.person === undefined));
  const buckets = [...new Set(nowDays.map(bucketOf))].map((date) => ({ date, names: [] }));
  const nowRead = new Set(buckets.flatMap((row) => daysFor(row, false)));
  const alsoRead = new Set([
    ...(compare ? buckets.flatMap((row) => daysFor(row, true)) : []),
    ...(limits.some(({ of }) => of === "step") ? buckets.flatMap(daysBefore) : []),
  ]);
  // "Brand's share by platform" has a row for a platform on which Brand had nothing.
  const listsWhole = share?.part.length && !share.part.some(({ dimension }) => dimensions.includes(dimension));
  const seen = (listsWhole ? whole : facts).filter(
    (fact) =>
      (isRead(fact) && (nowRead.has(fact.day) || alsoRead.has(fact.day))) ||
      (wantsZeros && facts.includes(fact) && fact.person === undefined && nowRead.has(fact.day)),
  );
  const groups =
    dimensions.length === 0 ? [[]] : [...new Map(seen.map((fact) => [namesOf(fact).join(), namesOf(fact)])).values()];
  const all: Row[] = buckets.flatMap(({ date }) => groups.map((names) => ({ date, names })));
  const real = all.filter(({ names }) => !names.includes("(not set)"));

  // Limits and ranking.
  const boundOf = (limit: (typeof limits)[number], row: Row): Value => {
    const metric = named(limit.metric);
    if (limit.value === "target")
      return isSum(metric) ? sum(ownDays(row).map((day) => TARGETS[metric] / monthLength(day))) : TARGETS[metric];
    if (limit.value !== "average") return limit.value;
    return isSum(metric)
      ? sum(real.map((one) => Number(value(metric, one)))) / real.length
      : figure(metric, facts, nowDays, false);
  };
  const meets = (limit: (typeof limits)[number], row: Row) => {
    const metric = named(limit.metric);
    if (limit.of === "step" && (row.date < period[0] || bucketOf(plusDays(period[1], 1)) === row.date)) return false;
    const now = value(metric, row);
    const judged = {
      value: () => now,
      change: () => minus(now, value(metric, row, true)),
      relative_change: () => relative(now, value(metric, row, true)),
      step: () => minus(now, before(metric, row)),
    }[limit.of]();
    const bound = boundOf(limit, row);
    if (judged === null || bound === null) return false;
    const [a, b] = [round(judged), round(bound)];
    return { ">": a > b, ">=": a >= b, "<": a < b, "<=": a <= b, "=": a === b }[limit.operator];
  };
  const score = (row: Row): Value => {
    const metric = named(order?.metric ?? null);
    const one = order?.byChange ? minus(value(metric, row), value(metric, row, true)) : value(metric, row);
    return one === null ? null : round(order?.direction === "lowest" ? one : -one);
  };
  let rows =
    hasKeys && (limits.length > 0 || rank || reduce)
      ? real.filter((row) => limits.every((limit) => meets(limit, row)))
      : all;
  if (reduce?.to === "median" || reduce?.to === "mean")
    rows = rows.filter((row) => analysis.metrics.some((metric) => value(metric, row) !== null));
  const scores = new Map(rows.map((row) => [row, score(row)]));
  if (rank && hasKeys) {
    const valued = [...scores.values()].filter((one) => one !== null).sort((a, b) => a - b);
    rows = rows.filter((row) => {
      const own = scores.get(row) ?? null;
      if (own === null) return false;
      return rank.place ? own === valued[rank.place - 1] : valued.indexOf(own) < (rank.limit ?? Infinity);
    });
  }
  const isByValue = order || (!grain && dimensions.length > 0);
  const outer = (row: Row) => (order ? "" : row.names.slice(0, -1).join());
  const text = (a: string, b: string) => Number(a > b) - Number(a < b);
  rows.sort(
    (a, b) =>
      (isByValue && (text(outer(a), outer(b)) || (scores.get(a) ?? 1e15) - (scores.get(b) ?? 1e15))) ||
      text([a.date, ...a.names].join("\0"), [b.date, ...b.names].join("\0")),
  );

  // Cells.
  const withEarlier = (of: (isEarlier: boolean) => Value, isPercent: boolean): Value[] =>
    compare ? [of(false), of(true), ...(isPercent ? [] : [relative(of(false), of(true))])] : [of(false)];
  const besides = (metric: string, row: Row): Value[] => {
    const own = hasKeys ? limits.filter((limit) => named(limit.metric) === metric) : [];
    const cells = own.flatMap((limit): [string, Value][] => {
      if (limit.of === "step") return [["before", before(metric, row)]];
      return limit.value === "average" || (limit.value === "target" && isSum(metric))
        ? [[limit.value, boundOf(limit, row)]]
        : [];
    });
    return [...new Map(cells).values()];
  };
  if (reduce?.to === "count") return [[rows.length]];
  if (reduce?.to === "streak") {
    const runs: Row[][] = [[]];
    for (const row of all) {
      if (rows.includes(row)) runs.at(-1)?.push(row);
      else runs.push([]);
    }
    const longest = runs.reduce((a, b) => (b.length > a.length ? b : a));
    return [[longest.length, longest[0]?.date ?? null, longest.at(-1)?.date ?? null]];
  }
  if (rows.length === 0) return limits.length > 0 && !reduce && !rank?.place ? [] : undefined;
  if (reduce?.to === "together") {
    const of = (metric: string, isEarlier: boolean) => {
      const theirs = facts.filter((fact) =>
        rows.some((row) => isOf(row, fact) && daysFor(row, isEarlier).includes(fact.day)),
      );
      return figure(metric, theirs, isEarlier ? earlierDays : nowDays);
    };
    if (analysis.metrics.every((metric) => of(metric, false) === null)) return undefined;
    return [
      analysis.metrics.flatMap((metric) => [
        ...(share
          ? withEarlier(
              (isEarlier) => divide(of(metric, isEarlier), figure(metric, whole, isEarlier ? earlierDays : nowDays)),
              true,
            )
          : []),
        ...withEarlier((isEarlier) => of(metric, isEarlier), false),
      ]),
    ];
  }
  if (reduce) {
    return [
      analysis.metrics.map((metric) => {
        const values = rows.flatMap((row) => value(metric, row) ?? []).sort((a, b) => a - b);
        const middle = [values[Math.floor((values.length - 1) / 2)], values[Math.floor(values.length / 2)]];
        return values.length === 0
          ? null
          : sum(reduce.to === "mean" ? values : middle) / (reduce.to === "mean" ? values.length : 2);
      }),
    ];
  }
  if (rows.every((row) => metrics.every((metric) => value(metric, row) === null))) return undefined;
  return rows.map((row) => [
    ...(grain ? [row.date] : []),
    ...row.names,
    ...metrics.flatMap((metric) => [
      ...(share && isSum(metric) ? withEarlier((isEarlier) => shareOf(metric, row, isEarlier), true) : []),
      ...withEarlier((isEarlier) => value(metric, row, isEarlier), false),
      ...besides(metric, row),
    ]),
  ]);
}
