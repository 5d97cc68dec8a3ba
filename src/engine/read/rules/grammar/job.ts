import { add, monthOf, monthsBetween, yearOf } from "../../../calendar/days.ts";
import { nextStartOf } from "../../../calendar/period.ts";
import { ago } from "../../../calendar/point-phrases.ts";
import { summaryOf } from "../../../contract/labels.ts";
import { keysOf, type Plan } from "../../../plan/plan.ts";
import { is } from "../../lexicon/spans.ts";
import type { Cue } from "../cues.ts";
import { Doubt, type Draft } from "./sentence.ts";

type ByJob<T> = Partial<Record<NonNullable<Plan["job"]>, T>>;

const DOING: ByJob<string> = {
  pacing: "check a budget or target",
  unusual: "look for unusual days",
  summary: "sum up",
};
const OPPOSITES: ByJob<Plan["job"]> = {
  why_up: "why_down",
  why_down: "why_up",
  why_better: "why_worse",
  why_worse: "why_better",
};
/** Further off than this, the month of that name that has just gone is the nearer one. */
const MOST_MONTHS_AHEAD = 6;
const COMPARATIVE = /\b(higher|lower|cheaper|better|worse|more|less|fewer)\b/i;
const LOOKS_BACK = /\b(did|didn['’]?t|was|were|had|went|spent|used|missed|met)\b/i;

const isPlainFigure = (plan: Plan): boolean =>
  !plan.grain && !plan.order && !plan.share && !plan.averagePer && plan.thresholds.length === 0;

/** What a job keeps of the question before it: what was measured, of what, and when. */
export function startingPoint(previous: Plan, { job }: Cue): Plan {
  if (job === null) return previous;
  const bare = {
    ...previous,
    grain: null,
    order: null,
    share: null,
    averagePer: null,
    thresholds: [],
    pasteReady: false,
  };
  return job.startsWith("why") ? { ...bare, dimensions: previous.dimensions.slice(0, 1) } : { ...bare, dimensions: [] };
}

/** Sets the Plan's job. With no cue, the thread's job goes on for as long as the follow-ups suit it. Returns notes. */
export function readJob(draft: Draft, cue: Cue | undefined): string[] {
  const { plan, previous, sentence, contract, sideBySide } = draft;
  const namesMetric = sentence.has("metric");
  const kept =
    previous?.job?.startsWith("why") && (namesMetric || sentence.has("period", "name"))
      ? "why"
      : (previous?.job ?? null);
  plan.job = cue?.job ?? kept;
  plan.pasteReady = cue?.pasteReady || (Boolean(previous?.pasteReady) && !cue && !namesMetric);
  if (plan.pasteReady && plan.metrics.length === 0) plan.job ??= "summary";
  if (!plan.job) return [];
  plan.period ??= cue?.period ?? null;
  if (plan.job === "pacing") readTargets(draft, cue);
  if (plan.job.startsWith("why") && contrastsNames(draft)) {
    plan.job = null;
    return ["These are the figures side by side. I can split a change over time, but not a gap between names."];
  }
  if (cue?.isAboutLevel) plan.job = premiseOverTime(draft);
  if (!plan.job) return [];

  const splits = plan.job.startsWith("why") || plan.job === "pacing" ? 1 : 0;
  const suits = isPlainFigure(plan) && keysOf(plan).length <= splits;
  const takesMetric = plan.job.startsWith("why") || (plan.job === "unusual" && sentence.has("again", "and"));
  if (!cue?.job && (!suits || (namesMetric && !takesMetric))) plan.job = null;
  else if (!suits && plan.job === "summary") plan.job = null;
  else if (!suits || (sideBySide.length > 0 && splits === 0)) {
    throw new Doubt(
      "not_understood",
      `I can ${DOING[plan.job] ?? "explain a change"} for one figure and one period at a time, with no ranking, share, trend or ${splits > 0 ? "second " : ""}breakdown.`,
    );
  }
  if (plan.metrics.length === 0 && (plan.job === "summary" || cue?.job === "summary"))
    plan.metrics = summaryOf(contract);
  return [];
}

/** "Why is Meta's higher than Google's?" is about the gap between them, and not about how they moved together. */
function contrastsNames({ sentence, sideBySide, plan }: Draft): boolean {
  const isBetweenNames = sentence
    .all("versus", "between")
    .some((span) => is(sentence.after(span, "link", "pronoun", "metric", "dimension", "with"), "name"));
  return (
    sideBySide.length > 0 &&
    (isBetweenNames || ((sentence.has("compare") || /\bdifferent\b/i.test(sentence.message)) && !plan.comparison))
  );
}

/** A Plan's premise runs from the earlier period to the later, so "lower in September than in October" is a rise. */
function premiseOverTime({ plan, previous, sentence, isReversed }: Draft): Plan["job"] {
  if (isReversed) return OPPOSITES[plan.job ?? "why"] ?? plan.job;
  // After a breakdown, "why is that one so high?" means beside the other rows, and assumes no change.
  if (!previous || previous.dimensions.length === 0 || previous.job || plan.comparison) return plan.job;
  const [name] = sentence.all("name");
  if (name && COMPARATIVE.test(sentence.message))
    throw new Doubt("cannot_split", "I can split a change over time, but not a gap between names.", [
      `why did ${name.text} change?`,
    ]);
  return "why";
}

/** Which targets are meant, and for when. Unlike figures, they exist for months that are still to come. */
function readTargets({ plan, sentence, contract, calendar }: Draft, cue: Cue | undefined): void {
  const targeted = Object.keys(contract.targets).filter((name) => contract.metrics.has(name));
  if (cue?.isAboutTargets && plan.metrics.length === 0 && plan.filters.length + plan.dimensions.length === 0) {
    plan.metrics = targeted;
    plan.period ??= targeted.length > 1 ? ago(0, "month") : null;
  }
  const { period } = plan;
  if (cue?.isNextMonth) {
    if (sentence.has("period")) throw new Doubt("ambiguous", "I pace one month at a time. Which month do you mean?");
    const day = add(calendar.today, 1, "month");
    plan.period = { kind: "named", unit: "month", index: monthOf(day), year: yearOf(day), fiscal: false };
  } else if (period?.kind === "named" && period.unit === "month" && period.year === null && sentence.has("period")) {
    const coming = nextStartOf(period, calendar);
    const isNear = monthsBetween(calendar.today, coming) <= MOST_MONTHS_AHEAD;
    if (isNear && !LOOKS_BACK.test(sentence.message)) plan.period = { ...period, year: yearOf(coming) };
  }
}
