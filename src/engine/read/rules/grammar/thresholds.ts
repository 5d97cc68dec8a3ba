import { metricOf } from "../../../contract/contract.ts";
import type { Threshold } from "../../../plan/plan.ts";
import { is, type Span, type SpanOf } from "../../lexicon/spans.ts";
import { cannotFollow, Doubt, type Draft } from "./sentence.ts";

type Limit = Omit<Threshold, "ofChange">;

/** "CPL over 100", "at least 50 leads", "between 10 and 20", "no orders". */
export function readThresholds(draft: Draft): void {
  const { sentence, plan } = draft;
  const found: Limit[] = [];
  for (const number of sentence.unused("number")) {
    const [before, after] = [sentence.before(number), sentence.after(number, "metric")];
    const upper =
      is(before, "between") && is(sentence.after(number), "and") ? sentence.after(number, "and") : undefined;
    const leading = is(before, "operator") && !before.trailing ? before : undefined;
    const trailing = is(after, "operator") && after.trailing ? after : undefined;
    const plus = is(after, "and") && after.words === "+" && after.start === number.end ? after : undefined;
    if (is(upper, "number") && before) {
      const metric = metricFor(draft, before, upper, found);
      found.push(
        { metric, operator: ">=", value: amountOf(draft, number, metric) },
        { metric, operator: "<=", value: amountOf(draft, upper, metric) },
      );
      sentence.use(before, number, upper);
    } else if ((leading || trailing || plus) && sentence.unused("number").includes(number)) {
      const metric = metricFor(
        draft,
        leading ?? number,
        plus ?? (sentence.after(number) === trailing ? trailing : undefined) ?? number,
        found,
      );
      found.push({ metric, operator: (leading ?? trailing)?.operator ?? ">=", value: amountOf(draft, number, metric) });
      sentence.use(leading ?? trailing, number);
    } else if (number.value === 0 && is(sentence.after(number), "metric")) {
      found.push({ metric: metricFor(draft, number, number, found), operator: "=", value: 0 });
      sentence.use(number);
    }
  }
  for (const word of sentence.unused("none", "exclude")) {
    const subject = is(sentence.after(word, "which", "link"), "metric")
      ? sentence.after(word, "which", "link")
      : word.words === "nothing"
        ? sentence.before(word)
        : undefined;
    const hasRows = sentence.has("dimension", "unit") || plan.dimensions.length > 0;
    const meansNone = word.kind === "none" || (word.words === "without" && !sentence.has("by", "rank"));
    if (!is(subject, "metric") || !hasRows || !meansNone) continue;
    found.push({ metric: subject.name, operator: "=", value: 0 });
    sentence.use(word, subject);
    // "Spent money but got no leads" is about those that did spend.
    for (const other of sentence.unused("metric")) {
      if (other.name !== subject.name && !sentence.has("by"))
        found.push({ metric: other.name, operator: ">", value: 0 });
    }
  }
  if (found.length === 0) return;
  const either = sentence.all("or").find((span) => !is(sentence.after(span), "name", "period"));
  if (either)
    throw new Doubt(
      "not_understood",
      'I can apply limits that all hold, but not one "or" another. Ask for each in turn.',
    );
  // "Over $100 a day" limits an average, and "days over $100" each day.
  const rate = sentence
    .all("number")
    .map((number) => sentence.after(number, "metric", "money"))
    .find((span) => is(span, "grain") || span?.words === "per");
  if (rate && !sentence.has("average")) throw cannotFollow(draft, rate);
  const metrics = found.map((threshold) => threshold.metric ?? plan.metrics[0]);
  plan.thresholds = [
    ...plan.thresholds.filter((old) => !metrics.includes(old.metric ?? plan.metrics[0])),
    ...found.map((limit) => ({ ...limit, ofChange: false })),
  ];
}

/** The metric right after the number ("50 leads"), else the nearest before it. */
function metricFor({ sentence, plan }: Draft, first: Span, last: Span, found: Limit[]): string | null {
  const after = sentence.after(last);
  const before = sentence.all("metric").findLast((span) => span.start < first.start);
  const followsDirectly =
    is(after, "metric") &&
    sentence.glueBetween(last, after).every((word) => /^(in|of|on|dollars|pounds|euros)$/.test(word));
  const span = followsDirectly ? after : (before ?? sentence.all("metric")[0]);
  sentence.use(span);
  return span?.name ?? found.at(-1)?.metric ?? plan.thresholds[0]?.metric ?? plan.metrics[0] ?? null;
}

function amountOf(draft: Draft, number: SpanOf<"number">, metric: string | null): number {
  if (metric === null) return number.value;
  const { format, label } = metricOf(draft.contract, metric);
  if (number.unit && number.unit !== format && !(number.unit === "percent" && format === "multiple")) {
    // "Orders over $250" is about the size of each order, which a Plan cannot say.
    throw cannotFollow(draft, number);
  }
  if (format === "percent" && !number.unit && number.value > 0 && number.value < 1) {
    throw new Doubt("ambiguous", `${label} is a percentage. Please ask again with a % sign on ${number.text}.`);
  }
  const groupsWithDots =
    (1000).toLocaleString(draft.contract.locale).includes(".") && /^\D?\d{1,3}\.\d{3}\D?$/.test(number.text);
  return (
    (groupsWithDots ? number.value * 1000 : number.value) /
    (format === "percent" || number.unit === "percent" ? 100 : 1)
  );
}
