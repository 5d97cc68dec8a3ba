import { type Range, sameRange } from "../calendar/days.ts";
import { type Period, resolvePeriod } from "../calendar/period.ts";
import { AskBack } from "../outcomes.ts";
import type { Filter, Plan } from "../plan/plan.ts";
import type { Setting } from "../plan/setting.ts";
import type { Sentence } from "../question/grammar/sentence.ts";
import { is, type SpanOf } from "../question/tagging/spans.ts";
import { isSymbol, isWord, tokeniseSql } from "../sql/tokens.ts";
import type { Finding } from "./checks.ts";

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
    // An exclusion needs some word that could have asked for it.
    const isKept = relevant.some(
      (filter) => holds(filter) && (!filter.exclude || sentence.has("unknown", "exclude", "excluded", "out", "none")),
    );
    return isKept
      ? []
      : [{ check: "dropped_name", text: `The question names "${span.text}". Filter on it, or ask back.` }];
  });
}

export function checkSqlKeepsNames(sql: string, sentence: Sentence, { contract }: Setting): Finding[] {
  const tokens = tokeniseSql(sql);
  const negates = tokens.some((token) => isWord(token, "NOT") || isSymbol(token, "!=") || isSymbol(token, "<>"));
  return seenNames(sentence).flatMap(({ span, values, excluded }): Finding[] => {
    const isFromDate = span.matches.every((match) => contract.dimensions.get(match.dimension)?.fromDate);
    const isUsed = tokens.some(
      (token) =>
        (token.kind === "string" && values.includes(token.value)) ||
        (isFromDate && isWord(token, "DAYOFWEEK", "FORMAT_DATE")),
    );
    if (isUsed && (negates || !excluded || isFromDate)) return [];
    const text = `The question ${excluded ? "leaves out" : "names"} "${span.text}". Test for its exact value in the SQL: ${values.slice(0, 5).join(", ")}.`;
    return [{ check: excluded ? "dropped_exclusion" : "dropped_name", text }];
  });
}

export function checkKeepsDates(
  period: Period | null,
  compares: boolean,
  sentence: Sentence,
  { calendar, contract }: Setting,
): Finding[] {
  const rangeOf = (one: Period): Range | undefined => {
    try {
      return one.kind === "all_time" ? { from: "", to: "" } : resolvePeriod(one, calendar);
    } catch (error) {
      // A date that does not exist can match nothing.
      if (error instanceof AskBack) return undefined;
      throw error;
    }
  };
  const chosen = rangeOf(period ?? contract.defaultPeriod);
  const seen = sentence.all("period");
  const isPartOfMore = seen.length > 1 || sentence.has("cutoff");
  const isHonoured = ({ period: said }: SpanOf<"period">): boolean => {
    const range = rangeOf(said);
    if (!range || !chosen) return false;
    return (
      sameRange(range, chosen) ||
      (isPartOfMore &&
        chosen.from <= range.from &&
        range.to <= chosen.to &&
        (chosen.from === range.from || chosen.to === range.to || seen.length > 2))
    );
  };
  const dropped = seen.filter((span) => !isHonoured(span));
  // One period may be what the other is compared with.
  const isBaseline = compares && dropped.length === 1 && (seen.length > 1 || sentence.has("versus", "compare"));
  const findings: Finding[] = isBaseline
    ? []
    : dropped.map((span) => ({
        check: "dropped_date",
        text: `The question says "${span.text}". Use those words as the period, or ask back.`,
      }));
  const [baseline] = sentence.all("over_time", "earlier");
  return baseline && !compares && sentence.has("versus", "over_time")
    ? [
        ...findings,
        { check: "dropped_date", text: `The question says "${baseline.text}". Compare the periods, or ask back.` },
      ]
    : findings;
}
