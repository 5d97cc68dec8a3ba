import type { Answer } from "../../engine/answer/answer.ts";
import { mayStillRead, type Place } from "../../engine/ask/access/admit.ts";
import { present } from "../../lib/collections.ts";
import type { Runtime } from "../runtime.ts";
import type { Question } from "./db/questions.ts";
import type { Vote } from "./db/votes.ts";
import type { Intake } from "./intake.ts";

/** An answer that someone acted on: by its question's id for a button, or by its message for a reaction. */
export type Target = Place & ({ questionId: string } | { messageId: string });

/** What people do to an answer. A button's value is only a claim, so each act checks the place and its access again. */
export class Interactions {
  constructor(
    private readonly runtime: Runtime,
    private readonly intake: Intake,
  ) {}

  /** The answer, if those who can read this place may still see it. */
  async open(target: Target): Promise<{ question: Question; answer: Answer } | undefined> {
    const { chats, engine } = this.runtime;
    const found = await this.find(target);
    if (!found) return undefined;
    const { question, answer, external } = found;
    const audience = await present(chats[question.platform], "chat").audienceOf(question.reply_to);
    return mayStillRead(question, { ...answer, external }, audience, engine.contracts) ? found : undefined;
  }

  /** Asks one of an answer's choices. The worker checks access, as for any question. */
  async choose(target: Target, index: number, asker: string): Promise<void> {
    const found = await this.find(target);
    const text = found?.answer.choices?.[index];
    if (!found || text === undefined) return;
    const { id, platform, channel, conversation, reply_to: replyTo } = found.question;
    await this.intake.receive({
      platform,
      // A double click asks once, but the button still works later, and for someone else.
      key: `choice ${id} ${index} ${asker} ${Math.floor(Date.now() / 60_000)}`,
      channel,
      conversation,
      asker,
      text,
      addressed: true,
      replyTo,
      follows: id,
    });
  }

  /** False for a vote on an answer that the voter may not see. */
  async vote(target: Target, vote: Vote): Promise<boolean> {
    const { engine, stores, queues } = this.runtime;
    const found = await this.open(target).catch((err: unknown) => {
      // A click is never sent again, and a vote shows the voter nothing.
      engine.log.warn({ err }, "Could not check who may vote here; counting the vote");
      return this.find(target);
    });
    const question = found?.question;
    if (!question || question.origin === "notice") return false;
    if (await stores.votes.cast(question.id, vote)) await queues.soon(queues.triage("answer", question.id));
    return true;
  }

  private async find(target: Target): Promise<{ question: Question; answer: Answer; external: boolean } | undefined> {
    const { questions, answers } = this.runtime.stores;
    const question = await ("questionId" in target
      ? questions.find(target.questionId)
      : questions.findByMessage(target.channel, target.messageId));
    const isHere = question?.platform === target.platform && question.channel === target.channel;
    const latest = isHere ? await answers.latestTo(question.id) : undefined;
    return question && latest?.final ? { question, ...latest } : undefined;
  }
}
