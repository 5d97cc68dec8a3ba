import type { Child, FC } from "hono/jsx";
import type { Answer } from "../../src/engine/answer/answer.ts";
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

export const Folded: FC<{ label: string; text: string }> = ({ label, text }) => (
  <details>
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

/** `children` are what can be done with it. */
export const AnswerCard: FC<{ answer: Answer; chart?: string; children?: Child }> = ({ answer, chart, children }) => {
  const table = tableOf(answer);
  return (
    <article class={`card answer ${answer.verdict === "wrong" ? "error" : answer.status}`}>
      <p class={answer.text.includes("\n") ? "prose" : "headline"}>{answer.text}</p>
      <div class="figures">
        {table && <Grid table={table} />}
        {chart && <img src={chart} alt="Chart of the table" />}
      </div>
      <Bullets lines={answer.notes} />
      {answer.basis && <p class="basis">{smallPrintOf(answer)}</p>}
      {answer.sql && <Folded label="SQL" text={answer.sql} />}
      <footer>{children}</footer>
    </article>
  );
};
