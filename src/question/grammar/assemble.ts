import { keysOf, type Plan } from "../../plan/plan.ts";
import { is, type Span } from "../tagging/spans.ts";
import { readDates } from "./dates.ts";
import { applyFilters, readMentions } from "./filters.ts";
import { readGroups } from "./groups.ts";
import { readMetrics } from "./metrics.ts";
import { isParticle, readOrder } from "./order.ts";
import { readRatios } from "./ratios.ts";
import { cannotFollow, Doubt, type Draft } from "./sentence.ts";
import { readShare } from "./share.ts";
import { readThresholds } from "./thresholds.ts";

/** Runs each rule over the draft. A span that could bear on the number, and that no rule used, is a question back. */
export function assemble(draft: Draft): Plan {
  const { sentence } = draft;
  readDates(draft);
  const mentions = readMentions(draft);
  readRatios(draft);
  const metrics = sentence.unused("metric");
  applyFilters(draft, sentence.unused("share").length > 0 || draft.plan.share ? readShare(draft, mentions) : mentions);
  readThresholds(draft);
  readMetrics(draft, metrics);
  readOrder(draft, readGroups(draft));
  readChange(draft);

  const [leftover] = sentence
    .unused(
      "number",
      "unit",
      "operator",
      "exclude",
      "excluded",
      "forget",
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
  if (draft.plan.thresholds.length > 0 && keysOf(draft.plan).length === 0) {
    throw new Doubt(
      "not_understood",
      'A limit like that picks out campaigns, days or the like. Ask "which … had …", or ask for the plain figure.',
    );
  }
  return draft.plan;
}

/** Words that have a job elsewhere and none here: the "over" of "over the last week", the "no" of "no, Meta". */
function isHarmless({ sentence, plan }: Draft, span: Span): boolean {
  const next = sentence.after(span, "all", "name", "total", "split", "rank", "number");
  if (is(span, "operator"))
    return /^(over|under)$/.test(span.words) && is(sentence.after(span, "all"), "period", "name", "vague_period");
  if (is(span, "none"))
    return span.words === "no" && span === sentence.spans[0] && is(sentence.after(span), "comma", "stop");
  if (is(span, "forget")) return is(sentence.after(span, "pronoun"), "comma", "stop");
  if (is(span, "define")) return /^(calculate|explain)$/.test(span.words);
  if (!is(span, "by")) return false;
  const isNamed = is(sentence.after(span), "name") || (next === undefined && keysOf(plan).length > 0);
  return (
    isNamed ||
    is(next, "dimension", "unit", "grain", "period", "change", "share", "average") ||
    (is(next, "metric") && (span.words === "by" || !next.singular)) ||
    (is(next, "stop", "comma", "link", "and") && (keysOf(plan).length > 0 || plan.comparison !== null))
  );
}

/** "Is spend up?" and "how does it compare?" ask for the previous period, unless something else is being compared. */
function readChange(draft: Draft): void {
  const { sentence, plan } = draft;
  const words = sentence.unused("change", "comparative", "compare").filter((span) => !isParticle(draft, span));
  const [word] = words;
  if (!word) return;
  sentence.use(...words);
  const picksByChange =
    words.some((span) => !is(span, "compare")) &&
    (plan.thresholds.length > 0 ||
      sentence.all("dimension").some((span) => !draft.labels.has(span) && !is(sentence.before(span), "by")));
  if (picksByChange && draft.sideBySide.length === 0) throw cannotFollow(draft, word);
  const comparesRows = is(word, "compare") && (plan.dimensions.length > 0 || plan.metrics.length > 1);
  if (plan.comparison || plan.grain || comparesRows) return;
  if (!is(word, "change") && !(is(word, "compare") && draft.previous && !sentence.has("name")))
    throw cannotFollow(draft, word);
  plan.comparison = { kind: "previous" };
}
