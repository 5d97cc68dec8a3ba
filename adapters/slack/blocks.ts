import type { types } from "@slack/bolt";
import { type Answer, takesFeedback } from "../../src/engine/answer/answer.ts";
import { isLong, SHOWN } from "../../src/engine/answer/csv.ts";
import { cutTable, smallPrintOf, type Table, tableOf } from "../../src/engine/answer/table.ts";
import { ACTIONS, type Block, button, context, LIMITS, plain, section, sqlSections } from "./elements.ts";

/** From richest to plainest. When Slack refuses one, the next is tried. */
export const STYLES = ["container", "button", "plain"] as const;
export type Style = (typeof STYLES)[number];

const sizeOf = (blocks: Block[]): number => JSON.stringify(blocks).length;

export function answerBlocks(answer: Answer, questionId: string, style: Style): Block[] {
  const head = [section(answer.text)];
  const smallPrint = smallPrintOf(answer);
  const notes = [
    ...(answer.notes.length > 0 ? [section(answer.notes.map((note) => `• ${note}`).join("\n"))] : []),
    ...(smallPrint ? [context(smallPrint)] : []),
  ];
  const choices = [
    ...(answer.choices ?? []).map((choice, i) => button(`${ACTIONS.choice}_${i}`, choice, questionId)),
    ...(answer.link ? [{ ...button(ACTIONS.link, answer.link.label, questionId), url: answer.link.url }] : []),
  ];
  const sqlButton = button(ACTIONS.showSql, "Show SQL", questionId);
  const controls = (buttons: types.Button[]): Block[] => [
    ...(buttons.length > 0 ? [{ type: "actions", elements: buttons } as const] : []),
    ...(takesFeedback(answer) && style !== "plain" ? [thumbs(questionId)] : []),
  ];
  const room = LIMITS.message - sizeOf([...head, ...notes, ...controls([...choices, sqlButton])]);
  const table = tableOf(answer);
  const middle = table ? tableBlocks(table, isLong(answer), style, room) : [];
  const body = [...head, ...middle, ...notes];
  if (!answer.sql) return [...body, ...controls(choices)];
  const container: types.ContainerBlock = {
    type: "container",
    title: plain("SQL", 150),
    is_collapsible: true,
    default_collapsed: true,
    child_blocks: sqlSections(answer.sql),
  };
  const fits =
    style === "container" &&
    container.child_blocks.length <= LIMITS.containerChildren &&
    sizeOf([...middle, container]) <= room;
  return fits ? [...body, container, ...controls(choices)] : [...body, ...controls([...choices, sqlButton])];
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

/** As many rows as fit, and a note of how many did not. */
function tableBlocks(whole: Table, hasCsv: boolean, style: Style, room: number): Block[] {
  const build = (count: number): Block[] => {
    const { lines, numeric, note } = cutTable(whole, count);
    const grid: Block =
      style === "plain"
        ? section(lines.map((cells) => cells.join("  |  ")).join("\n"))
        : {
            type: "table",
            rows: lines.map((cells) => cells.map((text) => ({ type: "raw_text", text }))),
            column_settings: numeric.map((isNumeric) => ({ align: isNumeric ? "right" : "left" })),
          };
    return [
      grid,
      ...(note
        ? [context(`${note} ${hasCsv ? "The CSV has everything." : "Narrow the question to see the rest."}`)]
        : []),
    ];
  };
  let count = SHOWN.rows;
  while (count > 0 && sizeOf(build(count)) > Math.min(room, style === "plain" ? LIMITS.section : LIMITS.table))
    count -= 1;
  return build(count);
}
