import { capitalised, listOf, midSentence } from "../../../../lib/text/english.ts";
import type { NumberFormat } from "../../../../lib/text/numbers.ts";
import type { Content } from "../../../answer/answer.ts";
import { formatCell } from "../../../answer/table.ts";
import { formatRange, formatWhen } from "../../../calendar/format.ts";
import { labelFor } from "../../../contract/build-metrics.ts";
import type { Contract } from "../../../contract/contract.ts";
import type { Column } from "../../../plan/compile/columns.ts";
import type { AdHocResult } from "./run.ts";

export function adHocColumns({ columns }: AdHocResult, formats: { column: string; format: NumberFormat }[]): Column[] {
  return columns.map(({ name, type }): Column => {
    const label = labelFor(name);
    if (type === "date") return { name, label, format: "date", grain: "day" };
    return {
      name,
      label,
      format: type === "number" ? (formats.find(({ column }) => column === name)?.format ?? "number") : "text",
    };
  });
}

/** The title is the model's. The figures, dates and everything else are the code's. */
export function composeAdHoc(title: string, columns: Column[], result: AdHocResult, contract: Contract): Content {
  const { rows, period, sql, sources, notes } = result;
  const [first = {}] = rows;
  const cells = columns.map(
    (column) =>
      `${columns.length > 1 ? `${midSentence(column.label)} ` : ""}${formatCell(first[column.name], column, contract)}`,
  );
  const subject = `${capitalised(title.replace(/\s+/g, " ").replace(/(?<![.:?!\s])[.:?!\s]+$/, ""))} ${period ? formatWhen(period, contract.locale) : "over all time"}`;
  return {
    status: "answered",
    text: rows.length === 1 ? `${subject}: ${cells.join(", ")}.` : `${subject}, in the table below.`,
    notes: [
      "Ad hoc: a language model wrote this SQL, and it is not a contract metric. Check it before you quote it.",
      ...notes,
    ],
    period: period ?? undefined,
    columns,
    rows,
    basis: [
      period ? `Dates: ${formatRange(period, contract.locale)} (${contract.timezone}).` : "Dates: all time.",
      `From ${listOf(sources)}.`,
    ],
    locale: contract.locale,
    currency: contract.currency,
    sql,
  };
}
