import { unique } from "../../../../lib/collections.ts";
import { midSentence, singularOf } from "../../../../lib/text/english.ts";
import { type Contract, isPlain, type Metric, metricOf } from "../../../contract/contract.ts";
import { ratioOf } from "../../../contract/formula.ts";
import { type Element, type ElementOf, is } from "../elements.ts";
import { type ParsedQuestion, Unclear } from "./question.ts";

type MetricElement = ElementOf<"metric">;

const isCount = (metric: Metric): boolean => isPlain(metric) && metric.format === "number";

/** The contract's metric that is exactly one thing over another. One that it lacks is never improvised. */
function ratioNamed(top: string | undefined, bottom: string, contract: Contract): string {
  const denominator = metricOf(contract, bottom);
  const [only, ...others] = [...contract.metrics.values()].filter(({ expression }) => {
    const ratio = ratioOf(expression);
    if (ratio?.numerator.kind !== "name" || expression.kind !== "operation" || expression.left !== ratio.numerator)
      return false;
    const isTop = top ? ratio.numerator.name === top : contract.costMeasures.has(ratio.numerator.name);
    return isTop && JSON.stringify(ratio.denominator) === JSON.stringify(denominator.expression);
  });
  if (only && others.length === 0) return only.name;
  const wanted = `${top && !contract.costMeasures.has(top) ? midSentence(metricOf(contract, top).label) : "cost"} per ${singularOf(midSentence(denominator.label))}`;
  throw new Unclear(
    "not_in_contract",
    `${contract.name}'s contract does not define ${wanted}, so I will not improvise it. I can show the two side by side.`,
  );
}

/** "Paying per lead", "what does a lead cost" and "cheapest leads" name a ratio by its parts. */
export function withRatios(elements: Element[], contract: Contract): Element[] {
  const result: Element[] = [];
  for (const element of elements) {
    if (!is(element, "metric")) {
      result.push(element);
      continue;
    }
    const at = result.findLastIndex((one) => !is(one, "name", "period", "verb", "we", "average", "courtesy"));
    const before = result[at];
    const ratio = (top?: string): Pick<MetricElement, "name" | "form"> => ({
      name: ratioNamed(top, element.name, contract),
      form: "noun",
    });
    if (element.role === "per" && is(before, "metric")) result[at] = { ...before, ...ratio(before.name) };
    else if (
      element.role === "costOf" ||
      (element.role === "per" && is(before, "rank", "comparative") && before.isPrice)
    )
      result.push({ ...element, ...ratio(), role: "asked" });
    else if (is(before, "rank", "comparative") && before.isPrice && isCount(metricOf(contract, element.name)))
      result.push({ ...element, ...ratio() });
    else result.push(element);
  }
  return result;
}

/** The metric that a limit is on, where the limit's own phrase names none: "CPL was over 100". */
export function metricBefore(question: ParsedQuestion, limit: Element): MetricElement | undefined {
  const before = question.before(
    limit,
    "name",
    "period",
    "verb",
    "we",
    "change",
    "rows",
    "and",
    "limit",
    "total",
    "only",
    "versus",
  );
  return is(before, "metric") ? before : undefined;
}

