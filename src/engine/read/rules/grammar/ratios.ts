import { midSentence, singularOf } from "../../../../lib/text/english.ts";
import { type Contract, isPlain, type Metric, metricOf } from "../../../contract/contract.ts";
import { namesIn, ratioOf } from "../../../contract/formula.ts";
import { is, type Span, type SpanOf } from "../../lexicon/spans.ts";
import { Doubt, type Draft } from "./sentence.ts";

type MetricSpan = SpanOf<"metric">;

/** The contract's metric that is exactly one thing over another. */
function findRatio(contract: Contract, isTop: (measure: string) => boolean, bottom: Metric): Metric | undefined {
  const matches = [...contract.metrics.values()].filter(({ expression }) => {
    const ratio = ratioOf(expression);
    const isBare =
      ratio &&
      expression.kind === "operation" &&
      expression.left === ratio.numerator &&
      ratio.numerator.kind === "name";
    return (
      isBare &&
      namesIn(ratio.numerator).every(isTop) &&
      JSON.stringify(ratio.denominator) === JSON.stringify(bottom.expression)
    );
  });
  return matches.length === 1 ? matches[0] : undefined;
}

/**
 * "Paying per lead", "what does a lead cost" and "cheapest leads" name two metrics and mean their ratio.
 * The span is changed to the contract's own ratio. One that the contract lacks is never improvised.
 */
export function readRatios(draft: Draft): void {
  const { sentence, contract } = draft;
  const become = (span: MetricSpan, top: string, isTop: (measure: string) => boolean, bottom: MetricSpan): void => {
    const denominator = metricOf(contract, bottom.name);
    const ratio = findRatio(contract, isTop, denominator);
    if (!ratio) {
      const wanted = `${top} per ${singularOf(midSentence(denominator.label))}`;
      throw new Doubt(
        "not_in_contract",
        `${contract.name}'s contract does not define ${wanted}, so I will not improvise it. I can show the two side by side.`,
      );
    }
    Object.assign(span, { name: ratio.name, verb: false, singular: false });
  };
  const isCost = (span: MetricSpan): boolean => contract.costMeasures.has(span.name);
  const isCount = (span: MetricSpan): boolean =>
    isPlain(metricOf(contract, span.name)) && metricOf(contract, span.name).format === "number";

  const metrics = sentence.all("metric");
  for (const [i, second] of metrics.entries()) {
    const first = metrics[i - 1];
    if (!first || !sentence.unused("metric").includes(first) || first.name === second.name) continue;
    const links = sentence
      .between(first, second)
      .filter(
        (span) =>
          !is(span, "name", "period", "link", "average", "dimension") ||
          (is(span, "dimension") && !draft.labels.has(span)),
      );
    const per =
      links.length === 1 && is(links[0], "by") && links[0].words !== "by" && sentence.after(links[0], "name") === second
        ? links[0]
        : undefined;
    const saysCost = (span: MetricSpan): boolean =>
      isCost(span) && /^(cost|costs|costing|pay|paying|we paid)$/.test(span.words);
    const costOf =
      links.length === 0 &&
      saysCost(first) &&
      isCount(second) &&
      sentence.glueBetween(first, second).some((word) => /^(of|for|to)$/.test(word));
    const share = sentence.before(first, "name", "period", "total", "all");
    if (per || costOf) {
      become(first, midSentence(metricOf(contract, first.name).label), (name) => name === first.name, second);
      sentence.use(second, per);
    } else if (
      links.length === 0 &&
      saysCost(second) &&
      isCount(first) &&
      (first.singular || !sentence.touching(first, second) || sentence.has("link"))
    ) {
      const each = sentence.before(first);
      become(first, "cost", (name) => name === second.name, first);
      sentence.use(second, is(each, "by") && each.words !== "by" ? each : undefined);
    } else if (links.length === 0 && is(share, "share") && isCount(first) && isCount(second)) {
      become(second, midSentence(metricOf(contract, second.name).label), (name) => name === second.name, first);
      sentence.use(first, share);
    }
  }

  const price: Span | undefined = sentence
    .all("rank", "comparative")
    .find((span) => (is(span, "rank") ? span.price : span.words === "cheaper"));
  const [priced, ...others] = sentence.unused("metric");
  if (price && priced && others.length === 0 && isCount(priced))
    become(priced, "cost", (name) => contract.costMeasures.has(name), priced);
}
