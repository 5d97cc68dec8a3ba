import { present } from "../../../../lib/collections.ts";
import { AskBack } from "../../../../lib/outcomes.ts";
import { type NamedQuery, select } from "../../../../lib/sql/layout.ts";
import { capitalised, counted } from "../../../../lib/text/english.ts";
import { formatBucket, formatRange } from "../../../calendar/format.ts";
import { Clarification } from "../../choices.ts";
import { foldedName } from "../../compile/columns.ts";
import { IS_KEPT, SIFTED } from "../../compile/sifting.ts";
import { metricIn } from "../../query.ts";
import { DATE, picksWeekdays } from "../../selection.ts";
import type { Stage, StepScope } from "../../stage.ts";
import { conditionsOf, scopeOf, whenOf } from "../../wording.ts";
import { stepOf } from "../lookup.ts";

/** The most consecutive days, weeks or months that pass the limits, with the first and last. Of equals, the earliest. */
export function streak(_noun: string, { analysis, context }: StepScope): Stage {
  const { grain } = analysis;
  if (!grain) {
    const edit = { grain: "day" as const, dimensions: [] };
    throw new Clarification("ambiguous", "A run is of days, weeks or months in a row.", [{ label: "by day", edit }]);
  }
  if (!stepOf(analysis, "having"))
    throw new AskBack("ambiguous", `A run of ${grain}s with what? Give a limit, as in "with no leads".`);
  if (analysis.without?.length || (grain === "day" && picksWeekdays(analysis, context.contract)))
    throw new AskBack("ambiguous", `A run is of calendar ${grain}s in a row, so I cannot leave any out.`);
  const [first, last] = [`first_${grain}`, `last_${grain}`];
  return {
    fold: {
      countsNone: true,
      columns: () => [
        { name: "streak", label: `${capitalised(grain)}s in a row`, format: "number" },
        { name: first, label: "First", format: "date", grain },
        { name: last, label: "Last", format: "date", grain },
      ],
      sql: () => longestRunSql(first, last),
    },
    headline: (output) => {
      const { query, result, contract } = output;
      const row = present(result.rows[0], "row");
      const run = `The longest run of ${grain}s with ${conditionsOf(output)}${scopeOf(output)} ${whenOf(output, metricIn(query, undefined))} was ${counted(Number(row.streak), grain)}`;
      if (row.streak === 0) return `${run}: there was no such ${grain}.`;
      const [from, to] = [String(row[first]), String(row[last])];
      const ends = [...new Set([from, to])].map((day) => formatBucket(day, grain, contract.locale));
      return `${run}: ${grain === "day" ? formatRange({ from, to }, contract.locale) : ends.join(" to ")}.`;
    },
    notes: ({ result }) => {
      const equals = Number(result.folded?.equals);
      return equals > 1 ? [`${equals} runs were that long, and this is the earliest.`] : [];
    },
  };
}

/** Every bucket has a row, so along a run a row's number among all, less its number among the kept, stays the same. */
function longestRunSql(first: string, last: string): NamedQuery[] {
  const run = `ROW_NUMBER() OVER (ORDER BY ${DATE}) - ROW_NUMBER() OVER (PARTITION BY row_type ORDER BY ${DATE})`;
  const ofRun = ["run_id", "COUNT(*) AS run_length", `MIN(${DATE}) AS run_first`, `MAX(${DATE}) AS run_last`];
  const longest = [
    `COALESCE(MAX(run_length), 0) AS ${foldedName("streak")}`,
    `MIN(run_first) AS ${foldedName(first)}`,
    `MIN(run_last) AS ${foldedName(last)}`,
    `COUNT(*) AS ${foldedName("equals")}`,
  ];
  return [
    ["in_runs", select({ columns: [DATE, "row_type", `${run} AS run_id`], from: SIFTED })],
    ["runs", select({ columns: ofRun, from: "in_runs", where: [IS_KEPT], groupBy: 1 })],
    ["ranked_runs", select({ columns: ["*", "RANK() OVER (ORDER BY run_length DESC) AS run_rank"], from: "runs" })],
    ["folded", select({ columns: longest, from: "ranked_runs", where: ["run_rank = 1"] })],
  ];
}