/** The metrics to show, in the order in which they were named. */
export function metricsOf(question: ParsedQuestion): string[] {
  const { previous, doubts } = question;
  const elements = question.free("metric").filter(({ role }) => role !== "per");
  const dropped = elements.filter(({ role }) => role === "drop");
  const named = elements.filter(({ role }) => role !== "drop");
  // "Revenue excluding refunds" asks for other arithmetic, and not for a column to go.
  const canDrop = (one: MetricElement): boolean => Boolean(previous?.metrics.includes(one.name));
  question.use(...named, ...dropped.filter(canDrop));

  const limited = question.all("limit").flatMap((limit) => metricBefore(question, limit) ?? []);
  const shown = named.filter((one) => !limited.includes(one));
  for (const [i, one] of named.entries()) checkMetric(question, one, named[i - 1]);

  if (!previous) {
    const inOrder = question.elements.flatMap((one) => {
      if (is(one, "limit")) return one.metric ?? [];
      return is(one, "metric") && named.includes(one) ? one.name : [];
    });
    return unique(inOrder);
  }
  const kept = previous.metrics.filter((name) => !dropped.some((one) => one.name === name));
  const adds = question.has("also", "sort") || shown.some(({ role }) => role === "with");
  if (shown.length === 0 && kept.length === 0)
    return unique([...limited.map(({ name }) => name), ...question.all("limit").flatMap(({ metric }) => metric ?? [])]);
  // After "revenue", "for new customers" narrows it.
  if (shown.some(({ role }) => role === "basis") && !hasBasis(question) && !question.has("again")) doubts.raise();
  return unique([...(adds || shown.length === 0 ? kept : []), ...shown.map(({ name }) => name)]);
}

/** Whether there is anything that a metric after "by", "on" or "for" could be the basis of. */
function hasBasis(question: ParsedQuestion): boolean {
  const { previous } = question;
  return (
    question.has(
      "rank",
      "sort",
      "change",
      "comparative",
      "compare",
      "versus",
      "analysis",
      "target",
      "command",
      "chart",
      "alert",
      "limit",
      "split",
      "window",
      "trend",
    ) ||
    Boolean(
      previous &&
        (previous.metrics.length === 0 || previous.steps.some(({ kind }) => kind === "rank" || kind === "sort")),
    )
  );
}

function checkMetric(question: ParsedQuestion, metric: MetricElement, earlier: MetricElement | undefined): void {
  const { doubts, context } = question;
  const { format, label } = metricOf(context.contract, metric.name);
  const before = question.before(metric, "name", "total");
  if (is(before, "ask") && before.how === "many" && format === "currency" && metric.form !== "verb")
    throw new Unclear(
      "ambiguous",
      `${label} is an amount of money, not a count. Ask "how much", or name what to count.`,
    );
  // "How much did we order?" wants money, and "the value of leads" is not their number.
  if (format === "number" && metric.form !== "noun" && question.asks("much") && is(question.before(metric), "we"))
    doubts.raise();
  if (question.take("money").length > 0 && format !== "currency") doubts.raise();
  if (
    metric.role === "basis" &&
    !question.previous &&
    !hasBasis(question) &&
    (earlier || /^by/i.test(question.textOf(metric)))
  )
    doubts.raise();
  if (!earlier || earlier.name === metric.name) return;

  // Two metrics must be a list. "Revenue for new customers" is one narrowing the other, which no Request can say.
  const links = question.between(earlier, metric);
  const isSeparated = links.some((link) => is(link, "and", "or", "break", "versus", "rank", "sort", "also", "limit"));
  const isRatio = !isPlain(metricOf(context.contract, metric.name));
  const isRun =
    links.length === 0 &&
    earlier.form === "noun" &&
    metric.form === "noun" &&
    metric.role === "asked" &&
    question.all("metric").length > 2;
  const isLimited = is(question.after(metric, "verb"), "limit");
  const isShownBeside = metric.role === "with" && (isRatio || question.has("rank", "rows"));
  const isBasis = metric.role === "basis" && question.has("rank", "sort");
  if (!isSeparated && !isRun && !isLimited && !isShownBeside && !isBasis) doubts.raise();
  // "Leads in October. Bookings" is no list, so the second may replace the first.
  const isAfterthought =
    links.some((link) => is(link, "period")) &&
    links.some((link) => is(link, "break")) &&
    !question.has("and", "also", "rank", "sort", "limit", "versus");
  if (isAfterthought && metric.role === "asked") doubts.raise();
  if (metric.role === "basis" && !isBasis && !isLimited) doubts.raise();
  question.use(...links.filter((link) => is(link, "versus") || (is(link, "or") && !question.has("limit"))));
}
