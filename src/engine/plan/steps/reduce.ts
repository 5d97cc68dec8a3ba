import { z } from "zod";
import { AskBack } from "../../../lib/outcomes.ts";
import { listOf } from "../../../lib/text/english.ts";
import { type Calendar, overlaps, unitAround } from "../../calendar/days.ts";
import { Clarification } from "../choices.ts";
import type { Query } from "../query.ts";
import type { Choice } from "../request.ts";
import { DATE, isPinned, keysOf } from "../selection.ts";
import type { Stage, StepDefinition, StepScope } from "../stage.ts";
import { nounOf, pluralNoun } from "../wording.ts";
import { dropping, stepOf, stepsOf } from "./lookup.ts";
import { count } from "./reduce/count.ts";
import { middle } from "./reduce/middle.ts";
import { streak } from "./reduce/streak.ts";
import { together } from "./reduce/together.ts";

const schema = z.strictObject({
  kind: z.literal("reduce"),
  to: z.enum(["count", "median", "mean", "streak", "together"]),
});
type Reduction = z.infer<typeof schema>["to"];

/** `noun` is what one row is, such as "day" or "campaign". */
const REDUCTIONS: Record<Reduction, (noun: string, scope: StepScope) => Stage> = {
  count,
  median: (noun, scope) => middle("median", noun, scope),
  mean: (noun, scope) => middle("mean", noun, scope),
  streak,
  together,
};

/** Makes one row of the rows that the selection and the earlier steps give. */
export const reduceStep: StepDefinition<typeof schema> = {
  schema,
  stage({ to }, scope) {
    const { analysis, context } = scope;
    if (to === "together" && keysOf(analysis).length === 0) return {};
    const noun = nounOf(rowKeyOf(scope), analysis, context.contract);
    if (to !== "together") checkNothingIsLost(to, noun, scope);
    const stage = REDUCTIONS[to](noun, scope);
    return {
      sift: { judged: [], exclusions: () => ({}) },
      ...stage,
      notes: (output) => [...(stage.notes?.(output) ?? []), ...partBucketNotes(output.query, context.calendar)],
    };
  },
};

/** "Median daily spend by campaign" may want a figure for each campaign, so one figure over both would be a guess. */
function rowKeyOf({ analysis, context: { contract } }: StepScope): string {
  const keys = keysOf(analysis);
  const varying = keys.filter((key) => !isPinned(analysis, key));
  const [key = keys[0], ...others] = varying;
  if (key === undefined) {
    const choices = (["day", "week", "month"] as const).map((grain) => ({ label: `by ${grain}`, edit: { grain } }));
    throw new Clarification("ambiguous", "Over which rows: days, weeks, months or a breakdown?", choices);
  }
  if (others.length === 0) return key;
  const plural = (one: string): string => pluralNoun(nounOf(one, analysis, contract));
  const choices = varying.map(
    (one): Choice => ({
      label: `over ${plural(one)}`,
      edit: one === DATE ? { dimensions: [] } : { grain: null, dimensions: [one] },
    }),
  );
  throw new Clarification(
    "ambiguous",
    `I can work that out over ${listOf(varying.map(plural), "or")}, but only one at a time.`,
    [...choices, dropping("show the rows", analysis, "reduce")],
  );
}

/** One number has no room for a comparison or a share, which must not be dropped in silence. */
function checkNothingIsLost(to: Reduction, noun: string, { analysis }: StepScope): void {
  const rank = stepOf(analysis, "rank");
  const picksByChange =
    rank?.byChange || stepsOf(analysis, "having").some(({ of }) => of === "change" || of === "relative_change");
  const showRows = dropping("show the rows", analysis, "reduce");
  if (stepOf(analysis, "compare") && !picksByChange) {
    const text = "I can work that out for one period at a time.";
    throw new Clarification("ambiguous", text, [dropping("without the comparison", analysis, "compare"), showRows]);
  }
  if (stepOf(analysis, "share"))
    throw new Clarification("ambiguous", `I can work that out from figures, but not from shares.`, [showRows]);
  if (rank && (to === "count" || to === "streak"))
    throw new AskBack(
      "ambiguous",
      `I can count the ${pluralNoun(noun)} that pass a limit, or rank them, but not both.`,
    );
}

function partBucketNotes({ grain, period, gaps }: Query, calendar: Calendar): string[] {
  if (!grain || grain === "day" || !period) return [];
  const isCut = (from: string, to: string): boolean =>
    unitAround(from, grain, calendar).from < from || unitAround(to, grain, calendar).to > to;
  const hasPart = [period, ...gaps.filter((gap) => overlaps(gap, period))].some(({ from, to }) => isCut(from, to));
  return hasPart ? [`Not every ${grain} is wholly inside these dates. Only its days that are inside them count.`] : [];
}
