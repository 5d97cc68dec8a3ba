import type { Answer } from "../../engine/answer/answer.ts";
import type { Outcome } from "../../engine/ask/answer-question.ts";
import { MAX_QUESTION_LENGTH } from "../../engine/ask/answer-question.ts";
import { ask } from "../../engine/ask/ask.ts";
import type { Engine } from "../../engine/ask/engine.ts";
import type { ChatCommand, HeardMessage } from "./commands.ts";
import type { Answers } from "./db/answers.ts";
import type { Question } from "./db/questions.ts";
export interface HearDeps {
  engine: Engine;
  answers: Answers;
  /** Tried in order before a message is taken as a question. */
  commands: ChatCommand[];
}

/** The reply to a stored message: a command's, or else an answer. */
export async function hear(heard: HeardMessage, { engine, answers, commands }: HearDeps): Promise<Outcome> {
  const { question, audience, last } = heard;
  const isFromPerson = question.origin === "person";
  for (const command of isFromPerson && question.text.length <= MAX_QUESTION_LENGTH ? commands : []) {
    const outcome = await command(heard);
    if (outcome) return outcome;
  }
  const client = isFromPerson && !question.request ? undefined : question.client;
  const outcome = await ask(
    {
      id: question.id,
      principal: { kind: "audience", place: question, audience, client },
      input: question.request ?? question.text,
      conversation: {
        last: isFromPerson ? last : undefined,
        history: { place: question, givenBefore: (key, external) => answers.givenBefore(key, external) },
      },
    },
    engine,
  );
  return { ...outcome, answer: withPreface(outcome.answer, question) };
}

/** A digest or alert says where it came from. */
function withPreface(answer: Answer, { preface, origin, text }: Question): Answer {
  if (!preface) return answer;
  if (origin !== "alert") return { ...answer, notes: [...answer.notes, preface] };
  // An alert's title names its metric. Readers who were refused the figure may not be meant to know of that metric.
  const title = answer.basis ? [`It was set for when ${text}.`] : [];
  return { ...answer, text: `Alert: ${answer.text}`, notes: [...answer.notes, preface, ...title] };
}
