import type { Content } from "../../engine/answer/answer.ts";
import { partsOf } from "../../engine/answer/parts.ts";
import { formatCell, isKey } from "../../engine/answer/table.ts";
import { metricOf } from "../../engine/contract/contract.ts";
import type { Column } from "../../engine/plan/compile/columns.ts";
import { isDescending } from "../../engine/plan/steps/sort.ts";
import type { Direction } from "../../engine/read/rules/elements.ts";
import type { PortfolioView } from "../../engine/read/rules/grammar/portfolio.ts";
import { groupBy, unique } from "../../lib/collections.ts";
import { counted, listOf, midSentence } from "../../lib/text/english.ts";
import { type ClientLine, datesOf, namesOf, type PortfolioLayout, textColumns, warningsOn } from "./view.ts";

/** A client whose answer is one row of figures. The first is the one that a ranking goes by. */
interface Figured extends ClientLine {
  lead: Column;
  value: number | null;
}

/** "Spend for each of my clients", and "rank my clients by CPC". */
export function sideBySide({ question, order }: PortfolioView & { of: "figures" }): PortfolioLayout {
  return {
    question,
    compose(lines) {
      if (!lines.some(({ answer }) => answer.basis)) return unread(lines);
      const figured = lines.flatMap(withFigure);
      const ranking = order && rank(figured, order);
      if (typeof ranking === "string") return { status: "clarify", reason: "ambiguous", text: ranking };
      const placed = ranking ? ranking.groups.flat() : figured;
      const rest = lines.filter(({ contract }) => !placed.some((one) => one.contract === contract));
      const labels = figured.flatMap(({ answer }) => answer.columns.map(({ name, label }) => [`of_${name}`, label]));
      const rows = [...placed, ...rest].map(rowOf);
      const hasNotes = rows.some(({ note }) => note);
      const isSameDays = unique(placed.map(({ answer }) => JSON.stringify(answer.period))).length <= 1;
      return {
        text: ranking?.text ?? `This is each of your ${counted(lines.length, "client")}, on its own.`,
        notes: [
          ...(isSameDays ? [] : ["The clients' dates differ. Name a period to give them all the same."]),
          ...(ranking && rest.length > 0 ? [`Not ranked, for having no figure: ${namesOf(rest)}.`] : []),
        ],
        columns: textColumns({
          client: "Client",
          ...Object.fromEntries(labels),
          dates: "Dates",
          ...(hasNotes && { note: figured.length > 0 ? "Note" : "Answer" }),
        }),
        rows,
        basis: ["Each client is read under its own contract, in its own currency. Nothing is converted or added up."],
        choices: placed.slice(0, 3).map(({ contract }) => `What about ${contract.name}?`),
      };
    },
  };
}

/** The reply when no client gave figures. A fault that they all share is tried again. */
export function unread(lines: ClientLine[]): Content {
  const notes = lines.slice(0, 5).map(({ contract, answer }) => `${contract.name}: ${answer.text}`);
  const fault = lines.every(({ answer }) => answer.status === "error") ? lines[0]?.answer : undefined;
  if (fault) return { status: "error", reason: fault.reason, text: fault.text };
  const text = "I have no figure for any of your clients. Across clients I read only plain wording, such as this.";
  return { status: "clarify", reason: "ambiguous", text, notes, choices: ["spend last month for each of my clients"] };
}

function withFigure(line: ClientLine): Figured[] {
  const { columns, rows, further } = line.answer;
  const [lead, row] = [columns[0], rows[0]];
  const isPlain = line.request?.parts.every(({ kind }) => kind === "figures");
  if (!isPlain || !lead || !row || rows.length > 1 || further || columns.some(isKey)) return [];
  const value = row[lead.name];
  return [{ ...line, lead, value: typeof value === "number" ? value : null }];
}

function shown({ answer, contract }: ClientLine, column: Column): string {
  const cell = answer.rows[0]?.[column.name];
  const text = formatCell(cell, column, contract);
  return column.format === "currency" && cell !== null ? `${text} ${contract.currency}` : text;
}

function rowOf(line: ClientLine): Record<string, string> {
  const { answer, contract } = line;
  const row = { client: contract.name, dates: datesOf(line) };
  if (withFigure(line).length === 0) {
    const currency = answer.basis ? [`Money is in ${contract.currency}.`] : [];
    return { ...row, note: [...currency, ...partsOf(answer).map(({ text }) => text)].join(" ") };
  }
  const cells = answer.columns.map((column) => [`of_${column.name}`, shown(line, column)]);
  return { ...row, ...Object.fromEntries(cells), note: warningsOn(answer).join("; ") };
}

/** Money is ranked within each currency. A string says why there can be no ranking. */
function rank(figured: Figured[], order: Direction): { groups: Figured[][]; text: string } | string {
  const valued = figured.filter(({ value, answer }) => value !== null && answer.verdict !== "wrong");
  const [first] = valued;
  if (!first) return 'I can rank clients only by one figure each, as in "rank my clients by spend last month".';
  const label = midSentence(first.lead.label);
  const ways = unique(
    valued.map(({ contract, request }) => isDescending(order, metricOf(contract, request?.parts[0]?.metrics[0] ?? ""))),
  );
  const [descending] = ways;
  if (descending === undefined || ways.length > 1)
    return `The contracts do not agree on whether more or less ${label} is better. Ask for the highest or the lowest.`;

  const sorted = valued.toSorted((a, b) => (Number(a.value) - Number(b.value)) * (descending ? -1 : 1));
  const byCurrency = groupBy(sorted, ({ lead, contract }) => (lead.format === "currency" ? contract.currency : ""));
  const groups = [...byCurrency.values()];
  const winners = groups.map((group) => {
    const tied = group.filter(({ value }) => value === group[0]?.value);
    return `${namesOf(tied)} (${shown(tied[0] as Figured, (tied[0] as Figured).lead)})`;
  });
  const within = groups.length > 1 ? " in each currency" : "";
  return { groups, text: `The ${descending ? "highest" : "lowest"} ${label}${within}: ${listOf(winners, "and", 6)}.` };
}
