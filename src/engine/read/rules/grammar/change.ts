import { metricOf } from "../../../contract/contract.ts";
import { keysOf, type Order } from "../../../plan/plan.ts";
import { is, type Span } from "../../lexicon/spans.ts";
import { cannotFollow, Doubt, type Draft, twoQuestions } from "./sentence.ts";

/** The "down" of "break it down" and the "up" of "split up" say nothing of change. */
function isParticle({ sentence }: Draft, span: Span): boolean {
  if (!/^(up|down)$/.test(span.words)) return false;
  const subject = sentence.before(span, "name", "period", "dimension");
  return sentence.all("split").some((split) => split.start < span.start) || !is(subject, "metric", "link", "pronoun");
}

/** Which way a word of change points, given that "improved" depends on the metric. */
function rises({ contract, plan }: Draft, span: Span, metric: string | null): boolean | undefined {
  const direction = is(span, "change")
    ? span.direction
    : is(span, "versus")
      ? { up: "highest", down: "lowest" }[span.words.replace(" on", "")]
      : undefined;
  if (direction !== "best" && direction !== "worst")
    return direction === undefined ? undefined : direction === "highest";
  const better = plan.metrics[0] && metricOf(contract, metric ?? plan.metrics[0]).better;
  return better ? (better === "higher") === (direction === "best") : undefined;
}

/** "Biggest drop" and "grew most" rank the change from one period to the other. */
export function rankByChange(draft: Draft, order: Order): void {
  const { sentence, plan } = draft;
  const change = sentence.unused("change").find((span) => !isParticle(draft, span));
  if (!change) return;
  const up = rises(draft, change, order.metric);
  if (up === undefined || !/^(highest|top)$/.test(order.direction) || plan.grain || plan.share)
    throw cannotFollow(draft, change);
  sentence.use(change);
  plan.comparison ??= { kind: "previous" };
  Object.assign(order, { byChange: true, direction: up ? "highest" : "lowest" });
}

/** "Is spend up?" asks for the previous period, and "which campaigns are up?" for those that rose. */
export function readChange(draft: Draft): void {
  const { sentence, plan } = draft;
  const words = [
    ...sentence.unused("change", "comparative", "compare").filter((span) => !isParticle(draft, span)),
    ...sentence.all("versus").filter((span) => /^(up on|down on)$|^\w+ than$/.test(span.words)),
  ];
  const word = words.find((span) => !is(span, "compare")) ?? words[0];
  if (!word) return;
  sentence.use(...words.filter((span) => !is(span, "versus")));
  const namesRows =
    sentence.has("which") ||
    sentence
      .all("dimension")
      .some((span) => !draft.labels.has(span) && !is(sentence.before(span, "and", "dimension"), "by"));
  if (!is(word, "compare") && namesRows && draft.sideBySide.length === 0) {
    const up = rises(draft, word, null);
    if (up === undefined || plan.grain || plan.metrics.length > 1 || keysOf(plan).length === 0)
      throw cannotFollow(draft, word);
    plan.comparison ??= { kind: "previous" };
    plan.thresholds = [
      ...plan.thresholds.filter((old) => !old.ofChange),
      { metric: null, operator: up ? ">" : "<", value: 0, ofChange: true },
    ];
    return;
  }
  const comparesRows =
    draft.sideBySide.length > 0 || (is(word, "compare") && (plan.dimensions.length > 0 || plan.metrics.length > 1));
  if (plan.comparison || plan.grain || (comparesRows && !is(word, "change")) || is(word, "versus")) return;
  if (!is(word, "change") && !(is(word, "compare") && draft.previous && !sentence.has("name")))
    throw cannotFollow(draft, word);
  if (sentence.says(/\b(to|with|against) (the )?(account|average|rest|others|overall|total)\b/)) throw twoQuestions();
  // The thread remembers one answer, and these words are about two.
  if (is(word, "compare") && sentence.says(/\b(them|the two|both|difference|they compare)\b/))
    throw new Doubt("ambiguous", 'Which two should I compare? Name them, as in "… vs …".', ["vs previous period"]);
  plan.comparison = { kind: "previous" };
}
