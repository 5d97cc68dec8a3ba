import { randomUUID } from "node:crypto";
import type { FC } from "hono/jsx";
import type { Answer } from "../../src/answer/answer.ts";
import { isLong } from "../../src/answer/csv.ts";
import { smallPrintOf, type Table, tableOf } from "../../src/answer/table.ts";
import { chartOf } from "../../src/chart/spec.ts";
import type { Turn } from "../../src/store/questions.ts";

/** Makes a form that is sent twice ask once. */
export const Once: FC = () => <input type="hidden" name="key" value={randomUUID()} />;

/** Buttons that each ask their own text, following on from the answer that they are on. */
export const Choices: FC<{ choices: string[]; follows?: string }> = ({ choices, follows }) => (
  <form method="post" class="choices">
    <Once />
    {follows && <input type="hidden" name="follows" value={follows} />}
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

const Thumbs: FC<{ id: string; vote: Turn["vote"] }> = ({ id, vote }) => (
  <form method="post" class="thumbs">
    <input type="hidden" name="on" value={id} />
    <button type="submit" name="vote" value={vote === "down" ? "withdrawn" : "down"} aria-pressed={vote === "down"}>
      Looks wrong
    </button>
    <button type="submit" name="vote" value={vote === "up" ? "withdrawn" : "up"} aria-pressed={vote === "up"}>
      Right
    </button>
    {vote !== "down" && (
      <input name="reason" aria-label="What looks wrong?" placeholder="Why? (optional)" maxlength={2000} />
    )}
  </form>
);

export const AnswerCard: FC<{ id: string; answer: Answer; vote: Turn["vote"] }> = ({ id, answer, vote }) => {
  const table = tableOf(answer);
  const files = `/files/${answer.client}/${id}`;
  return (
    <article class={`answer ${answer.status}`}>
      <p class="headline">{answer.text}</p>
      <div class="figures">
        {table && <Grid table={table} />}
        {chartOf(answer) && <img src={`${files}/chart.png`} alt="Chart of the table" />}
      </div>
      {isLong(answer) && <a href={`${files}/rows.csv`}>Download CSV</a>}
      {answer.notes.length > 0 && (
        <ul>
          {answer.notes.map((note) => (
            <li>{note}</li>
          ))}
        </ul>
      )}
      {answer.basis && <p class="basis">{smallPrintOf(answer)}</p>}
      {answer.sql && (
        <details>
          <summary>SQL</summary>
          <pre>{answer.sql}</pre>
        </details>
      )}
      <footer>
        {answer.choices?.length ? <Choices choices={answer.choices} follows={id} /> : null}
        {answer.basis && <Thumbs id={id} vote={vote} />}
      </footer>
    </article>
  );
};
