import { unique } from "../../../lib/collections.ts";
import { listOf } from "../../../lib/text/english.ts";
import { keyOf, wordsOf } from "../../../lib/text/spelling.ts";
import { Cursor, tokenise } from "../../../lib/text/tokens.ts";
import { didYouMean } from "../../../lib/yaml/validate.ts";
import type { Comparison } from "../../calendar/comparison.ts";
import type { Period } from "../../calendar/period.ts";
import { readEarlier, readPeriodPhrase } from "../../calendar/phrases.ts";
import type { ClientContext } from "../../plan/client-context.ts";
import { DATE, type Filter, keysOf, type Plan } from "../../plan/plan.ts";
import type { Finding } from "../../plan/verify/checks.ts";
import { Vocabulary } from "../lexicon/vocabulary.ts";
import type { ArgumentsOf } from "./tools.ts";

/** The model chooses among the contract's names and quotes date words. Code turns those into values and dates. */

export type Submitted = ArgumentsOf<"submit_plan">;

export function periodFrom(
  phrase: string | null,
  previous: Plan | null,
  { calendar }: ClientContext,
  findings: Finding[],
): Period | null {
  if (phrase === null || phrase === "same") return phrase && previous ? previous.period : null;
  const period = readPeriodPhrase(phrase.replace(/^(in|for|from|on|during) +(the +)?/i, ""), calendar);
  if (!period)
    findings.push({
      text: `I cannot read the period "${phrase}". Try "last 14 days", "October 2025" or "2026-10-01 to 2026-10-15".`,
    });
  return period ?? null;
}

function comparisonFrom(
  phrase: string | null,
  previous: Plan | null,
  context: ClientContext,
  findings: Finding[],
): Comparison | null {
  if (phrase === null || phrase === "same") return phrase && previous ? previous.comparison : null;
  const cursor = new Cursor(tokenise(phrase), 0);
  const earlier = readEarlier(cursor);
  if (earlier && !cursor.token && earlier.count === 1 && earlier.unit !== "half") {
    return earlier.unit && earlier.unit !== "day" ? { kind: "earlier", unit: earlier.unit } : { kind: "previous" };
  }
  const period = periodFrom(phrase, previous, context, findings);
  if (period?.kind === "ago" && period.count === 1 && period.unit === "year") return { kind: "earlier", unit: "year" };
  return period && { kind: "period", period };
}

/** The Plan that the arguments mean. Everything wrong with them is added to `findings`. */
export function planFrom(
  submitted: Submitted,
  previous: Plan | null,
  context: ClientContext,
  findings: Finding[],
): Plan {
  const { contract, catalogue } = context;
  const known = (kind: string, names: (string | null)[], options: string[]): void => {
    for (const name of names) {
      if (name !== null && !options.includes(name))
        findings.push({
          text: `There is no ${kind} "${name}". ${didYouMean(name, options, "Use look_up, or ask back.")}`,
        });
    }
  };
  const filters = [...submitted.filters, ...(submitted.share?.part ?? [])];
  known(
    "metric",
    [...submitted.metrics, ...submitted.thresholds.map(({ metric }) => metric), submitted.order?.metric ?? null],
    [...contract.metrics.keys()],
  );
  known(
    "dimension",
    [...submitted.dimensions, ...filters.map(({ dimension }) => dimension)],
    [...contract.dimensions.keys()],
  );
  known("key to rank within", submitted.order?.within ?? [], keysOf(submitted));
  if (
    submitted.job &&
    (submitted.grain ||
      submitted.order ||
      submitted.share ||
      submitted.averagePer ||
      submitted.thresholds.length > 0 ||
      submitted.dimensions.length > Number(!/summary|unusual/.test(submitted.job)))
  )
    findings.push({ text: "A job takes only metrics, filters and dates, and for why or pacing one dimension." });
  if ((submitted.metrics.length === 0 && !submitted.job) || submitted.metrics.length > 20)
    findings.push({ text: "Give from one to twenty metrics." });
  if (keysOf(submitted).length === 0 && (submitted.order || submitted.thresholds.length > 0)) {
    findings.push({ text: `An order or threshold picks among rows. Add a dimension, or a grain for ${DATE}.` });
  }

  const included = submitted.filters.filter((filter) => !filter.exclude).map((filter) => filter.dimension);
  if (unique(included).length < included.length)
    findings.push({ text: "Filters must all hold. List one dimension's values in one filter." });

  const { names } = Vocabulary.of(contract, catalogue);
  const withRealValues = (filter: Filter): Filter => {
    const values = filter.values.flatMap((typed) => {
      const exact = names.exact(keyOf(typed)).filter((match) => match.dimension === filter.dimension);
      const matches =
        exact.length > 0
          ? exact
          : names.containing(wordsOf(typed)).filter((match) => match.dimension === filter.dimension);
      if (matches.length !== 1 && contract.dimensions.has(filter.dimension)) {
        const options = listOf(
          matches.map(({ values: [value] }) => JSON.stringify(value)),
          "or",
        );
        findings.push({
          text:
            matches.length > 1
              ? `"${typed}" could be ${options}. List each one that is meant, or ask back.`
              : `No ${filter.dimension} is called "${typed}". Use look_up, or ask back.`,
        });
      }
      return matches.flatMap((match) => match.values);
    });
    return { ...filter, values: unique(values) };
  };
  return {
    ...submitted,
    metrics: unique(submitted.metrics),
    dimensions: unique(submitted.dimensions),
    filters: submitted.filters.map(withRealValues),
    share: submitted.share && { part: submitted.share.part.map(withRealValues) },
    period: periodFrom(submitted.period, previous, context, findings),
    comparison: comparisonFrom(submitted.comparison, previous, context, findings),
    // A limit on a plain sort would cut rows without saying so.
    order: submitted.order && { ...submitted.order, ranked: submitted.order.ranked || submitted.order.limit !== null },
  };
}
