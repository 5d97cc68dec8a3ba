import type { FC } from "hono/jsx";
import { exampleQuestions } from "../../src/answer/explain.ts";
import type { Contract } from "../../src/contract/contract.ts";
import { MAX_QUESTION_LENGTH } from "../../src/pipeline/answer-question.ts";
import type { Turn } from "../../src/store/questions.ts";
import { AnswerCard, Choices, Once } from "./answer-card.tsx";

interface Props {
  contract: Contract;
  clients: Contract[];
  turns: Turn[];
}

export const ChatPage: FC<Props> = ({ contract, clients, turns }) => (
  <html lang="en">
    <head>
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>{contract.name} · Plumbline</title>
      <link rel="stylesheet" href="/style.css" />
      <script src="/script.js" defer />
    </head>
    <body>
      <header>
        <h1>Plumbline</h1>
        <nav aria-label="Clients">
          {clients.map(({ client, name }) => (
            <a href={`/chat/${client}`} aria-current={client === contract.client ? "page" : undefined}>
              {name}
            </a>
          ))}
        </nav>
        <a href={`/chat/${contract.client}`}>New thread</a>
      </header>
      <main>
        <p class="notice">This is sample data. The clients and their numbers are invented.</p>
        {turns.length === 0 && (
          <article class="answer">
            <p class="headline">Ask about {contract.name}'s numbers, or start with one of these.</p>
            <Choices choices={exampleQuestions(contract)} />
          </article>
        )}
        <div aria-live="polite">
          {turns.map(({ id, text, answer, settled, vote }) => (
            <section id={id} data-pending={settled ? undefined : ""}>
              <p class="question">{text}</p>
              {answer ? <AnswerCard id={id} answer={answer} vote={vote} /> : <p class="answer">Working on it…</p>}
            </section>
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
          <button type="submit">Ask</button>
        </form>
      </main>
    </body>
  </html>
);
