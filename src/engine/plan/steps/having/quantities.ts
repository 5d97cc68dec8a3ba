import { present } from "../../../../lib/collections.ts";
import { AskBack } from "../../../../lib/outcomes.ts";
import { identifier } from "../../../../lib/sql/statement.ts";
import { midSentence } from "../../../../lib/text/english.ts";
import { add, type Day, earliest, MONTHS_IN, unitAround } from "../../../calendar/days.ts";
import type { Metric } from "../../../contract/contract.ts";
import { Clarification } from "../../choices.ts";
import { type Column, previousOf } from "../../compile/columns.ts";
import { besideTally, type Tally } from "../../compile/tallies.ts";
import { type Compilation, metricIn } from "../../query.ts";
import type { StepOf } from "../../request.ts";
import { DATE, picksWeekdays } from "../../selection.ts";
import type { Exclusion, Stage, StepScope } from "../../stage.ts";
import { checkIsCompared, relativeChangeSql } from "../compare.ts";
import { stepOf } from "../lookup.ts";
import { besideValue, withAnother } from "./bounds.ts";

type Having = StepOf<"having">;

/** The left-hand side of a limit. `column` holds the metric's figure. */
export interface LimitedQuantity {
  /** What must be counted or shown for it. */
  stage?: Stage;
  sql(column: string): string;
  /** Rows for which it cannot be worked out. */
  exclusions?(column: string, compilation: Compilation): Partial<Record<Exclusion, string[]>>;
  /** The whole limit, given its bound in words. */
  words(column: Column, bound: string): string;
}

const OPERATORS = { ">": "over", ">=": "of at least", "<": "under", "<=": "of at most", "=": "of exactly" };
/** A change of under -20 is a fall of over 20. */
const MIRRORED = { ">": "<", ">=": "<=", "<": ">", "<=": ">=", "=": "=" } as const;
const FROM_ZERO = { ">": "a rise", ">=": "no fall", "<": "a fall", "<=": "no rise", "=": "no change" };
const BEFORE = "_before";

export function quantityOf(step: Having, metric: Metric, scope: StepScope): LimitedQuantity {
  if (step.of === "value") return { sql: identifier, words: (column, bound) => figureWords(step, column, bound) };
  if (step.of === "step") return fromBucketBefore(step, metric, scope);
  checkIsCompared(scope.analysis);
  const words: LimitedQuantity["words"] = (column, bound) => changeWords(step, column, bound);
  if (step.of === "change") return { sql: (column) => `${identifier(column)} - ${previousOf(column)}`, words };
  return {
    sql: (column) => relativeChangeSql(identifier(column), previousOf(column)),
    exclusions: (column) => ({ "nothing earlier": [`COALESCE(${previousOf(column)}, 0) = 0`] }),
    words,
  };
}

function figureWords({ operator, value }: Having, column: Column, bound: string): string {
  const label = midSentence(column.label);
  if (value === 0 && (operator === "=" || operator === ">")) return `${operator === "=" ? "no" : "some"} ${label}`;
  return `${label} ${OPERATORS[operator]} ${bound}`;
}

function changeWords({ operator, value }: Having, column: Column, size: string): string {
  const label = midSentence(column.label);
  if (value === 0) return `${FROM_ZERO[operator]} in ${label}`;
  const [way, other, outwards] =
    Number(value) > 0 ? (["rise", "fall", operator] as const) : (["fall", "rise", MIRRORED[operator]] as const);
  const amount = { ...OPERATORS, ">": "of over", "<": "of under" }[outwards];
  // A rise of under 5% takes in every fall as well.
  return `a ${way} in ${label} ${amount} ${size}${outwards.startsWith("<") ? `, or a ${other},` : ""}`;
}

/** Each day against the day before, or each week against the week before. The first reaches back before the period. */
function fromBucketBefore(step: Having, metric: Metric, { analysis, context }: StepScope): LimitedQuantity {
  const { grain } = analysis;
  const { contract, calendar } = context;
  if (!grain) {
    const choices = (["day", "week", "month"] as const).map((one) => ({ label: `by ${one}`, edit: { grain: one } }));
    throw new Clarification("ambiguous", "From day to day, week to week, or month to month?", choices);
  }
  if (stepOf(analysis, "window") || analysis.without?.length || (grain === "day" && picksWeekdays(analysis, contract)))
    throw new AskBack(
      "ambiguous",
      `I can compare each ${grain} with the one before only for plain figures, with no day left out.`,
    );
  const startOf = (day: Day): Day => unitAround(day, grain, calendar).from;
  const months = MONTHS_IN[grain];
  const bucketsBefore = (main: Tally): Tally => {
    const { from, to } = present(main.calendar, "dates for a trend");
    return besideTally(main, BEFORE, {
      range: { from: add(startOf(from), -1, grain), to: add(startOf(to), -1, "day") },
      offset: months ? { count: months, unit: "month" } : { count: grain === "week" ? 7 : 1, unit: "day" },
    });
  };
  return {
    stage: {
      needsFullDays: true,
      tallies: (tallies) => withAnother(tallies, metric, BEFORE, bucketsBefore),
      beside: besideValue(
        metric,
        "before",
        `${grain} before`,
        ({ sql }) =>
          (suffix, compilation) =>
            sql(suffix + BEFORE, compilation),
      ),
    },
    sql: (column) => `${identifier(column)} - ${column}${BEFORE}`,
    exclusions: (_, { query, parameters }) => {
      const subject = metricIn(query, metric.name);
      const { from, to } = present(subject.known, "dates for a trend");
      const unfinished = startOf(earliest([add(to, 1, "day"), calendar.today]));
      // The first bucket that the data covers from its first day has no whole one before it.
      const firstWhole = add(startOf(add(subject.firstDay ?? from, -1, "day")), 1, grain);
      return {
        incomplete: [`${DATE} < ${parameters.date(from)}`, `${DATE} >= ${parameters.date(unfinished)}`],
        "nothing earlier": [`${DATE} <= ${parameters.date(firstWhole)}`],
      };
    },
    words: (column, bound) => `${changeWords(step, column, bound)} on the ${grain} before`,
  };
}
