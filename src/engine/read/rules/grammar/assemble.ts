import { metricOf } from "../../../contract/contract.ts";
import { keysOf, type Plan } from "../../../plan/plan.ts";
import { is, type Span } from "../../lexicon/spans.ts";
import { applyFilters } from "./apply-filters.ts";
import { readChange } from "./change.ts";
import { readDates } from "./dates.ts";
import { readGroups } from "./groups.ts";
import { readMentions } from "./mentions.ts";
import { readMetrics } from "./metrics.ts";
import { readOrder } from "./order.ts";
import { readRatios } from "./ratios.ts";
import { cannotFollow, Doubt, type Draft } from "./sentence.ts";
import { readShare } from "./share.ts";
import { readTakenBack } from "./take-back.ts";
import { readThresholds } from "./thresholds.ts";
import { readWhere } from "./where.ts";

/** Runs each rule over the draft. A span that could bear on the number, and that no rule used, is a question back. */
export function assemble(draft: Draft): Plan {
  const { sentence } = draft;
  readTakenBack(draft);
  readDates(draft);
  const mentions = readMentions(draft);
  readRatios(draft);
  const metrics = sentence.unused("metric");
  applyFilters(draft, sentence.unused("share").length > 0 || draft.plan.share ? readShare(draft, mentions) : mentions);
  readThresholds(draft);
  readMetrics(draft, metrics);
  readOrder(draft, readGroups(draft));
  readChange(draft);
  readWhere(draft);

  const [leftover] = sentence
    .unused(
      "number",
      "unit",
      "operator",
      "exclude",
      "excluded",
      "forget",
      "money",
      "swap",
      "cutoff",
      "include",
      "none",
      "versus",
      "comparative",
      "define",
      "by",
    )
    .filter((span) => !isHarmless(draft, span));
  if (leftover)
    throw cannotFollow(
      draft,
      leftover,
      ...[sentence.after(leftover)].filter((span) => is(span, "metric", "number", "period", "name")),
    );
  // "Did we spend over 30k?" is answered by the figure.
  const isYesOrNo =
    is(sentence.spans[0], "link") && keysOf(draft.plan).length === 0 && sentence.all("metric").length === 1;
  if (isYesOrNo) draft.plan.thresholds = [];
  if (draft.plan.thresholds.length > 0 && keysOf(draft.plan).length === 0) {
    throw new Doubt(
      "not_understood",
      'A limit like that picks out campaigns, days or the like. Ask "which … had …", or ask for the plain figure.',
    );
  }
  return draft.plan;
}

/** Words that have a job elsewhere and none here: the "over" of "over the last week", the "no" of "no, Meta". */
function isHarmless({ sentence, plan, contract }: Draft, span: Span): boolean {
  if (is(span, "money"))
    return plan.metrics.length === 0 || plan.metrics.some((name) => metricOf(contract, name).format === "currency");
  if (is(span, "cutoff")) return span.words === "end" && !is(sentence.after(span), "period");
  if (is(span, "swap")) return sentence.all("name").length < 2 && sentence.all("metric").length < 2;
  const next = sentence.after(span, "all", "name", "total", "split", "rank", "number");
  if (is(span, "operator"))
    return (
      /^(over|under)$/.test(span.words) &&
      is(sentence.after(span, "all") ?? span, "period", "name", "vague_period", "stop", "comma", "operator")
    );
  if (is(span, "none"))
    return span.words === "no" && span === sentence.spans[0] && is(sentence.after(span), "comma", "stop");
  if (is(span, "forget")) return is(sentence.after(span, "pronoun"), "comma", "stop");
  if (is(span, "define")) return /^(calculate|explain)$/.test(span.words);
  if (!is(span, "by")) return false;
  // "Each weekend" wants a row for each, where "by Meta" only says whose.
  if (is(sentence.after(span), "name") && !is(next, "dimension")) return span.words === "by";
  const isTrailing = next === undefined && keysOf(plan).length > 0;
  return (
    isTrailing ||
    is(next, "dimension", "unit", "grain", "period", "change", "share", "average") ||
    (is(next, "metric") && (span.words === "by" || !next.singular)) ||
    (is(next, "stop", "comma", "link", "and") && (keysOf(plan).length > 0 || plan.comparison !== null))
  );
}
