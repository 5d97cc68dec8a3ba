import { unique } from "../../../../lib/collections.ts";
import { DATE, type StepOf, stepsOf } from "../../../plan/request.ts";
import { is } from "../elements.ts";
import { rises } from "./limits.ts";
import type { ParsedQuestion } from "./question.ts";
import type { Group } from "./rows.ts";

/** "Which campaigns are up?" wants those that rose, and "days in a row that spend rose" each rise on the day before. */
export function changesOf(
  question: ParsedQuestion,
  metrics: string[],
  groups: Group[],
  contrasted: string[],
  keys: string[],
): StepOf<"having">[] {
  const subjects = groups.filter(({ isSubject }) => isSubject);
  const picks = (subjects.length > 0 || (question.asks("which") && keys.length > 0)) && contrasted.length === 0;
  const [word] = question.free("change", ...(question.has("versus") ? (["comparative"] as const) : []));
  if (!word || !picks || question.has("rank") || question.all("analysis").some(({ of }) => of === "why")) return [];
  const up = rises(question, word.direction, metrics[0]);
  if (up === undefined || (is(word, "change") && word.isLevel)) return [];
  question.use(word);
  if (metrics.length > 1) question.doubts.raise();
  const isStep = keys.includes(DATE) && !question.has("versus", "overTime");
  return [{ kind: "having", metric: null, operator: up ? ">" : "<", value: 0, of: isStep ? "step" : "change" }];
}

export function havingOf(
  question: ParsedQuestion,
  stated: StepOf<"having">[],
  groups: Group[],
  keys: string[],
): StepOf<"having">[] {
  const { previous, doubts } = question;
  const isYesOrNo =
    is(
      question.elements.find((one) => !is(one, "courtesy", "break")),
      "verb",
    ) || question.asks("whether");
  if (stated.length > 0 && keys.length === 0 && !question.has("alert")) {
    // "Did we spend over 30k?" is answered by the figure. "Orders over 250" is about single orders, which no Request sees.
    if (!isYesOrNo || stated.length > 1) doubts.leaveOut(...question.all("limit"));
    return [];
  }
  // "Sales over 500 by store" may be about single sales too, and "campaigns spending over 100 a day" about an average.
  const isAboutRows = previous
    ? groups.every(({ isSubject }) => isSubject)
    : groups.length > 0 && groups.every(({ isSubject }) => isSubject);
  const isEachBucket = groups.length === 1 && groups[0]?.unit && question.has("rank", "streak", "median");
  if (stated.length > 0 && !isAboutRows && !isEachBucket && !question.has("alert") && !isDailyOfDays(groups))
    doubts.raise();

  const earlier = previous && keys.length > 0 ? stepsOf(previous, "having") : [];
  const metricOfStep = (step: StepOf<"having">): string | null | undefined => step.metric ?? previous?.metrics[0];
  // A bare "over 200" after "spend over 100" is on the same metric, and replaces that limit.
  const revised = stated.map((step) =>
    step.metric === null && earlier.length === 1 && step.of === "value"
      ? { ...step, metric: earlier[0]?.metric ?? null }
      : step,
  );
  const kept = earlier.filter(
    (old) => !revised.some((step) => metricOfStep(step) === metricOfStep(old) && step.of === old.of),
  );
  if (
    kept.length > 0 &&
    (stated.length > 0
      ? !question.has("also", "and", "only", "pronoun")
      : groups.length > 0 || (question.has("metric") && !question.has("also")))
  )
    doubts.raise();
  return [...kept, ...revised];
}

/** "Days when daily spend was over 100" names its rows twice. */
const isDailyOfDays = (groups: Group[]): boolean =>
  groups.some(({ isSubject }) => isSubject) && unique(groups.map(({ key, unit }) => unit ?? key)).length === 1;
