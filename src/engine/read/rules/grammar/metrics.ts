import type { SpanOf } from "../../lexicon/spans.ts";
import type { ElementOf, Sense } from "../elements.ts";
import { list, span } from "../parser.ts";
import { type Production, phrase } from "../production.ts";

export const METRIC = span("metric");

export function metricSense({ name, form }: SpanOf<"metric">, role: ElementOf<"metric">["role"] = "asked"): Sense {
  return { kind: "metric", name, form, role };
}

const dropping = (metrics: SpanOf<"metric">[]): Sense[] => metrics.map((metric) => metricSense(metric, "drop"));

export const METRICS: Production[] = [
  phrase([METRIC, "?figure|figures|number|numbers|count|counts|volume|amount|stats|data"], ([metric]) =>
    metricSense(metric),
  ),
  phrase(["number of|count of|no of|#|# of"], { kind: "ask", how: "many" }),
  phrase(["amount of|volume of"], []),
  phrase(["any", METRIC], ([, metric]) => metricSense(metric), ["verb"]),
  phrase(
    ["by|on|for|in|in terms of|based on|according to|going by", "?the|their|its", "?total|number of", METRIC],
    ([, , , metric]) => metricSense(metric, "basis"),
  ),
  phrase([METRIC, "wise"], ([metric]) => metricSense(metric)),
  phrase(["with|including|include", "?the|their|its", METRIC], ([, , metric]) => metricSense(metric, "with")),

  // A ratio said in its parts: "paying per lead", "the cost of a lead", "what does a lead cost".
  phrase(["per|for each|for every|for a|for an|on each", METRIC], ([, metric]) =>
    metric.form === "verb" ? undefined : metricSense(metric, "per"),
  ),
  phrase(["cost of|price of", "?a|an|each|one", METRIC], ([, , metric]) => metricSense(metric, "costOf")),
  phrase(["?a|an|each|one", METRIC, "cost|costs|costing"], ([article, metric]) =>
    article || metric.form === "singular" ? metricSense(metric, "costOf") : undefined,
  ),

  phrase(["drop|remove|hide|forget|take out|lose", "?the", list(METRIC, "and|,|or")], ([, , metrics]) =>
    dropping(metrics),
  ),
  // After rows, "without leads" and "not spending" are limits.
  phrase(["without|not|instead of|rather than", "?the", list(METRIC, "and|or")], ([, , metrics]) => dropping(metrics), [
    "start",
    "metric",
    "period",
    "name",
    "ask",
    "pronoun",
  ]),
];
