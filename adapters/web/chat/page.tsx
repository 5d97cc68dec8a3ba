import { randomUUID } from "node:crypto";
import type { FC } from "hono/jsx";
import { takesFeedback } from "../../../src/engine/answer/answer.ts";
import { exampleQuestions } from "../../../src/engine/answer/explain.ts";
import { choicesOf } from "../../../src/engine/answer/parts.ts";
import { MAX_QUESTION_LENGTH } from "../../../src/engine/ask/answer-question.ts";
import type { Contract } from "../../../src/engine/contract/contract.ts";
import type { ChatTurn } from "../../../src/service/chat/db/answers.ts";
import { AnswerCard } from "../answer-card.tsx";
import { ClientTabs } from "../layout.tsx";

/** Makes a form that is sent twice ask once. */
const Once: FC = () => <input type="hidden" name="key" value={randomUUID()} />;

/** Buttons that each ask their own text, following on from the answer that they are on. */
const Choices: FC<{ choices: string[]; follows?: string }> = ({ choices, follows }) => (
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

const Thumbs: FC<Pick<ChatTurn, "id" | "vote">> = ({ id, vote }) => (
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

const Exchange: FC<{ turn: ChatTurn; path: string }> = ({
  turn: { id, text, origin, answer, settled, vote },
  path,
}) => (
  <section id={id} class="turn" data-pending={settled ? undefined : ""}>
    {text && <p class="question">{text}</p>}
    {answer ? (
      <AnswerCard answer={answer} files={`${path}/files/${id}`}>
        {choicesOf(answer).length > 0 ? <Choices choices={choicesOf(answer)} follows={id} /> : null}
        {answer.link && <a href={answer.link.url}>{answer.link.label}</a>}
        {origin !== "notice" && takesFeedback(answer) && <Thumbs id={id} vote={vote} />}
      </AnswerCard>
    ) : (
      <p class="card">Working on it…</p>
    )}
  </section>
);

interface Props {
  path: string;
  direct: string;
  /** Absent in the direct chat. */
  contract?: Contract;
  clients: Contract[];
  turns: ChatTurn[];
}

export const ChatPage: FC<Props> = ({ path, direct, contract, clients, turns }) => (
  <>
    <ClientTabs base="/chat" clients={clients} current={contract?.client}>
      <a href={direct} aria-current={contract ? undefined : "page"}>
        Direct messages
      </a>
      {contract && (
        <a href={`/chat/${contract.client}?new`} class="last">
          New thread
        </a>
      )}
    </ClientTabs>
    {turns.length === 0 && (
      <article class="card">
        <p class="headline">
          {contract
            ? `Ask about ${contract.name}'s numbers, or start with one of these.`
            : "Ask about any of your clients, by name."}
        </p>
        <Choices choices={contract ? exampleQuestions(contract) : []} />
      </article>
    )}
    <div aria-live="polite" data-thread>
      {turns.map((turn) => (
        <Exchange turn={turn} path={path} />
      ))}
    </div>
    <form method="post" class="ask">
      <Once />
      <input
        name="question"
        aria-label="Your question"
        placeholder={turns.length > 0 ? "Follow up, or ask something new" : "Ask a question"}
        maxlength={MAX_QUESTION_LENGTH}
        autocomplete="off"
        required
        autofocus
      />
      <button type="submit" class="primary">
        Ask
      </button>
    </form>
  </>
);
