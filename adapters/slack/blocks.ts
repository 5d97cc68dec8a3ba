import type { types } from "@slack/bolt";
import { type Answer, isSqlOnly, takesFeedback } from "../../src/engine/answer/answer.ts";
import { hasCsv } from "../../src/engine/answer/csv.ts";
import { largestWithin, type Size } from "../../src/engine/answer/fit.ts";
import { choicesOf, numberedParts, sqlOf } from "../../src/engine/answer/parts.ts";
import { cutTable, plainTable, smallPrintOf, type Table, tableOf } from "../../src/engine/answer/table.ts";
import { shortened } from "../../src/lib/text/english.ts";
import { ACTIONS, type Block, button, context, LIMITS, plain, section, sqlSections } from "./elements.ts";

/** From richest to plainest. When Slack refuses one, the next is tried. */
export const STYLES = ["container", "button", "plain"] as const;
export type Style = (typeof STYLES)[number];

const sizeOf = (blocks: Block[]): number => JSON.stringify(blocks).length;

export function answerBlocks(reply: Answer, questionId: string, style: Style): Block[] {
  const choices = [
    ...choicesOf(reply)
      .slice(0, LIMITS.buttons - 2)
      .map((choice, i) => button(`${ACTIONS.choice}_${i}`, choice, questionId)),
    ...(reply.link ? [{ ...button(ACTIONS.link, reply.link.label, questionId), url: reply.link.url }] : []),
  ];
  const sqlButton = button(ACTIONS.showSql, "Show SQL", questionId);
  const controls = (buttons: types.Button[]): Block[] => [
    ...(buttons.length > 0 ? [{ type: "actions", elements: buttons } as const] : []),
    ...(takesFeedback(reply) && style !== "plain" ? [thumbs(questionId)] : []),
  ];
  const room = LIMITS.message - sizeOf(controls([...choices, sqlButton]));
  const body = largestWithin(room, (size) => bodyOf(reply, style, size));
  const sql = sqlOf(reply);
  if (!sql) return [...body, ...controls(choices)];
  const container: types.ContainerBlock = {
    type: "container",
    title: plain("SQL", 150),
    is_collapsible: true,
    default_collapsed: !isSqlOnly(reply),
    child_blocks: sqlSections(sql),
  };
  const fits =
    style === "container" &&
    container.child_blocks.length <= LIMITS.containerChildren &&
    sizeOf([...body, container]) <= room;
  return fits ? [...body, container, ...controls(choices)] : [...body, ...controls([...choices, sqlButton])];
}

function bodyOf(reply: Answer, style: Style, size: Size): Block[] {
  const parts = numberedParts(reply);
  const tables = parts.map(tableOf);
  // Slack takes one table block in a message, so several tables are all set as text.
  const hasOneTable = tables.filter(Boolean).length === 1;
  return parts.flatMap((part, i): Block[] => {
    const [table, smallPrint] = [tables[i], smallPrintOf(part)];
    return [
      ...(i > 0 ? [{ type: "divider" } as const] : []),
      section(shortened(part.text, size.text)),
      ...(table ? tableBlocks(table, hasCsv(part, reply), gridFor(style, hasOneTable), size.rows) : []),
      ...(part.notes.length > 0
        ? [section(shortened(part.notes.map((note) => `• ${note}`).join("\n"), size.text))]
        : []),
      ...(smallPrint ? [context(shortened(smallPrint, size.smallPrint))] : []),
    ];
  });
}

function thumbs(questionId: string): Block {
  const side = (text: string, vote: string): types.FeedbackButtons["positive_button"] => ({
    text: plain(text, LIMITS.button),
    value: `${vote} ${questionId}`,
  });
  return {
    type: "context_actions",
    elements: [
      {
        type: "feedback_buttons",
        action_id: ACTIONS.vote,
        positive_button: side("Right", "up"),
        negative_button: side("Looks wrong", "down"),
      },
    ],
  };
}

interface Grid {
  of(lines: string[][], numeric: boolean[]): Block;
  /** The most characters that its block may have. */
  limit: number;
}

function gridFor(style: Style, hasOneTable: boolean): Grid {
  if (style === "plain")
    return { limit: LIMITS.section, of: (lines) => section(lines.map((cells) => cells.join("  |  ")).join("\n")) };
  if (!hasOneTable) return { limit: LIMITS.table, of: preformatted };
  return {
    limit: LIMITS.table,
    of: (lines, numeric) => ({
      type: "table",
      rows: lines.map((cells) => cells.map((text) => ({ type: "raw_text", text }))),
      column_settings: numeric.map((isNumeric) => ({ align: isNumeric ? "right" : "left" })),
    }),
  };
}

function preformatted([headings = [], ...rows]: string[][], numeric: boolean[]): Block {
  const text = plainTable({ headings, rows, numeric });
  return { type: "rich_text", elements: [{ type: "rich_text_preformatted", elements: [{ type: "text", text }] }] };
}

/** As many rows as fit, and a note of how many did not. */
function tableBlocks(whole: Table, withCsv: boolean, grid: Grid, mostRows: number): Block[] {
  const build = (count: number): Block[] => {
    const { lines, numeric, note } = cutTable(whole, count);
    const rest = withCsv ? "The CSV has everything." : "Narrow the question to see the rest.";
    return [grid.of(lines, numeric), ...(note ? [context(`${note} ${rest}`)] : [])];
  };
  let count = mostRows;
  while (count > 0 && sizeOf(build(count)) > grid.limit) count -= 1;
  return build(count);
}
