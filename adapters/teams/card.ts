import { type Answer, isSqlOnly, takesFeedback } from "../../src/engine/answer/answer.ts";
import { largestWithin, type Size } from "../../src/engine/answer/fit.ts";
import { choicesOf, numberedParts, sqlOf } from "../../src/engine/answer/parts.ts";
import { cutTable, smallPrintOf, type Table, tableOf } from "../../src/engine/answer/table.ts";
import { shortened } from "../../src/lib/text/english.ts";

/** Teams takes about 100 KB as UTF-16. This is in characters, with room to spare. */
const LIMITS = { card: 38_000, sql: 14_000, actionsInARow: 6, summary: 200 };

export interface Extras {
  chartUrl?: string;
  csvUrl?: string;
}

/** A TextRun is literal. A TextBlock would read a campaign's name as Markdown. */
function text(content: string, style: object = {}, layout: object = {}): object {
  return { type: "RichTextBlock", inlines: [{ type: "TextRun", text: content, ...style }], ...layout };
}

const lines = (content: string, style: object, most: number): object[] =>
  shortened(content, most)
    .split("\n")
    .map((line, i) => text(line || " ", style, i > 0 ? { spacing: "None" } : {}));

const SMALL = { size: "Small", isSubtle: true };

function cardOf(body: object[]): object {
  return {
    type: "AdaptiveCard",
    $schema: "http://adaptivecards.io/schemas/adaptive-card.json",
    version: "1.5",
    msteams: { width: "Full" },
    body,
  };
}

export const placeholderCard = (line: string): object => cardOf([text(line, { isSubtle: true })]);

/** The headline, on one line. */
export const summaryOf = (reply: Answer): string => shortened(reply.text.replaceAll("\n", " "), LIMITS.summary);

/** `extras` are each part's, in order. */
export function answerCard(reply: Answer, questionId: string, extras: Extras[]): object {
  const submit = (title: string, data: object): object => ({
    type: "Action.Submit",
    title: shortened(title, 75),
    associatedInputs: "none",
    data: { ...data, question: questionId },
  });
  const sql = sqlOf(reply);
  const choices = choicesOf(reply).map((choice, index) => submit(choice, { action: "choice", index }));
  const controls = [
    ...(sql ? [{ type: "Action.ToggleVisibility", title: "SQL", targetElements: ["sql"] }] : []),
    ...(reply.link ? [{ type: "Action.OpenUrl", title: reply.link.label, url: reply.link.url }] : []),
    ...extras.flatMap(({ csvUrl: url }, i) =>
      url ? [{ type: "Action.OpenUrl", title: reply.further ? `CSV of part ${i + 1}` : "Download CSV", url }] : [],
    ),
    ...(takesFeedback(reply)
      ? [
          { ...submit("👍", { action: "up" }), tooltip: "Right" },
          { type: "Action.ShowCard", title: "👎", tooltip: "Looks wrong", card: reasonCard(questionId) },
        ]
      : []),
  ];
  const foot = [
    ...actionRows(
      choices.length + controls.length <= LIMITS.actionsInARow ? [[...choices, ...controls]] : [choices, controls],
    ),
    ...(sql ? [sqlContainer(sql, isSqlOnly(reply))] : []),
  ];
  const parts = numberedParts(reply);
  const bodies = largestWithin(LIMITS.card - JSON.stringify(cardOf(foot)).length, (size) =>
    parts.map((part, i) => partElements(part, extras[i] ?? {}, size)),
  );
  const body = bodies.flatMap((items, i) =>
    i === 0 ? items : [{ type: "Container", separator: true, spacing: "Large", items }],
  );
  return cardOf([...body, ...foot]);
}

function partElements(answer: Answer, { chartUrl, csvUrl }: Extras, size: Size): object[] {
  const [table, smallPrint] = [tableOf(answer), smallPrintOf(answer)];
  const headline = answer.basis && !answer.text.includes("\n") ? { weight: "Bolder" } : {};
  const notes = answer.notes.map((note) => `• ${note}`).join("\n");
  return [
    ...lines(answer.text, headline, size.text),
    ...(table ? tableElements(table, size.rows, csvUrl !== undefined) : []),
    ...(chartUrl ? [{ type: "Image", url: chartUrl, altText: "Chart of the table above", width: "480px" }] : []),
    ...(notes ? lines(notes, {}, size.text) : []),
    ...(smallPrint ? lines(smallPrint, SMALL, size.smallPrint) : []),
  ];
}

function actionRows(groups: object[][]): object[] {
  return groups.flatMap((actions) =>
    Array.from({ length: Math.ceil(actions.length / LIMITS.actionsInARow) }, (_, i) => ({
      type: "ActionSet",
      actions: actions.slice(i * LIMITS.actionsInARow, (i + 1) * LIMITS.actionsInARow),
    })),
  );
}

function reasonCard(question: string): object {
  return {
    type: "AdaptiveCard",
    body: [
      { type: "Input.Text", id: "reason", label: "What looks wrong? (optional)", isMultiline: true, maxLength: 2000 },
    ],
    actions: [{ type: "Action.Submit", title: "Flag this answer", data: { action: "down", question } }],
  };
}

function tableElements(whole: Table, rowCount: number, hasCsv: boolean): object[] {
  const { lines: rows, numeric, note } = cutTable(whole, rowCount);
  const isEdge = (i: number): boolean => i === 0 || (whole.total !== undefined && i === rows.length - 1);
  const grid = {
    type: "Table",
    showGridLines: false,
    firstRowAsHeaders: true,
    columns: numeric.map((isNumeric) => ({
      width: isNumeric ? 1 : 2,
      horizontalCellContentAlignment: isNumeric ? "Right" : "Left",
    })),
    rows: rows.map((cells, i) => ({
      type: "TableRow",
      cells: cells.map((cell) => ({ type: "TableCell", items: [text(cell, isEdge(i) ? { weight: "Bolder" } : {})] })),
    })),
  };
  return [
    grid,
    ...(note
      ? [text(`${note} ${hasCsv ? "The CSV has everything." : "Narrow the question to see the rest."}`, SMALL)]
      : []),
  ];
}

/** Not a CodeBlock, which phones do not show. A line is a block of its own, because a TextRun does not keep line breaks. */
function sqlContainer(sql: string, isVisible: boolean): object {
  const items: object[] = [];
  for (const line of sql.split("\n")) {
    const item = text(
      line.replace(/^ +/, (indent) => "\u00a0".repeat(indent.length)) || " ",
      { fontType: "Monospace", size: "Small" },
      { spacing: "None" },
    );
    if (JSON.stringify([...items, item]).length > LIMITS.sql) {
      items.push(text("The rest of the SQL is too long for Teams.", SMALL));
      break;
    }
    items.push(item);
  }
  return { type: "Container", id: "sql", isVisible, style: "emphasis", items };
}
