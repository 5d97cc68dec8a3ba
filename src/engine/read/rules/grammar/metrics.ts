import { unique } from "../../../../lib/collections.ts";
import { isPlain, metricOf } from "../../../contract/contract.ts";
import { is, type Span, type SpanOf } from "../../lexicon/spans.ts";
import { cannotFollow, Doubt, type Draft, twoQuestions } from "./sentence.ts";

/** What to count. `named` includes the metrics that thresholds have already used. */
export function readMetrics(draft: Draft, named: SpanOf<"metric">[]): void {
  const { sentence, plan, contract } = draft;
  const free = sentence.unused("metric");
  // "What are we paying in CPC" asks for one number.
  const isCostFormula = (span: SpanOf<"metric">): boolean =>
    !isPlain(metricOf(contract, span.name)) && metricOf(contract, span.name).format === "currency";
  const asked = free.filter(
    (span) =>
      !(/^(pay|paying|costing)$/.test(span.words) && free.some((other) => other !== span && isCostFormula(other))),
  );
  sentence.use(...free);
  for (const [i, span] of asked.entries()) {
    const previous = asked[i - 1];
    if (previous) checkListed(draft, previous, span);
    const before = sentence.before(span);
    if (is(before, "versus") && previous) sentence.use(before);
    const { format, label } = metricOf(contract, span.name);
    if (format === "number" && sentence.wordsNear(span, -1) === "we" && sentence.says(/\bhow much (did|do|have) we\b/))
      throw new Doubt("ambiguous", `${label} is a count, not an amount. Ask "how many", or name what to add up.`);
    if (is(before, "count") && format === "currency" && before.words !== "count" && sentence.touching(before, span)) {
      throw new Doubt(
        "ambiguous",
        `${label} is an amount of money, not a count. Ask "how much", or name what to count.`,
      );
    }
  }
  checkOneQuestion(draft, asked);
  // After "revenue", "from new customers" narrows it.
  const [first] = asked;
  if (draft.previous && first && sentence.wordsNear(first, -1) === "from" && !sentence.has("swap", "change"))
    throw cannotFollow(draft, first);

  const names = unique(
    (draft.previous ? asked : named.filter((span) => asked.includes(span) || !free.includes(span))).map(
      (span) => span.name,
    ),
  );
  if (names.length === 0) return;
  const adds =
    sentence.has("also") ||
    is(sentence.before(asked[0] ?? (named[0] as Span)), "include") ||
    /^(plus|with|along with|alongside)/.test(sentence.spans[0]?.words ?? "");
  if (draft.previous && adds) sentence.use(...sentence.all("include"));
  const onlySorts = sentence.has("sort") && draft.previous !== null;
  plan.metrics = unique([...(adds || onlySorts ? plan.metrics : []), ...names]);
  if (plan.order && !adds) plan.order = { ...plan.order, metric: null };
}

/** Two metrics must be a list. "Revenue from new customers" is one narrowing the other, which a Plan cannot say. */
function checkListed(draft: Draft, first: SpanOf<"metric">, second: SpanOf<"metric">): void {
  const { sentence, contract } = draft;
  if (first.name === second.name) return;
  const links = sentence.between(first, second);
  const separates = (link: Span): boolean =>
    is(link, "and", "comma", "versus", "stop", "rank", "sort", "also", "or", "operator", "none") ||
    (is(link, "with") && !isPlain(metricOf(contract, second.name)));
  const glue = sentence.glueBetween(first, second);
  const narrows =
    /^(from|of|on|for|to|that|who|in)$/.test(glue.at(-1) ?? "") &&
    !links.some((link) => is(link, "rank", "count", "dimension", "share"));
  // In "how much did customers spend?" the first is who did the second.
  const isSubject = /^(did|do|does)$/.test(
    sentence.wordsNear(first, sentence.wordsNear(first, -1) === "the" ? -2 : -1),
  );
  const isListed = links.some(separates)
    ? !narrows || second.verb
    : sentence.touching(first, second) && !isSubject && !first.singular && !first.verb && !second.verb;
  if (!isListed && !draft.plan.thresholds.length) throw cannotFollow(draft, first, second);
}

/** "Google spend and Meta leads" gives each metric its own qualifier, and one Plan has only one set. */
function checkOneQuestion({ sentence }: Draft, metrics: SpanOf<"metric">[]): void {
  for (const [i, second] of metrics.entries()) {
    const first = metrics[i - 1];
    const cut = first && sentence.between(first, second).findLast((link) => is(link, "and", "comma", "stop", "versus"));
    if (!first || !cut) continue;
    const on = (side: "left" | "right", ...kinds: Span["kind"][]): boolean =>
      sentence.all(...kinds).some((span) => (side === "left" ? span.start < cut.start : span.start > cut.start));
    const qualifiesSecond = sentence.between(cut, second).some((span) => is(span, "name"));
    const onBothSides = (["name", "period", "dimension"] as const).some(
      (kind) => on("left", kind) && on("right", kind),
    );
    const isComparison = first.name === second.name && (!qualifiesSecond || on("left", "name"));
    const isSecondOverall = is(sentence.before(second), "total") && !on("left", "total") && on("left", "name");
    const wantsWholeToo =
      (first.name === second.name || isSecondOverall) &&
      on("left", "name") !== on("right", "name") &&
      sentence.has("total", "all") &&
      !sentence.has("share");
    if (
      (wantsWholeToo || ((onBothSides || qualifiesSecond) && !isComparison)) &&
      !sentence.has("rank", "operator", "none")
    ) {
      throw twoQuestions();
    }
  }
}
