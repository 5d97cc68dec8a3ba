import { z } from "zod";
import { unique } from "../../lib/collections.ts";
import { EMPTY_SELECTION, type Filter, selectionSchema } from "./selection.ts";
import { STEP_KINDS, stepSchema } from "./steps/registry.ts";

export * from "./selection.ts";
export { stepOf, stepsOf, withoutStep, withStep } from "./steps/lookup.ts";
export { STEP_KINDS, stepSchema };

/** One question: a selection, and what to work out from it. */
export const analysisSchema = selectionSchema.extend({
  kind: z.enum(["figures", "summary", "pacing", "why", "unusual", "forecast", "freshness", "stopped"]),
  steps: z.array(stepSchema),
  /** What someone who asks why takes to have happened. */
  premise: z.enum(["up", "down", "better", "worse"]).optional(),
  /** Written as text to paste to the client. */
  forClient: z.literal(true).optional(),
  chart: z.enum(["bar", "line", "stacked", "pie", "any"]).optional(),
});

/** What one message asks. It says nothing of clients, tables or SQL. */
export const requestSchema = z.strictObject({ v: z.literal(1), parts: z.array(analysisSchema).min(1) });

/** A reply that is offered as a button. With neither an edit nor a Request, its label is read as if typed. */
export const choiceSchema = z.strictObject({
  label: z.string(),
  edit: analysisSchema.partial().optional(),
  request: requestSchema.optional(),
});

export type Step = z.infer<typeof stepSchema>;
export type StepKind = Step["kind"];
export type StepOf<K extends StepKind> = Extract<Step, { kind: K }>;
export type Analysis = z.infer<typeof analysisSchema>;
export type Request = z.infer<typeof requestSchema>;
export type Choice = z.infer<typeof choiceSchema>;

export function figures(partial: Partial<Analysis> = {}): Analysis {
  return { ...EMPTY_SELECTION, kind: "figures", steps: [], ...partial };
}

export function requestOf(...parts: Analysis[]): Request {
  return { v: 1, parts };
}

export function lacksMetric({ parts }: Request): boolean {
  return parts.some(({ kind, metrics }) => kind === "figures" && metrics.length === 0);
}

/** Steps in the order in which they apply. Those of one kind keep the order that they were given in. */
export function inOrder(steps: Step[]): Step[] {
  return STEP_KINDS.flatMap((kind) => steps.filter((step) => step.kind === kind));
}

/** One spelling for each meaning: no defaults, and nothing in an order that does not matter. */
export function canonical(analysis: Analysis): Analysis {
  const { without, ...rest } = analysisSchema.parse(analysis);
  const first = rest.metrics[0];
  const steps = rest.steps.map((step): Step => {
    if ("part" in step) return { ...step, part: canonicalFilters(step.part) };
    return "metric" in step && step.metric === first ? { ...step, metric: null } : step;
  });
  const tidy = {
    ...rest,
    filters: canonicalFilters(rest.filters),
    steps: inOrder(sortedSet(steps)),
    ...(without?.length ? { without: sortedSet(without) } : {}),
  };
  // The round trip drops keys that are undefined.
  return JSON.parse(JSON.stringify(tidy));
}

function canonicalFilters(filters: Filter[]): Filter[] {
  return sortedSet(filters.map((filter) => ({ ...filter, values: unique(filter.values).sort() })));
}

/** Parsing has put every object's keys in its schema's order, so equal items have equal JSON. */
function sortedSet<T>(items: T[]): T[] {
  const byJson = new Map(items.map((item) => [JSON.stringify(item), item]));
  return [...byJson].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, item]) => item);
}
