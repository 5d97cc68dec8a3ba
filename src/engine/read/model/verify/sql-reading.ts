import { unique } from "../../../../lib/collections.ts";
import { isSymbol, isWord, tokeniseSql } from "../../../../lib/sql/tokens.ts";
import { sameRange } from "../../../calendar/days.ts";
import type { Period } from "../../../calendar/period.ts";
import type { Source } from "../../../contract/contract.ts";
import type { ClientContext } from "../../../plan/client-context.ts";
import type { Check } from "../../../plan/verify/checks.ts";
import { checkFor } from "../../check/audit.ts";
import { daysOf } from "../../check/claims.ts";
import type { Wording } from "../../check/wording.ts";
import { type Element, type ElementOf, is } from "../../rules/elements.ts";

interface AdHocQuery {
  sql: string;
  period: Period | null;
  sources: Source[];
}

/** SQL cites no words, so only this much can be checked: it has the question's names and dates, and no remark's. */
export function doubtsAboutSql(
  { sql, period, sources }: AdHocQuery,
  wording: Wording,
  context: ClientContext,
): Check[] {
  const tokens = tokeniseSql(sql);
  const negates = tokens.some((token) => isWord(token, "NOT") || isSymbol(token, "!=") || isSymbol(token, "<>"));
  const valuesOf = ({ mention }: ElementOf<"name">): string[] => mention.matches.flatMap(({ values }) => values);
  const isTested = (name: ElementOf<"name">): boolean =>
    tokens.some(({ kind, value }) => kind === "string" && valuesOf(name).includes(value));

  const keepsName = (name: ElementOf<"name">): boolean => {
    const { matches, pattern } = name.mention;
    const isExcluded = name.role === "drop" || wording.isNegated(name.mention);
    if (pattern) return sql.toLowerCase().includes(pattern.text.toLowerCase());
    const isFromDate = matches.every(({ dimension }) => context.contract.dimensions.get(dimension)?.fromDate);
    if (isFromDate) return isTested(name) || tokens.some((token) => isWord(token, "DAYOFWEEK", "FORMAT_DATE"));
    const isImplied = matches.some(({ dimension }) =>
      sources.every(
        ({ constants }) =>
          constants.has(dimension) && valuesOf(name).includes(constants.get(dimension) ?? "") !== isExcluded,
      ),
    );
    return isImplied || (isTested(name) && (negates || !isExcluded));
  };
  const isKept = (element: Element): boolean => {
    if (is(element, "name")) return keepsName(element);
    if (!is(element, "period")) return !is(element, "earlier", "withoutDates");
    const [said, read] = [daysOf(element.period, context), daysOf(period, context)];
    return Boolean(said && read && sameRange(said, read));
  };

  const asked = wording.asked();
  const dropped = asked.filter(
    (one) => !isKept(one) && !asked.some((later) => wording.isTakenBack(one, later) && isKept(later)),
  );
  const isAsked = (name: ElementOf<"name">): boolean =>
    asked.some((one) => is(one, "name") && valuesOf(one).some((value) => valuesOf(name).includes(value)));
  const usesRemark = wording.elements.some(
    (one) => is(one, "name") && wording.isRemark(one) && isTested(one) && !isAsked(one),
  );
  return unique([...dropped.map(checkFor), ...(usesRemark ? ["from_remark" as const] : [])]);
}
