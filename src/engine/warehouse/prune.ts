import { operand } from "../../lib/sql/operand.ts";
import { type Parameters, stringLiteral } from "../../lib/sql/statement.ts";
import { add, type Range, spanOf } from "../calendar/days.ts";
import type { Contract, Source } from "../contract/contract.ts";

/** A local date made from a timestamp column. BigQuery may not see through the time zone to the partitions. */
const FROM_TIMESTAMP = /^DATE\(\s*(\w+|`[^`]+`)\s*,\s*(['"])[^'"]+\2\s*\)$/i;

/** A condition on the bare partition column, so that BigQuery reads only the partitions or shards of these days. */
export function pruning(
  contract: Contract,
  source: Source,
  ranges: Range[],
  orUndated: boolean,
  parameters: Pick<Parameters, "date" | "text">,
): string[] {
  const timestamp = FROM_TIMESTAMP.exec(source.date ?? "")?.[1];
  const partition = source.partition ?? (timestamp ? { kind: "timestamp", sql: timestamp } : undefined);
  const days = spanOf(ranges);
  if (!partition || !days || contract.warehouse.type !== "bigquery") return [];
  const column = operand(partition.sql);
  if (partition.kind === "suffix") {
    const [from, to] = [days.from, days.to].map((day) => parameters.text(day.replaceAll("-", "")));
    return [`${column} >= ${from} AND ${column} <= ${to}`];
  }
  // No time zone is a whole day from UTC, so a day to spare at each end covers them all.
  const bounds =
    partition.kind === "date"
      ? `${column} >= ${parameters.date(days.from)} AND ${column} <= ${parameters.date(days.to)}`
      : `${column} >= TIMESTAMP(${parameters.date(add(days.from, -1, "day"))}) AND ${column} < TIMESTAMP(${parameters.date(add(days.to, 2, "day"))})`;
  return [orUndated ? `(${bounds} OR ${column} IS NULL)` : bounds];
}

/** For SQL that is written out whole, with no parameters. */
export const LITERALS = { date: (day: string): string => `DATE ${stringLiteral(day)}`, text: stringLiteral };
