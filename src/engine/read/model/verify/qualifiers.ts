import { AskBack } from "../../../../lib/outcomes.ts";
import { isSymbol, isWord, tokeniseSql } from "../../../../lib/sql/tokens.ts";
import { resolveBaseline } from "../../../calendar/comparison.ts";
import { sameRange } from "../../../calendar/days.ts";
import { type Dates, type Period, resolvePeriod } from "../../../calendar/period.ts";
import type { Source } from "../../../contract/contract.ts";
import type { ClientContext } from "../../../plan/client-context.ts";
import type { Filter, Plan } from "../../../plan/plan.ts";
import type { Finding } from "../../../plan/verify/checks.ts";
import { is, type SpanOf } from "../../lexicon/spans.ts";
import type { Sentence } from "../../rules/grammar/sentence.ts";

/** The rules could not read the whole message, but a model must not lose the names, dates and exclusions that they did see. */

function seenNames(sentence: Sentence): { span: SpanOf<"name">; values: string[]; excluded: boolean }[] {
  return sentence
    .all("name")
    .filter((span) => !span.doubtful && !is(sentence.before(span), "include", "forget", "swap"))
    .map((span) => ({
      span,
      values: span.matches.flatMap((match) => match.values),
      excluded: is(sentence.before(span, "dimension", "name", "and", "or"), "exclude"),
    }));
}

export function checkPlanKeepsNames(plan: Plan, sentence: Sentence): Finding[] {
  const filters = [...plan.filters, ...(plan.share?.part ?? [])];
  return seenNames(sentence).flatMap(({ span, values, excluded }): Finding[] => {
    const holds = (filter: Filter): boolean => filter.values.some((value) => values.includes(value));
    const relevant = filters.filter((filter) => span.matches.some((match) => match.dimension === filter.dimension));
    if (excluded) {
      const isOut = relevant.some((filter) => holds(filter) === filter.exclude);
      return isOut
        ? []
        : [
            {
              check: "dropped_exclusion",
              text: `The question leaves out "${span.text}". Add a filter that excludes it.`,
            },
          ];
    }
    // An exclusion needs a word beside the name that could have asked for it, and a plural needs every match.
    const mayExclude = [sentence.before(span), sentence.after(span, "dimension")].some((word) =>
      is(word, "unknown", "excluded", "out", "none"),
    );
    const label = sentence.after(span);
    const members =
      is(label, "dimension") && label.plural ? span.matches.filter((match) => match.dimension === label.name) : [];
    const isWhole = (filter: Filter): boolean =>
      members.every(
        (match) => match.dimension !== filter.dimension || match.values.some((value) => filter.values.includes(value)),
      );
    const isKept = relevant.some((filter) => holds(filter) && isWhole(filter) && (!filter.exclude || mayExclude));
    return isKept
      ? []
      : [
          {
            check: "dropped_name",
            text: `The question names "${span.text}". Filter on all that it means, or ask back.`,
          },
        ];
  });
}

export function checkSqlKeepsNames(
  sql: string,
  sources: Source[],
  sentence: Sentence,
  { contract }: ClientContext,
): Finding[] {
  const tokens = tokeniseSql(sql);
  const negates = tokens.some((token) => isWord(token, "NOT") || isSymbol(token, "!=") || isSymbol(token, "<>"));
  return seenNames(sentence).flatMap(({ span, values, excluded }): Finding[] => {
    const isFromDate = span.matches.every((match) => contract.dimensions.get(match.dimension)?.fromDate);
    const isUsed = tokens.some(
      (token) =>
        (token.kind === "string" && values.includes(token.value)) ||
        (isFromDate && isWord(token, "DAYOFWEEK", "FORMAT_DATE")),
    );
    const isImplied = span.matches.some(({ dimension }) =>
      sources.every(
        ({ constants }) => constants.has(dimension) && values.includes(constants.get(dimension) ?? "") !== excluded,
      ),
    );
    if (isImplied) return [];
    if (isUsed && (negates || !excluded || isFromDate)) return [];
    const text = `The question ${excluded ? "leaves out" : "names"} "${span.text}". Test for its exact value in the SQL: ${values.slice(0, 5).join(", ")}.`;
    return [{ check: excluded ? "dropped_exclusion" : "dropped_name", text }];
  });
}

export function checkKeepsDates(
  { period, comparison, grain }: Pick<Plan, "period" | "comparison" | "grain">,
  sentence: Sentence,
  { calendar, contract }: ClientContext,
): Finding[] {
  const resolved = <T>(resolve: () => T): T | undefined => {
    try {
      return resolve();
    } catch (error) {
      // A date that does not exist can match nothing.
      if (error instanceof AskBack) return undefined;
      throw error;
    }
  };
  const datesOf = (one: Period): Dates | undefined =>
    one.kind === "all_time"
      ? { from: "", to: "", naturalEnd: "", unit: "day" }
      : resolved(() => resolvePeriod(one, calendar));
  const chosen = datesOf(period ?? contract.defaultPeriod);
  const baseline =
    chosen?.from && comparison ? resolved(() => resolveBaseline(chosen, comparison, calendar)) : undefined;
  const seen = sentence.all("period");
  const isPartOfRange =
    sentence.has("cutoff") || (seen.length > 1 && sentence.says(/\b(from|between|since|through)\b/));
  const isHonoured = (span: SpanOf<"period">): boolean => {
    const said = datesOf(span.period);
    if (!said || !chosen) return false;
    // "October vs last year" names the year that holds the baseline.
    const isBaseline =
      baseline &&
      (baseline.from === said.from ||
        (span.period.kind === "ago" && comparison?.kind === "earlier" && comparison.unit === said.unit));
    return (
      Boolean(isBaseline) ||
      sameRange(said, chosen) ||
      (isPartOfRange && (chosen.from === said.from || chosen.to === said.to))
    );
  };
  const findings = seen
    .filter((span) => !isHonoured(span))
    .map(
      (span): Finding => ({
        check: "dropped_date",
        text: `The question says "${span.text}". Use those words as the period or comparison, or ask back.`,
      }),
    );
  const [relative] = sentence.all("over_time", "earlier");
  const isDropped =
    relative &&
    !comparison &&
    sentence.has("versus", "over_time") &&
    !(is(relative, "over_time") && relative.unit === grain);
  return isDropped
    ? [
        ...findings,
        {
          check: "dropped_date",
          text: `The question says "${relative.text}". Compare the periods in a Plan, or ask back.`,
        },
      ]
    : findings;
}
