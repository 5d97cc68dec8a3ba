import { z } from "zod";
import { comparisonSchema } from "../../calendar/comparison.ts";
import { add, type Day, dayOf, earliest, type Range, yearOf } from "../../calendar/days.ts";
import { formatDay } from "../../calendar/format.ts";
import { Clarification } from "../choices.ts";
import { changeOf, type Figure, previousOf } from "../compile/columns.ts";
import { onlyWithin } from "../compile/formulas.ts";
import { besideTally, type Tally } from "../compile/tallies.ts";
import type { Compilation, MetricQuery, Query } from "../query.ts";
import type { Analysis } from "../request.ts";
import { DATE } from "../selection.ts";
import type { StepDefinition } from "../stage.ts";
import { dropping, stepOf, withStep } from "./lookup.ts";

const schema = z.strictObject({ kind: z.literal("compare"), against: comparisonSchema });

/** Sets each figure beside the same figure for an earlier period. */
export const compareStep: StepDefinition<typeof schema> = {
  schema,
  stage({ against }, { analysis }) {
    if (analysis.grain && analysis.without?.length) {
      throw new Clarification("ambiguous", `With dates left out, I cannot line two periods up by ${analysis.grain}.`, [
        dropping("without the comparison", analysis, "compare"),
        { label: "with every day", edit: { without: [] } },
      ]);
    }
    return {
      comparison: against,
      needsFullDays: true,
      tallies: (tallies, query) => tallies.flatMap((tally) => [tally, earlierTally(tally, query)]),
      beside: earlierAndChange,
      notes: ({ query, contract }) => {
        const { earlier, later } = unpairedDays(query);
        return [
          ...earlier.map((day) => `${formatDay(day, contract.locale)} pairs with no day here, so it has no row.`),
          ...later.map((day) => `${formatDay(day, contract.locale)} has no earlier day to pair with.`),
        ];
      },
    };
  },
};

/** For steps that go by the change from an earlier period. */
export function checkIsCompared(analysis: Analysis): void {
  if (stepOf(analysis, "compare")) return;
  throw new Clarification("ambiguous", "Changed since when?", [
    {
      label: "vs previous period",
      edit: { steps: withStep(analysis, { kind: "compare", against: { kind: "previous" } }) },
    },
    {
      label: "vs last year",
      edit: { steps: withStep(analysis, { kind: "compare", against: { kind: "earlier", unit: "year" } }) },
    },
  ]);
}

function earlierTally(tally: Tally, query: Query): Tally {
  return besideTally(tally, previousOf(""), {
    range: tally.metrics[0]?.baseline ?? null,
    offset: query.baseline?.offset,
    unpaired: unpairedDays(query).earlier,
  });
}

function earlierAndChange({ column, phrase, sql }: Figure, metric: MetricQuery): Figure[] {
  const before: Figure["sql"] = (suffix, compilation) =>
    onlyWherePaired(sql(previousOf(suffix), compilation), metric, compilation);
  const earlier: Figure = {
    column: { ...column, name: previousOf(column.name), label: `${column.label}, earlier` },
    phrase: `earlier ${phrase}`,
    sql: before,
  };
  // The relative change of a percentage is too easily read as points.
  if (column.format === "percent") return [earlier];
  const change: Figure = {
    column: { name: changeOf(column.name), label: "Change", format: "change" },
    phrase: `change in ${phrase}`,
    sql: (suffix, compilation) => relativeChangeSql(sql(suffix, compilation), before(suffix, compilation)),
  };
  return [earlier, change];
}

export function relativeChangeSql(now: string, before: string): string {
  return `SAFE_DIVIDE(${now} - (${before}), ABS(${before}))`;
}

/** October's 31st day has no counterpart in September, nor 29 February in most years. */
function onlyWherePaired(sql: string, { known, baseline }: MetricQuery, compilation: Compilation): string {
  const { query, parameters } = compilation;
  const offset = query.baseline?.offset;
  if (!known || !baseline || !offset || (offset.unit === "month" && query.grain !== "day")) return sql;
  const to = earliest([known.to, add(baseline.to, offset.count, offset.unit)]);
  const paired = to < known.to ? onlyWithin({ from: known.from, to }, sql, compilation) : sql;
  const lone = unpairedDays(query).later.map((day) => parameters.date(day));
  return lone.length > 0 ? `IF(${DATE} IN (${lone.join(", ")}), NULL, ${paired})` : paired;
}

/** By day against another year, days pair by calendar date. These are the days on each side that have no partner. */
function unpairedDays({ grain, period, baseline }: Query): { earlier: Day[]; later: Day[] } {
  if (grain !== "day" || !period || baseline?.offset.unit !== "month") return { earlier: [], later: [] };
  const years = baseline.offset.count / 12;
  // A period that starts on 29 February is compared with one that starts on the 28th.
  const spare = add(baseline.from, years, "year") < period.from ? [baseline.from] : [];
  return { earlier: [...spare, ...loneLeapDays(baseline, years)], later: loneLeapDays(period, -years) };
}

function loneLeapDays({ from, to }: Range, yearsApart: number): Day[] {
  return Array.from({ length: yearOf(to) - yearOf(from) + 1 }, (_, i) => yearOf(from) + i)
    .filter((year) => !dayOf(year + yearsApart, 2, 29))
    .flatMap((year) => dayOf(year, 2, 29) ?? [])
    .filter((day) => from <= day && day <= to);
}
