import { groupBy } from "../../../lib/collections.ts";
import { listOf, midSentence } from "../../../lib/text/english.ts";
import type { Contract } from "../../contract/contract.ts";
import { namesIn, ratioOf } from "../../contract/formula.ts";
import type { QueryResult, Row } from "../../warehouse/warehouse.ts";
import { isSingleRow } from "../compile/aggregate.ts";
import type { Column } from "../compile/columns.ts";
import { resultColumns, valueColumn } from "../compile/columns.ts";
import type { RowType } from "../compile/compile.ts";
import type { MetricQuery, Query } from "../query.ts";
import { cautionsAbout } from "./cautions.ts";
import { FailedCheck, type Finding } from "./checks.ts";

export const MAX_ROWS = 5000;

/** Rows that passed the checks, sorted by what they are. */
export interface Result {
  columns: Column[];
  rows: Row[];
  total?: Row;
  cautions: Finding[];
  leftOut: { why: Exclude<RowType, "result" | "total">; rows: Row[]; count: number }[];
}

/** Fixed checks on what came back. Rows that would mislead become a question back instead. */
export function verifyResult(returned: QueryResult, query: Query, contract: Contract): Result {
  if (returned.truncated) {
    throw new FailedCheck(
      "truncated",
      "too_many_rows",
      `That comes to more than ${MAX_ROWS} rows. Ask for the top few, a shorter period or fewer breakdowns.`,
    );
  }
  if (returned.rows.some((row) => Number(row.row_most_added) > 1)) throw cannotAdd(query, contract);

  const columns = resultColumns(query, contract);
  const shown = (row: Row): Row => Object.fromEntries(columns.map(({ name }) => [name, row[name] ?? null]));
  const byType = groupBy(returned.rows, (row) => (row.row_type ?? "result") as RowType);
  const rows = (byType.get("result") ?? []).map(shown);
  const leftOut = (["no value", "low volume", "residual"] as const).flatMap((why) => {
    const group = byType.get(why);
    return group ? [{ why, rows: group.map(shown), count: Number(group[0]?.row_count) }] : [];
  });
  if (rows.length === 0 && query.thresholds.length === 0) {
    throw new FailedCheck(
      "empty",
      "no_data",
      leftOut.length > 0
        ? "There is nothing to rank: every row has no value, too little volume, or no real name."
        : "No rows match that in those dates.",
    );
  }
  const hasValue = ({ metric }: MetricQuery): boolean =>
    rows.some((row) => row[valueColumn(query, metric).name] !== null);
  const [first] = query.metrics;
  if (first && rows.length > 0 && !query.metrics.some(hasValue)) {
    throw new FailedCheck(
      "all_null",
      "no_data",
      `${first.metric.label} has no value for those dates: ${whyNoValue(first, contract)}.`,
    );
  }
  const doubts = (returned.cautions ?? []).map((text): Finding => ({ check: "differs_from_total", text }));
  const total = byType.get("total")?.[0];
  return {
    columns,
    rows,
    total: total && shown(total),
    leftOut,
    cautions: [...doubts, ...cautionsAbout(rows, query, contract)],
  };
}

export function whyNoValue({ metric }: MetricQuery, contract: Contract): string {
  const ratio = ratioOf(metric.expression);
  if (!ratio) return "the data leaves it blank";
  // Naming the parts would name an internal metric.
  if (contract.external && metric.measures.some((name) => !contract.metrics.has(name)))
    return "one of its parts is zero";
  const costs =
    metric.format === "currency" ? namesIn(ratio.numerator).filter((name) => contract.costMeasures.has(name)) : [];
  const labels = [...namesIn(ratio.denominator), ...costs].map((name) =>
    midSentence(contract.metrics.get(name)?.label ?? name.replaceAll("_", " ")),
  );
  return listOf(
    labels.map((label) => `no ${label}`),
    "or",
  );
}

function cannotAdd(query: Query, contract: Contract): FailedCheck {
  const culprits = query.metrics.filter(({ metric }) =>
    metric.measures.some((measure) => isSingleRow(contract, measure)),
  );
  const sources = culprits.flatMap(({ sources }) =>
    [...sources].flatMap(([measure, some]) => (isSingleRow(contract, measure) ? some : [])),
  );
  const [source] = sources;
  const dimensions = [...(source?.dimensions.keys() ?? [])].filter((name) => !source?.constants.has(name));
  const keys = [...(source?.date ? ["day"] : []), ...dimensions];
  const grain = `by ${listOf(keys.map((key) => key.replaceAll("_", " ")))}`;
  const text = `${listOf(culprits.map(({ metric }) => metric.label))} cannot be added up across rows, because the same things would be counted twice. I can show it as it is recorded: ${grain}.`;
  return new FailedCheck("cannot_add", "cannot_split", text, [
    { label: grain, edit: { dimensions, grain: source?.date ? "day" : null } },
  ]);
}
