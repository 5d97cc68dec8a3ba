import { type Answer, takesFeedback } from "../../src/engine/answer/answer.ts";
import { SHOWN } from "../../src/engine/answer/csv.ts";
import { cutTable, smallPrintOf, type Table, tableOf } from "../../src/engine/answer/table.ts";
import { shortened } from "../../src/lib/text/english.ts";

/** Teams takes about 100 KB as UTF-16, images aside. This is in characters, with room to spare. */
const LIMITS = { card: 38_000, sql: 14_000, text: 3000, actionsInARow: 6 };

export interface Extras {
  chart?: Buffer;
  csvUrl?: string;
}

/** A TextRun is literal. A TextBlock would read a campaign's name as Markdown. */
function text(content: string, style: object = {}, layout: object = {}): object {
  return { type: "RichTextBlock", inlines: [{ type: "TextRun", text: content, ...style }], ...layout };
}

const lines = (content: string, style: object): object[] =>
  shortened(content, LIMITS.text)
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

export const PLACEHOLDER_CARD = cardOf([text("Working on it…", { isSubtle: true })]);

export function answerCard(answer: Answer, questionId: string, { chart, csvUrl }: Extras): object {
  const table = tableOf(answer);
  const smallPrint = smallPrintOf(answer);
  const submit = (title: string, data: object): object => ({
    type: "Action.Submit",
    title: shortened(title, 75),
    associatedInputs: "none",
    data: { ...data, question: questionId },
  });
  const choices = (answer.choices ?? []).map((choice, index) => submit(choice, { action: "choice", index }));
  const controls = [
    ...(answer.sql ? [{ type: "Action.ToggleVisibility", title: "SQL", targetElements: ["sql"] }] : []),
    ...(answer.link ? [{ type: "Action.OpenUrl", title: answer.link.label, url: answer.link.url }] : []),
    ...(csvUrl ? [{ type: "Action.OpenUrl", title: "Download CSV", url: csvUrl }] : []),
    ...(takesFeedback(answer)
      ? [
          { ...submit("👍", { action: "up" }), tooltip: "Right" },
          { type: "Action.ShowCard", title: "👎", tooltip: "Looks wrong", card: reasonCard(questionId) },
        ]
      : []),
  ];
  const build = (rowCount: number, image: object[]): object =>
    cardOf([
      ...lines(answer.text, answer.basis && !answer.text.includes("\n") ? { weight: "Bolder" } : {}),
      ...(table ? tableElements(table, rowCount, csvUrl !== undefined) : []),
      ...image,
      ...(answer.notes.length > 0 ? lines(answer.notes.map((note) => `• ${note}`).join("\n"), {}) : []),
      ...(smallPrint ? lines(smallPrint, SMALL) : []),
      ...actionRows(
        choices.length + controls.length <= LIMITS.actionsInARow ? [[...choices, ...controls]] : [choices, controls],
      ),
      ...(answer.sql ? [sqlContainer(answer.sql)] : []),
    ]);
  let rowCount = SHOWN.rows;
  while (rowCount > 0 && JSON.stringify(build(rowCount, [])).length > LIMITS.card) rowCount -= 1;
  return build(
    rowCount,
    chart
      ? [
          {
            type: "Image",
            url: `data:image/png;base64,${chart.toString("base64")}`,
            altText: "Chart of the table above",
            width: "480px",
          },
        ]
      : [],
  );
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
function sqlContainer(sql: string): object {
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
  return { type: "Container", id: "sql", isVisible: false, style: "emphasis", items };
}
