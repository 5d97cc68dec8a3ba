import type { ScheduleIntent } from "../../engine/ask/ask.ts";
import { metricOf } from "../../engine/contract/contract.ts";
import type { ClientContext } from "../../engine/plan/client-context.ts";
import { type Analysis, requestOf } from "../../engine/plan/request.ts";
import { render, renderCondition } from "../../engine/read/render.ts";
import { formatNumber } from "../../lib/text/numbers.ts";

/** All that a digest sends, or all that an alert waits for, with the dates that it was left to assume. */
export function titleOf(intent: ScheduleIntent, context: ClientContext): string {
  const { contract } = context;
  const parts = intent.request.parts.map((part) =>
    /^(?:figures|summary|why)$/.test(part.kind) ? { ...part, period: part.period ?? contract.defaultPeriod } : part,
  );
  const question = render(requestOf(...parts), context);
  if (intent.kind === "digest") return question;

  const [analysis] = parts as [Analysis];
  if (intent.watch) {
    const { format } = metricOf(contract, analysis.metrics[0] ?? "");
    // A rate is written as it was given, since rounding it could hide the limit.
    const amount = format === "currency" ? formatNumber(intent.watch.value, format, contract) : undefined;
    return renderCondition(analysis, intent.watch, context, amount);
  }
  if (analysis.kind === "pacing") return `${question} goes outside its band`;
  return analysis.kind === "unusual" ? `there is ${question}` : `"${question}" finds a problem`;
}
