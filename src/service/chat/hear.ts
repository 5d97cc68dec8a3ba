import { planKey } from "../../engine/answer/keys.ts";
import { withRestatement } from "../../engine/answer/restated.ts";
import { isExternal } from "../../engine/ask/access/admit.ts";
import { MAX_QUESTION_LENGTH, type Outcome } from "../../engine/ask/answer-question.ts";
import { respond } from "../../engine/ask/ask.ts";
import { withVerdict } from "../../engine/ask/verdict-marks.ts";
import { reviewCommand } from "../review/commands.ts";
import type { Runtime } from "../runtime.ts";
import { manageCommand } from "../schedule/manage.ts";
import { subscribeCommand } from "../schedule/subscribe.ts";
import type { ChatCommand, HeardMessage } from "./commands.ts";
import { rollUpCommand } from "./roll-up.ts";

const COMMANDS: ChatCommand[] = [reviewCommand, manageCommand, subscribeCommand, rollUpCommand];

/** The reply to a stored message: a command's, or an answer with whatever the record knows of its figures. */
export async function hear(heard: HeardMessage, runtime: Runtime): Promise<Outcome> {
  const { question, audience, last } = heard;
  const { engine, stores } = runtime;
  const isFromPerson = question.origin === "person";
  for (const command of isFromPerson && question.text.length <= MAX_QUESTION_LENGTH ? COMMANDS : []) {
    const outcome = await command(heard, runtime);
    if (outcome) return outcome;
  }
  const external = isExternal(audience);
  const fresh = await respond(question, audience, isFromPerson ? last : undefined, engine);
  const key = planKey(fresh.answer, fresh.thread?.plan, question);
  const [outcome, earlier] = await Promise.all([
    withVerdict(fresh, external, stores.verdicts),
    key ? stores.answers.givenBefore(key, external) : [],
  ]);
  const answer = withRestatement(outcome.answer, earlier);
  if (!question.preface) return { ...outcome, answer };
  const isAlert = question.origin === "alert";
  // An alert's title names its metric, which those who got no figure may not be meant to know of.
  const title = isAlert && answer.basis ? [`It was set for when ${question.text}.`] : [];
  return {
    ...outcome,
    answer: {
      ...answer,
      text: isAlert ? `Alert: ${answer.text}` : answer.text,
      notes: [...answer.notes, question.preface, ...title],
    },
  };
}
