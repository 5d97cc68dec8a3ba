import { unique } from "../../../lib/collections.ts";
import { add, earliest, latest } from "../../calendar/days.ts";
import { fixedPeriod } from "../../calendar/period.ts";
import { DATE, type Plan } from "../../plan/plan.ts";
import type { Query } from "../../plan/query.ts";
import { stepOf } from "../../plan/request.ts";
import type { Row } from "../../warehouse/warehouse.ts";
import { SUBJECTS } from "../lexicon/spans.ts";
import type { Sentence } from "./grammar/sentence.ts";
import type { PlanThread } from "./plan-thread.ts";

/** What a ranking or threshold picked out: some names, or one day, week or month. */
export function pickedIn(query: Query, rows: Row[]): Pick<PlanThread, "picked" | "pickedDates"> {
  const { dimensions, grain, period } = query;
  const rank = stepOf(query, "rank");
  const [dimension, ...others] = dimensions;
  const picks =
    Boolean(rank?.limit ?? rank?.place ?? stepOf(query, "having")) && !stepOf(query, "reduce") && rows.length > 0;
  if (picks && dimension && others.length === 0 && !grain)
    return { picked: { dimension, values: unique(rows.map((row) => String(row[dimension]))), exclude: false } };
  if (!picks || dimension || !grain || !period || rows.length > 1) return { picked: null };
  const start = String(rows[0]?.[DATE]);
  const end = add(add(start, 1, grain), -1, "day");
  return {
    picked: null,
    pickedDates: fixedPeriod({ from: latest([start, period.from]), to: earliest([end, period.to]) }),
  };
}

/** "How much did it spend?" after a ranking is about the winner, not about a new ranking by spend. So is "why?". */
export function aboutPicked(sentence: Sentence, thread: PlanThread, asksWhy: boolean): Plan | undefined {
  const { plan, picked } = thread;
  if (!plan || sentence.has("rank", "sort", "number", "again")) return undefined;
  if (!picked) return aboutPickedDates(sentence, thread);
  const asWhole =
    sentence.says(/\b(is|was) that\b/) ||
    (asksWhy && !sentence.has(...SUBJECTS)) ||
    (sentence.says(/\b(in total|combined|together)\b/) && !sentence.has("metric"));
  const points =
    asWhole ||
    asksOfWinner(sentence, plan) ||
    (sentence.all("pronoun").length > 0 && (sentence.has("metric") || sentence.has("link"))) ||
    sentence
      .all("dimension")
      .some((span) => span.name === picked.dimension && /^(that|this|those|these)$/.test(sentence.wordsNear(span, -1)));
  if (!points) return undefined;
  const filters = [...plan.filters.filter((filter) => filter.dimension !== picked.dimension), picked];
  return { ...plan, filters, dimensions: asWhole ? [] : plan.dimensions, order: null, thresholds: [] };
}

/** "What did we spend that day?", and "break that down by campaign". */
function aboutPickedDates(sentence: Sentence, { plan, pickedDates }: PlanThread): Plan | undefined {
  if (!plan || !pickedDates || sentence.has("period")) return undefined;
  const units = sentence
    .all("unit")
    .filter((span) => span.unit === plan.grain && sentence.wordsNear(span, -1) === "that");
  const isSplit = sentence.has("dimension") && sentence.says(/\b(that|it)\b/);
  if (units.length === 0 && !isSplit && !asksOfWinner(sentence, plan)) return undefined;
  sentence.use(...units);
  return { ...plan, period: pickedDates, grain: null, order: null, thresholds: [] };
}

/** After one winner, "what was the CPL?" is about it, where "what about CPL?" ranks again. */
export function asksOfWinner(sentence: Sentence, { order }: Plan): boolean {
  return (
    order?.limit === 1 &&
    sentence.has("metric") &&
    !sentence.has("total", "period", "name", "dimension", "again") &&
    sentence.says(/\b(what (was|were|is)|whats) the\b|\bthen\W*$/)
  );
}
