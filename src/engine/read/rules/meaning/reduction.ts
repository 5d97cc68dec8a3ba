import { metricOf } from "../../../contract/contract.ts";
import { isAdditive } from "../../../contract/formula.ts";
import { type Analysis, keysOf, type StepOf, stepOf } from "../../../plan/request.ts";
import { is } from "../elements.ts";
import { gapAt, type ParsedQuestion, Unclear } from "./question.ts";
import type { Group } from "./rows.ts";

/** A count, median, mean, streak or sum of the rows. */
export function reductionOf(
  question: ParsedQuestion,
  analysis: Analysis,
  groups: Group[],
): StepOf<"reduce"> | undefined {
  const { previous, doubts, context } = question;
  const keys = keysOf(analysis);
  const rank = stepOf(analysis, "rank");
  const reduce = (to: StepOf<"reduce">["to"]): StepOf<"reduce"> => ({ kind: "reduce", to });
  if (question.take("streak").length > 0) return reduce("streak");

  const [median] = question.take("median");
  if (median && keys.length === 0)
    throw new Unclear(
      "ambiguous",
      "The median of what? I can give it per day, per week or per row of a breakdown.",
      ["per day", "per week"],
      gapAt({ start: question.message.length, end: question.message.length }, "rows"),
    );
  if (median && keys.length > 1) doubts.raise();
  if (median) return reduce("median");

  const isBareCount =
    question.asks("many") &&
    !question.has("metric") &&
    keys.length > 0 &&
    (question.has("limit") || (previous !== null && !question.has("name", "period")));
  if (isBareCount || groups.some(({ element }) => element?.lead === "count")) return reduce("count");

  const isMean =
    question.has("average") &&
    !stepOf(analysis, "average") &&
    !stepOf(analysis, "window") &&
    analysis.metrics.every((name) => isAdditive(metricOf(context.contract, name).expression));
  // "Average leads per clinic" may be one figure, or one for each clinic.
  if (isMean && analysis.metrics.length > 0) return reduce("mean");

  const [total] = question.all("total");
  const picksSeveral =
    (rank && rank.limit !== 1 && !rank.place && rank.within.length === 0) || (!rank && stepOf(analysis, "having"));
  const isOfBasis = total && is(question.after(total), "metric") && is(question.before(total), "rank", "verb", "rows");
  // "What share came from the top 3?" is one figure. "Share of spend for the top 3" may be one, or three.
  const [[share], [top]] = [question.all("share"), question.all("rank")];
  const isShareOfTop = picksSeveral && share && top && question.precedes(share, top) && !question.has("split");
  const asksOneShare = isShareOfTop && question.all("verb").some((verb) => question.precedes(share, verb));
  if (isShareOfTop && !asksOneShare && !total) doubts.raise();
  if (picksSeveral && ((total && !isOfBasis) || (rank && asksOneShare))) return reduce("together");

  const earlier = previous && stepOf(previous, "reduce");
  if (!earlier || question.asks("which") || question.has("split")) return undefined;
  if (groups.length > 0 && (keys.length > 1 || groups.some(({ unit }) => !unit))) doubts.raise();
  return earlier;
}
