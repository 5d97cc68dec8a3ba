import { styleText } from "node:util";
import type { Answer } from "../src/answer/answer.ts";
import { plainTable, smallPrintOf, tableOf } from "../src/answer/table.ts";

/** Data may hold escape sequences, which a terminal would obey. */
const inert = (text: string): string => text.replace(/[^\P{Cc}\n]/gu, "\ufffd");

export function styled(style: "bold" | "dim" | "cyan", text: string): string {
  return process.stdout.isTTY && !process.env.NO_COLOR ? styleText(style, inert(text)) : inert(text);
}

export function renderAnswer(answer: Answer, withSql: boolean): string {
  const table = tableOf(answer);
  const paragraphs = [
    styled("bold", answer.text),
    table && inert(plainTable(table)),
    inert(answer.notes.map((note) => `• ${note}`).join("\n")),
    !answer.basis &&
      answer.choices?.length &&
      inert(`Try: ${answer.choices.map((choice) => `"${choice}"`).join(", ")}`),
    answer.basis && styled("dim", smallPrintOf(answer) ?? ""),
    withSql && answer.sql && styled("dim", answer.sql),
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}
