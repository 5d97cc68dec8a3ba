import type { Answer } from "../../engine/answer/answer.ts";
import { partsOf, withParts } from "../../engine/answer/parts.ts";
import { marked, signature } from "../../engine/ask/verdict-marks.ts";
import { unique } from "../../lib/collections.ts";
import { shortened } from "../../lib/text/english.ts";
import type { Answers } from "../chat/db/answers.ts";
import type { Posts } from "../chat/db/posts.ts";
import { type Questions, venueOf } from "../chat/db/questions.ts";
import type { Messenger } from "../chat/messenger.ts";
import type { ReviewItems } from "./db/review-items.ts";
import type { Verdict, Verdicts } from "./db/verdicts.ts";
import type { ProposeDeps } from "./propose.ts";
import { proposeFromCorrection } from "./propose.ts";

const SAYS = {
  right: "It is right.",
  wrong: "It was wrong.",
  data_problem: "There is a problem in the data behind it, so do not rely on it yet.",
  out_of_scope: "That is outside what I can answer.",
};

export interface AnnounceDeps extends ProposeDeps {
  questions: Questions;
  answers: Answers;
  posts: Posts;
  items: ReviewItems;
  verdicts: Verdicts;
  messenger: Messenger;
}

/** Tells each asker, and marks a wrong result wherever it was posted. Every step is safe to repeat. */
export async function announce(verdict: Verdict, deps: AnnounceDeps): Promise<void> {
  const { engine, questions, answers, posts, items, verdicts, queues, messenger } = deps;
  const reports = (await items.reportsOf(verdict.item_id)).filter((one) => one.verdict_id === verdict.id);
  const isWrong = verdict.verdict === "wrong";
  const results = isWrong ? unique(reports.flatMap((report) => report.result_key ?? [])) : [];
  const ids = unique([...reports.map((report) => report.question_id), ...(await answers.thatGave(results))]);
  for (const reported of ids) {
    // A roll-up is reported under the question's id and then the client's. A part has its place after those.
    const [id = "", reportedClient, place] = reported.split(" ");
    const [question, given] = [await questions.find(id), await answers.firstTo(id)];
    const client = reportedClient ?? question?.client;
    if (!question || !client || !given) continue;
    const { answer: reply, external } = given;
    const parts = partsOf(reply);
    const keys = [given.result_key, ...(given.further_result_keys ?? [])];
    const index = place
      ? Number(place)
      : Math.max(
          0,
          keys.findIndex((key) => key !== null && results.includes(key)),
        );
    const answer = parts[index] ?? reply;
    if (isWrong && answer.basis) {
      // The other parts keep any marks that earlier verdicts gave them.
      const latest = (await answers.latestTo(id))?.answer ?? reply;
      const amended = withParts(reply, partsOf(latest).with(index, marked(answer, verdict, external)));
      await posts.amend(id, verdict.id, amended, external);
      await queues.soon(queues.deliver(id, "amendment"));
    }
    const subject = `${reply.further ? `part ${index + 1} of ` : ""}my answer to "${shortened(question.text, 200)}"`;
    const notice = { client, ...wordsFor(verdict, subject, answer, external) };
    await messenger.post(`verdict ${verdict.id} ${id}`, venueOf(question), notice, external);
  }
  const item = await items.find(verdict.item_id, [...engine.contracts.keys()]);
  if (item && isWrong) {
    // We do not know which cached reading was at fault, so all the client's are dropped. Each costs one model call to redo.
    await engine.plans.forget(item.client);
    await proposeFromCorrection(item, verdict, deps);
  }
  await verdicts.markAnnounced(verdict.id);
}

function wordsFor(
  verdict: Verdict,
  subject: string,
  answer: Answer,
  external: boolean,
): Pick<Answer, "text" | "notes"> {
  const label = verdict.verdict === "wrong" ? "Correction" : "Note";
  const says = verdict.verdict === "right" && !answer.basis ? "I was right to give no figure." : SAYS[verdict.verdict];
  return {
    text: `${signature(verdict, external)} has reviewed ${subject}. ${says}`,
    // A lead writes for colleagues, and may mention what a client must not see.
    notes: verdict.note ? [external ? "They have the details." : `${label}: ${verdict.note}`] : [],
  };
}
