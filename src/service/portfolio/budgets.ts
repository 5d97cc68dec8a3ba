import { briefConcernText } from "../../engine/answer/concerns.ts";
import { formatCell, isKey } from "../../engine/answer/table.ts";
import type { PortfolioView } from "../../engine/read/rules/grammar/portfolio.ts";
import { counted } from "../../lib/text/english.ts";
import { unread } from "./figures.ts";
import { type ClientLine, datesOf, namesOf, type PortfolioLayout, textColumns, warningsOn } from "./view.ts";

const STATES = { over: "pacing over budget", under: "pacing under budget", off: "off pace", on: "on pace" };

/** "Which clients are over budget?" A client counts if any of its budgets does. */
export function budgets({ question, side }: PortfolioView & { of: "budgets" }): PortfolioLayout {
  const isWanted = (line: ClientLine): boolean => {
    const sides = (line.answer.concerns ?? []).flatMap((one) => (one.code === "off_pace" ? one.data.side : []));
    if (side === "on") return sides.length === 0;
    return side === "off" ? sides.length > 0 : sides.includes(side);
  };
  return {
    question,
    compose(lines) {
      const paced = lines.filter(({ answer }) => answer.basis && answer.rows.length > 0);
      if (paced.length === 0) return unread(lines);
      const [found, unknown] = [paced.filter(isWanted), lines.filter((line) => !paced.includes(line))];
      const among = `of your ${counted(paced.length, "client")}${unknown.length > 0 ? " whose pace I know" : ""}`;
      return {
        text:
          found.length > 0
            ? `${found.length} ${among} ${found.length > 1 ? "are" : "is"} ${STATES[side]}: ${namesOf(found)}.`
            : `None ${among} is ${STATES[side]}.`,
        columns: textColumns({
          client: "Client",
          pace: "Pace",
          figures: "Figures",
          currency: "Currency",
          dates: "Dates",
        }),
        rows: [...found, ...paced.filter((line) => !found.includes(line)), ...unknown].map((line) => ({
          client: line.contract.name,
          pace: paced.includes(line) ? paceOf(line) : line.answer.text,
          figures: figuresOf(line),
          currency: line.contract.currency,
          dates: datesOf(line),
        })),
        basis: ["Each client is held against its own budgets, in its own currency, at an even amount each day."],
        choices: found.slice(0, 3).map(({ contract }) => `What about ${contract.name}?`),
      };
    },
  };
}

function paceOf({ answer }: ClientLine): string {
  const concerns = (answer.concerns ?? []).filter(({ code }) => code === "off_pace").map(briefConcernText);
  return [...(concerns.length > 0 ? concerns : ["On pace"]), ...warningsOn(answer)].join("; ");
}

/** The first budget's, which is the whole account's where there is one. */
function figuresOf({ answer: { columns, rows }, contract }: ClientLine): string {
  const [row = {}] = rows;
  const name = columns.filter(isKey).map((key) => `${row[key.name]}: `);
  const cells = columns
    .filter((column) => !isKey(column) && row[column.name] !== null)
    .slice(0, 4)
    .map((column) => `${column.label} ${formatCell(row[column.name], column, contract)}`);
  return [...name, cells.join(", ")].join("");
}
