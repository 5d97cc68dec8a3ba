import type { types } from "@slack/bolt";
import type { Answer } from "../../src/answer/answer.ts";
import { footerOf, type Table, tableOf } from "../../src/answer/table.ts";
import { shortened } from "../../src/text/english.ts";
import { escapeMarkup } from "./text.ts";

type Block = types.KnownBlock;

/** Slack's limits. `message` is undocumented: blocks are refused from about 13,200 characters. */
const LIMITS = {
  section: 3000,
  context: 2000,
  containerChildren: 10,
  tableColumns: 20,
  modalBlocks: 100,
  message: 12_000,
};
const SHOWN_ROWS = 40;
const CELL_LENGTH = 120;

export const SHOW_SQL = "show_sql";

/** From richest to plainest. When Slack refuses one, the next is tried. */
export const STYLES = ["container", "button", "plain"] as const;
export type Style = (typeof STYLES)[number];

/** Text from people and data goes only where Slack parses nothing, so it cannot ping or link. */
const plain = (text: string, most: number): types.PlainTextElement => ({
  type: "plain_text",
  text: shortened(text, most),
  emoji: false,
});
const section = (text: string): Block => ({ type: "section", text: plain(text, LIMITS.section), expand: true });
const context = (text: string): Block => ({ type: "context", elements: [plain(text, LIMITS.context)] });
const sizeOf = (blocks: Block[]): number => JSON.stringify(blocks).length;

export function answerBlocks(answer: Answer, questionId: string, style: Style): Block[] {
  const choices = answer.choices?.length
    ? [`${answer.status === "answered" ? "Try" : "Reply with"}: ${answer.choices.join("  ·  ")}`]
    : [];
  const remarks = [...answer.notes.map((note) => `• ${note}`), ...choices];
  const head = [section(answer.text)];
  const tail = [
    ...(remarks.length > 0 ? [section(remarks.join("\n"))] : []),
    ...(answer.sql ? [context([...(answer.basis ?? []), footerOf(answer)].join("\n"))] : []),
  ];
  const table = tableOf(answer);
  const room = LIMITS.message - sizeOf([...head, ...tail]);
  const middle = table ? tableBlocks(table, style, room - sizeOf([sqlButton(questionId)])) : [];
  if (!answer.sql) return [...head, ...middle, ...tail];
  const container = sqlContainer(answer.sql);
  const fits =
    style === "container" &&
    container.child_blocks.length <= LIMITS.containerChildren &&
    sizeOf([...middle, container]) <= room;
  return [...head, ...middle, ...tail, fits ? container : sqlButton(questionId)];
}

/** As many rows as fit, and a note of how many did not. */
function tableBlocks(table: Table, style: Style, room: number): Block[] {
  const columns = Math.min(table.headings.length, LIMITS.tableColumns);
  const build = (count: number): Block[] => {
    const rows = [table.headings, ...table.rows.slice(0, count), ...(table.total ? [table.total] : [])].map((cells) =>
      cells.slice(0, columns).map((cell) => shortened(cell.trim() || "–", CELL_LENGTH)),
    );
    const cuts = [
      ...(count < table.rows.length
        ? [`Showing the first ${count} of ${table.rows.length} rows. Narrow the question to see the rest.`]
        : []),
      ...(columns < table.headings.length ? [`Showing the first ${columns} of ${table.headings.length} columns.`] : []),
    ];
    const grid: Block =
      style === "plain"
        ? {
            type: "section",
            text: { type: "plain_text", text: rows.map((cells) => cells.join("  |  ")).join("\n"), emoji: false },
          }
        : {
            type: "table",
            rows: rows.map((cells) => cells.map((text) => ({ type: "raw_text", text }))),
            column_settings: table.numeric.slice(0, columns).map((numeric) => ({ align: numeric ? "right" : "left" })),
          };
    return [grid, ...(cuts.length > 0 ? [context(cuts.join(" "))] : [])];
  };
  let count = Math.min(table.rows.length, SHOWN_ROWS);
  while (count > 0 && sizeOf(build(count)) > Math.min(room, style === "plain" ? LIMITS.section : 9000)) count -= 1;
  return build(count);
}

/** Fenced sections, because Slack's validator is reported to refuse rich text inside a container. */
function sqlSections(sql: string): types.SectionBlock[] {
  const room = LIMITS.section - "```\n\n```".length;
  // Three backticks would end the fence; a zero-width space keeps them apart.
  const lines = sql
    .replaceAll("```", "`\u200b`\u200b`")
    .split("\n")
    .flatMap((line) => (escapeMarkup(line).length <= room ? [line] : (line.match(/.{1,500}/gu) ?? [])));
  const chunks: string[] = [];
  for (const line of lines.map(escapeMarkup)) {
    const last = chunks.at(-1);
    if (last !== undefined && last.length + line.length < room) chunks[chunks.length - 1] = `${last}\n${line}`;
    else chunks.push(line);
  }
  return chunks.map((chunk) => ({
    type: "section",
    text: { type: "mrkdwn", verbatim: true, text: `\`\`\`\n${chunk}\n\`\`\`` },
  }));
}

function sqlContainer(sql: string): types.ContainerBlock {
  return {
    type: "container",
    title: plain("SQL", 150),
    is_collapsible: true,
    default_collapsed: true,
    child_blocks: sqlSections(sql),
  };
}

function sqlButton(questionId: string): Block {
  return {
    type: "actions",
    elements: [{ type: "button", action_id: SHOW_SQL, text: plain("Show SQL", 75), value: questionId }],
  };
}

export function sqlModal(sql: string | undefined): types.ModalView {
  const sections = sql ? sqlSections(sql) : [section("The SQL for this answer is no longer available.")];
  const blocks =
    sections.length > LIMITS.modalBlocks
      ? [...sections.slice(0, LIMITS.modalBlocks - 1), context("The rest is too long for Slack.")]
      : sections;
  return { type: "modal", title: plain("SQL", 24), close: plain("Close", 24), blocks };
}
