import { z } from "zod";
import { groupBy } from "../../../lib/collections.ts";
import { AskBack } from "../../../lib/outcomes.ts";
import { identifier } from "../../../lib/sql/statement.ts";
import { midSentence } from "../../../lib/text/english.ts";
import type { Metric } from "../../contract/contract.ts";
import { isAdditive } from "../../contract/formula.ts";
import type { Row } from "../../warehouse/warehouse.ts";
import type { Figure } from "../compile/columns.ts";
import { besideTally, measuresBySource, type Tally } from "../compile/tallies.ts";
import { picksRows, type Query } from "../query.ts";
import { DATE, type Filter, filterSchema, keysOf } from "../selection.ts";
import type { StepDefinition, StepScope } from "../stage.ts";
import { addsUpToOne, type Finding, isOutsideZeroToOne } from "../verify/checks.ts";
import { filterWords } from "../wording.ts";
import { stepOf } from "./lookup.ts";

const schema = z.strictObject({ kind: z.literal("share"), part: z.array(filterSchema) });

const WHOLE = "_whole";
const shareOf = ({ name }: Metric): string => `${name}_share`;

/** The share that `part` has of the whole or, with no part, that each row has. */
export const shareStep: StepDefinition<typeof schema> = {
  schema,
  stage({ part }, scope) {
    check(part, scope);
    return {
      part,
      needsFullDays: true,
      hasNoTotal: true,
      tallies: (tallies, query) => tallies.flatMap((tally) => [tally, wholeTally(tally, wholeKeys(part, query))]),
      figures: (figures, { metric }, query) =>
        isAdditive(metric.expression)
          ? figures.flatMap((one) => [shareFigure(one, metric, part, query), one])
          : figures,
      cautions: (rows, query) => query.metrics.flatMap(({ metric }) => cautionsOn(metric, part, rows, query)),
      basis: ({ query, contract }) =>
        query.part.length > 0 ? [`Share: where ${filterWords(query.part, contract)}, out of the whole.`] : [],
    };
  },
};

function check(part: Filter[], { analysis, asked }: StepScope): void {
  const ratio = asked.find((metric) => !isAdditive(metric.expression));
  if (ratio) {
    const text = `${ratio.label} is a ratio, so it has no shares. Ask for the share of one of its parts.`;
    throw new AskBack("cannot_split", text);
  }
  // A window's share needs a whole for each day, and so something to split the day by.
  const keys = stepOf(analysis, "window") ? analysis.dimensions : keysOf(analysis);
  if (stepOf(analysis, "average") || (part.length === 0 && keys.length === 0))
    throw new AskBack("ambiguous", "A share of what? Name the part, or add a breakdown.");
}

/** What the whole is still split by: "Meta's share by month" has a whole for each month. */
function wholeKeys(part: Filter[], query: Query): string[] {
  if (part.length > 0) return keysOf(query).filter((key) => !part.some(({ dimension }) => dimension === key));
  return query.grain && query.dimensions.length > 0 ? [DATE] : [];
}

function wholeTally(tally: Tally, keys: string[]): Tally {
  const measures = measuresBySource(tally.metrics.map(({ wholeSources }) => wholeSources));
  return besideTally(tally, WHOLE, { isWhole: true, filters: [], keys, measures });
}

function shareFigure({ phrase, sql }: Figure, metric: Metric, part: Filter[], query: Query): Figure {
  const keys = wholeKeys(part, query).map(identifier);
  const isOnOtherRows = keys.length < keysOf(query).length;
  const partition = keys.length > 0 ? `PARTITION BY ${keys.join(", ")}` : "";
  return {
    column: { name: shareOf(metric), label: `Share of ${midSentence(metric.label)}`, format: "percent" },
    phrase: `share of ${phrase}`,
    sql: (suffix, compilation) => {
      const whole = sql(suffix + WHOLE, compilation);
      return `SAFE_DIVIDE(${sql(suffix, compilation)}, ${isOnOtherRows ? `SUM(${whole}) OVER (${partition})` : whole})`;
    },
  };
}

function cautionsOn(metric: Metric, part: Filter[], rows: Row[], query: Query): Finding[] {
  const name = shareOf(metric);
  const valued = rows.filter((row) => typeof row[name] === "number");
  const findings: Finding[] = [];
  if (valued.some((row) => isOutsideZeroToOne(row[name])))
    findings.push({
      check: "impossible_percentage",
      text: "Some figures are negative, so a share can be outside 0–100%.",
    });
  const wholes = [...groupBy(valued, (row) => (query.dimensions.length > 0 ? row[DATE] : "")).values()];
  const hasEveryPart = part.length === 0 && !picksRows(query);
  if (hasEveryPart && wholes.some((parts) => !addsUpToOne(parts.map((row) => row[name])))) {
    findings.push({
      check: "shares_do_not_add_up",
      text: "The shares add up to more than 100%, because the same one can be counted in several rows.",
    });
  }
  return findings;
}
