import { z } from "zod";
import { fingerprint } from "../../lib/fingerprint.ts";
import { comparisonSchema } from "../calendar/comparison.ts";
import { GRAINS } from "../calendar/days.ts";
import { type Period, periodSchema } from "../calendar/period.ts";
import {
  type Analysis,
  inOrder,
  type Request,
  requestOf,
  requestSchema,
  type Step,
  stepOf,
  stepsOf,
} from "./request.ts";

const filters = z.array(z.strictObject({ dimension: z.string(), values: z.array(z.string()), exclude: z.boolean() }));

/** Version 0.1 said a question as one flat Plan. Its rows and hashes are still in use, so this never changes. */
export const releasedPlanSchema = z.strictObject({
  metrics: z.array(z.string()),
  dimensions: z.array(z.string()),
  grain: z.enum(GRAINS).nullable(),
  filters,
  period: periodSchema.nullable(),
  comparison: comparisonSchema.nullable(),
  share: z.strictObject({ part: filters }).nullable(),
  averagePer: z.enum(["day", "week", "month"]).nullable(),
  thresholds: z.array(
    z.strictObject({
      metric: z.string().nullable(),
      operator: z.enum([">", ">=", "<", "<=", "="]),
      value: z.number(),
      ofChange: z.boolean(),
    }),
  ),
  order: z
    .strictObject({
      metric: z.string().nullable(),
      direction: z.enum(["highest", "lowest", "best", "worst", "top", "bottom"]),
      byChange: z.boolean(),
      ranked: z.boolean(),
      limit: z.int().min(1).nullable(),
      within: z.array(z.string()),
    })
    .nullable(),
  job: z.enum(["summary", "pacing", "unusual", "why", "why_up", "why_down", "why_better", "why_worse"]).nullable(),
  pasteReady: z.boolean(),
});

export type ReleasedPlan = z.infer<typeof releasedPlanSchema>;

const JOBS = {
  summary: { kind: "summary" },
  pacing: { kind: "pacing" },
  unusual: { kind: "unusual" },
  why: { kind: "why" },
  why_up: { kind: "why", premise: "up" },
  why_down: { kind: "why", premise: "down" },
  why_better: { kind: "why", premise: "better" },
  why_worse: { kind: "why", premise: "worse" },
} as const satisfies Record<NonNullable<ReleasedPlan["job"]>, Pick<Analysis, "kind" | "premise">>;

export function fromReleasedPlan(plan: ReleasedPlan): Analysis {
  const { comparison, share, averagePer, thresholds, order, job, pasteReady, ...selection } = plan;
  const steps: Step[] = [];
  if (averagePer) steps.push({ kind: "average", per: averagePer });
  if (comparison) steps.push({ kind: "compare", against: comparison });
  if (share) steps.push({ kind: "share", part: share.part });
  for (const { ofChange, ...limit } of thresholds)
    steps.push({ kind: "having", ...limit, of: ofChange ? "change" : "value" });
  if (order) {
    const { ranked, limit, ...ordering } = order;
    steps.push(ranked ? { kind: "rank", ...ordering, limit } : { kind: "sort", ...ordering });
  }
  return { ...selection, ...(job ? JOBS[job] : { kind: "figures" }), steps, ...(pasteReady && { forClient: true }) };
}

/** As much of an Analysis as a released Plan can say. */
export function toReleasedPlan(analysis: Analysis): ReleasedPlan {
  const { metrics, dimensions, grain, filters, period, kind, premise } = analysis;
  const share = stepOf(analysis, "share");
  const order = stepOf(analysis, "rank") ?? stepOf(analysis, "sort");
  const job = kind === "why" && premise ? `why_${premise}` : kind;
  return {
    metrics,
    dimensions,
    grain,
    filters,
    period,
    comparison: stepOf(analysis, "compare")?.against ?? null,
    share: share ? { part: share.part } : null,
    averagePer: stepOf(analysis, "average")?.per ?? null,
    thresholds: stepsOf(analysis, "having").flatMap(({ metric, operator, value, of }) =>
      typeof value === "number" && (of === "value" || of === "change")
        ? [{ metric, operator, value, ofChange: of === "change" }]
        : [],
    ),
    order: order
      ? {
          metric: order.metric,
          direction: order.direction,
          byChange: order.byChange,
          ranked: order.kind === "rank",
          limit: order.kind === "rank" ? order.limit : null,
          within: order.within,
        }
      : null,
    job: job in JOBS ? (job as keyof typeof JOBS) : null,
    pasteReady: analysis.forClient ?? false,
  };
}

/**
 * What is hashed to recognise a question: the released Plan, and under `beyond` whatever that cannot say.
 * So a question that 0.1 could say keeps its hash, and with it its verdicts. A chart changes no figure and is left out.
 */
export function hashedForm(analysis: Analysis): ReleasedPlan & { beyond?: Partial<Analysis> } {
  const plan = toReleasedPlan(analysis);
  const said = fromReleasedPlan(plan);
  const saidSteps = new Set(said.steps.map(fingerprint));
  const steps = inOrder(analysis.steps).filter((step) => !saidSteps.has(fingerprint(step)));
  const beyond = {
    ...(analysis.kind !== said.kind && { kind: analysis.kind }),
    ...(steps.length > 0 && { steps }),
    ...(analysis.without?.length ? { without: analysis.without } : {}),
  };
  return Object.keys(beyond).length > 0 ? { ...plan, beyond } : plan;
}

/** Whether version 0.1 had no way to say it. */
export function isBeyondRelease({ parts }: Request): boolean {
  return (
    parts.length > 1 ||
    parts.some((part) => {
      const { beyond, period, comparison } = hashedForm(part);
      const periods = [period, comparison?.kind === "period" ? comparison.period : null];
      const hasPattern = [...part.filters, ...(stepOf(part, "share")?.part ?? [])].some(({ pattern }) => pattern);
      return Boolean(beyond || part.chart) || hasPattern || periods.some(isNewPeriod);
    })
  );
}

function isNewPeriod(period: Period | null): boolean {
  if (period?.kind === "between") return isNewPeriod(period.from) || isNewPeriod(period.to);
  return period !== null && !["ago", "named", "date", "last", "all_time"].includes(period.kind);
}

/** A Request as any version stored it. */
export const storedRequestSchema: z.ZodType<Request> = z.union([
  requestSchema,
  releasedPlanSchema.transform((plan) => requestOf(fromReleasedPlan(plan))),
]);

/** For output that has always held a Plan: the first part, as far as a Plan can say it. */
export function releasedPlanOf(request: Request | null): ReleasedPlan | null {
  const first = request?.parts[0];
  return first ? toReleasedPlan(first) : null;
}
