import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline/promises";
import { styleText } from "node:util";
import type { Answer } from "../src/engine/answer/answer.ts";
import { numberedParts } from "../src/engine/answer/parts.ts";
import { plainTable, smallPrintOf, tableOf } from "../src/engine/answer/table.ts";
import { messageOf, SetupError } from "../src/lib/outcomes.ts";

/** Data may hold escape sequences, which a terminal would obey. */
export const inert = (text: string): string => text.replace(/[^\P{Cc}\n]/gu, "\ufffd");

export function styled(style: "bold" | "dim" | "cyan", text: string): string {
  return process.stdout.isTTY && !process.env.NO_COLOR ? styleText(style, inert(text)) : inert(text);
}

export function renderAnswer(reply: Answer, withSql: boolean): string {
  return numberedParts(reply)
    .map((part) => renderPart(part, withSql))
    .join("\n\n\n");
}

function renderPart(answer: Answer, withSql: boolean): string {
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

/** Returns a function to call after each step. It draws only on a terminal, and wipes itself at the end. */
export function progressBar(label: string, steps: number): () => void {
  let done = 0;
  return () => {
    done += 1;
    const filled = Math.round((done / steps) * 24);
    const bar = done < steps ? `${label} ${"█".repeat(filled).padEnd(24, "░")} ${done}/${steps}` : "";
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${bar}`);
  };
}

export function writeOut(file: string, content: string | Uint8Array): void {
  try {
    writeFileSync(file, content);
  } catch (error) {
    throw new SetupError(`Cannot write ${file}: ${messageOf(error)}`);
  }
}

/** Undefined when there is no terminal, or the answer is empty. */
export async function askInTerminal(question: string): Promise<string | undefined> {
  if (!process.stdin.isTTY) return undefined;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return (await terminal.question(`${inert(question)} `)).trim() || undefined;
  } catch {
    throw new SetupError("Stopped.");
  } finally {
    terminal.close();
  }
}
