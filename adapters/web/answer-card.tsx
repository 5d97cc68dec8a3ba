import type { FC } from "hono/jsx";
import type { Answer } from "../../src/answer/answer.ts";
import { footerOf, type Table, tableOf } from "../../src/answer/table.ts";

/** Buttons that each ask their own text. */
export const Choices: FC<{ choices: string[] }> = ({ choices }) => (
  <form method="post" class="choices">
    {choices.map((choice) => (
      <button type="submit" name="question" value={choice}>
        {choice}
      </button>
    ))}
  </form>
);

const Grid: FC<{ table: Table }> = ({ table }) => {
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

export const AnswerCard: FC<{ answer: Answer }> = ({ answer }) => {
  const table = tableOf(answer);
  return (
    <article class={`answer ${answer.status}`}>
      <p class="headline">{answer.text}</p>
      {table && <Grid table={table} />}
      {answer.notes.length > 0 && (
        <ul>
          {answer.notes.map((note) => (
            <li>{note}</li>
          ))}
        </ul>
      )}
      {answer.choices?.length ? <Choices choices={answer.choices} /> : null}
      {answer.sql && (
        <>
          <p class="basis">{[...(answer.basis ?? []), footerOf(answer)].join("\n")}</p>
          <details>
            <summary>SQL</summary>
            <pre>{answer.sql}</pre>
          </details>
        </>
      )}
    </article>
  );
};
