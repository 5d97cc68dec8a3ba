import { listOf } from "../../lib/text/english.ts";
import { type Range, sameRange } from "../calendar/days.ts";
import { formatRange } from "../calendar/format.ts";
import { previousOf } from "../plan/compile/columns.ts";
import type { Row } from "../warehouse/warehouse.ts";
import type { Answer } from "./answer.ts";
import { differences } from "./differences.ts";
import { isKey } from "./table.ts";

const isSame = (a: Range | undefined, b: Range | undefined): boolean => (a && b ? sameRange(a, b) : a === b);

/**
 * An answer, with a note if a figure in it was given differently before. `earlier` are answers to the same Request, latest
 * first. Last week's digest is found too, where its period is now the one compared with.
 */
export function withRestatement(answer: Answer, earlier: Answer[]): Answer {
  const same = earlier.find(
    (one) => isSame(one.period, answer.period) && isSame(one.compare_period, answer.compare_period),
  );
  const isTrend = answer.columns.some(({ format }) => format === "date");
  const last =
    same ?? earlier.find((one) => answer.compare_period && !isTrend && isSame(one.period, answer.compare_period));
  if (!last) return answer;
  // A target or a forecast is not a figure from the data.
  const columns = last.columns.filter(
    (column) =>
      isKey(column) ||
      (same
        ? !/_(target|expected|needed_per_day|forecast|forecast_low|forecast_high)$/.test(column.name)
        : answer.columns.some(({ name }) => name === previousOf(column.name))),
  );
  const asBefore = (row: Row): Row =>
    same
      ? row
      : Object.fromEntries(
          columns.map((column) => [column.name, row[isKey(column) ? column.name : previousOf(column.name)] ?? null]),
        );
  const restated = differences(
    { ...last, columns },
    { rows: answer.rows.map(asBefore), total: answer.total && asBefore(answer.total) },
    { onlyRowsInBoth: !same },
  );
  if (restated.length === 0) return answer;
  const why =
    last.contract_version === answer.contract_version
      ? "Restated since I last gave it"
      : "Changed since I last gave it, as has the contract";
  const when = !same && last.period ? ` for ${formatRange(last.period, answer.locale ?? "en")}` : "";
  return { ...answer, notes: [`${why}${when}: ${listOf(restated, "and", 3)}.`, ...answer.notes] };
}
