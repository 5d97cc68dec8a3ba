import type { Child, FC } from "hono/jsx";
import { type Answer, isSqlOnly } from "../../src/engine/answer/answer.ts";
import { drawingOf } from "../../src/engine/answer/chart/spec.ts";
import { hasCsv } from "../../src/engine/answer/csv.ts";
import { fileNameOf, numberedParts } from "../../src/engine/answer/parts.ts";
import { smallPrintOf, type Table, tableOf } from "../../src/engine/answer/table.ts";

export const Grid: FC<{ table: Table }> = ({ table }) => {
  const classOf = (column: number): string | undefined => (table.numeric[column] ? "number" : undefined);
  const Line: FC<{ cells: string[] }> = ({ cells }) => (
    <tr>
      {cells.map((cell, i) => (
        <td class={classOf(i)}>{cell}</td>
      ))}
    </tr>
  );
  return (
    <div class="scroll">
      <table>
        <thead>
          <tr>
            {table.headings.map((heading, i) => (
              <th scope="col" class={classOf(i)}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {table.rows.map((cells) => (
            <Line cells={cells} />
          ))}
        </tbody>
        {table.total && (
          <tfoot>
            <Line cells={table.total} />
          </tfoot>
        )}
      </table>
    </div>
  );
};

export const Folded: FC<{ label: string; text: string; open?: boolean }> = ({ label, text, open }) => (
  <details open={open}>
    <summary>{label}</summary>
    <pre>{text}</pre>
  </details>
);

export const Bullets: FC<{ lines: string[] }> = ({ lines }) =>
  lines.length > 0 ? (
    <ul>
      {lines.map((line) => (
        <li>{line}</li>
      ))}
    </ul>
  ) : null;

interface CardProps {
  answer: Answer;
  /** Where its charts and CSV files are served, if they are. */
  files?: string;
  /** What can be done with it. */
  children?: Child;
}

export const AnswerCard: FC<CardProps> = ({ answer: reply, files, children }) => (
  <>
    {numberedParts(reply).map((answer, i, parts) => {
      const table = tableOf(answer);
      return (
        <article class={`card answer ${answer.verdict === "wrong" ? "error" : answer.status}`}>
          <p class={answer.text.includes("\n") ? "prose" : "headline"}>{answer.text}</p>
          <div class="figures">
            {table && <Grid table={table} />}
            {files && drawingOf(answer) && (
              <img src={`${files}/${fileNameOf("chart.png", reply, i)}`} alt="Chart of the table" />
            )}
          </div>
          <Bullets lines={answer.notes} />
          {answer.basis && <p class="basis">{smallPrintOf(answer)}</p>}
          {answer.sql && <Folded label="SQL" text={answer.sql} open={isSqlOnly(answer)} />}
          <footer>
            {files && hasCsv(answer, reply) && (
              <a href={`${files}/${fileNameOf("rows.csv", reply, i)}`}>Download CSV</a>
            )}
            {i === parts.length - 1 && children}
          </footer>
        </article>
      );
    })}
  </>
);
