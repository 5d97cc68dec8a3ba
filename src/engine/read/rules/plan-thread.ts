import type { Period } from "../../calendar/period.ts";
import type { Filter, Plan } from "../../plan/plan.ts";
import { fromReleasedPlan, releasedPlanOf } from "../../plan/released.ts";
import { requestOf } from "../../plan/request.ts";
import { is } from "../lexicon/spans.ts";
import type { Thread as RequestThread } from "../thread.ts";
import type { Gap, Sentence } from "./grammar/sentence.ts";

/** A thread as the readers that write Plans see it. */
export interface PlanThread {
  /** The last Plan, which a follow-up edits. */
  plan: Plan | null;
  /** The names that the last ranking or threshold picked out: what "it" and "those" refer to. */
  picked: Filter | null;
  /** Or the one day, week or month that it picked. */
  pickedDates?: Period;
  /** The question back that is waiting for a reply. With a gap, the reply completes `message`. */
  waiting: { message: string; question: string; choices: string[]; gap: Gap | null } | null;
  /** The messages of an exchange that no Plan sums up. A follow-up to them needs the model too. */
  withModel?: string[];
}

export const NEW_THREAD: PlanThread = { plan: null, picked: null, waiting: null };

const ASKS_OUTRIGHT = /\b(what|how|which|show|give|tell|pull|need|can|could)\b/;

/** Whether the message goes on from the last question, which may still be unfinished. A complete question starts afresh. */
export function followsOn(sentence: Sentence, isUnfinished: boolean): boolean {
  if (sentence.says(/\b(new|different|separate|unrelated) question\b|\bstart (over|again|afresh)\b/)) return false;
  if (!sentence.has("metric")) return true;
  const hasRows = sentence.has("dimension", "unit", "grain");
  const hasDates = sentence.has("period", "vague_period");
  const standsAlone = sentence.says(ASKS_OUTRIGHT) && hasDates;
  if (isUnfinished) return !standsAlone;

  const opening = sentence.spans.find((span) => !is(span, "comma", "stop"));
  const firstSubject = sentence.all("metric", "dimension", "name")[0];
  const pointsBack =
    sentence.all("again").some((span) => span.words !== "again" || !standsAlone) ||
    sentence
      .all("pronoun")
      .some(
        (span) =>
          !standsAlone ||
          (span.words !== "it" && span.start < (firstSubject?.start ?? 0) && !sentence.has("name", "dimension")),
      ) ||
    sentence.says(/\b(that|this) (period|time)\b|\bthat (day|week|month)\b|\bthere\W*$|\bthen\W*$/) ||
    sentence.all("dimension").some((span) => /^(that|this)$/.test(sentence.wordsNear(span, -1)));
  const continues =
    is(opening, "and") ||
    (!standsAlone &&
      (is(opening, "also", "only", "include", "with") || sentence.has("also") || sentence.says(/^(\w+ ,? ?)?now\b/)));
  const needsRows = !hasRows && sentence.all("name").length < 2 && sentence.has("rank", "sort", "number");
  const isWholeQuestion = sentence.says(ASKS_OUTRIGHT) && (sentence.says(/\b(we|our)\b/) || sentence.has("total"));
  const isBareMetric = !hasRows && !hasDates && !sentence.has("name") && !isWholeQuestion;
  return pointsBack || continues || needsRows || isBareMetric;
}

export function toPlanThread({ request, offered: _, ...rest }: RequestThread): PlanThread {
  return { ...rest, plan: releasedPlanOf(request) };
}

export function fromPlanThread({ plan, ...rest }: PlanThread): RequestThread {
  return { ...rest, request: plan && requestOf(fromReleasedPlan(plan)) };
}
