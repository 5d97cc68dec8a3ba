import { isSymbol, isWord } from "../../../../lib/sql/tokens.ts";
import { type SqlNode, treeOf } from "../../../../lib/sql/tree.ts";
import { counted } from "../../../../lib/text/english.ts";
import type { Contract } from "../../../contract/contract.ts";
import type { Column } from "../../../plan/compile/columns.ts";
import { addsUpToOne, type Finding } from "../../../plan/verify/checks.ts";
import type { QueryResult, Row } from "../../../warehouse/warehouse.ts";
import type { Wording } from "../../check/wording.ts";
import { is } from "../../rules/elements.ts";

/** Checks on a model's SQL and its rows. Unlike compiled SQL it may simply be wrong, so a finding sends it back. */

function takesMedian(nodes: SqlNode[]): boolean {
  return nodes.some((node, i) => {
    if (node.kind !== "group") return false;
    const [comma, fraction] = node.nodes.slice(-2);
    return (
      (isWord(nodes[i - 1], "PERCENTILE_CONT") &&
        isSymbol(comma, ",") &&
        fraction?.kind === "number" &&
        Number(fraction.value) === 0.5) ||
      takesMedian(node.nodes)
    );
  });
}

export function checkMedian(sql: string, words: string): Finding[] {
  if (!/median/i.test(words) || takesMedian(treeOf(sql))) return [];
  return [{ check: "not_a_median", text: "A median must be exact: use PERCENTILE_CONT(x, 0.5) OVER ()." }];
}

export function checkWeeks(sql: string, { week_starts }: Contract): Finding[] {
  const starts = [...sql.matchAll(/,\s*(ISO)?WEEK\b(?:\s*\(\s*(\w+))?/gi)].map(([, iso, day]) =>
    iso ? "monday" : (day ?? "sunday").toLowerCase(),
  );
  return starts.every((day) => day === week_starts)
    ? []
    : [{ text: `This client's weeks start on ${week_starts}. Write WEEK(${week_starts.toUpperCase()}).` }];
}

const asksForRanking = ({ elements, text }: Wording): boolean =>
  elements.some((one) => is(one, "rank")) || /\b(?:\w{3,30}est|first|last time|most)\b/i.test(text);

export function checkRows(
  { rows, columns, truncated }: QueryResult,
  sql: string,
  wording: Wording,
  contract: Contract,
): Finding[] {
  if (rows.length === 0)
    return [
      {
        check: "empty",
        text: "The query returned no rows. Check its names and limits. If the answer is none, return a count.",
      },
    ];
  const findings: Finding[] = [];
  const figures = columns.filter((column) => column.type === "number");
  if (rows.every((row) => (figures.length > 0 ? figures : columns).every(({ name }) => row[name] === null))) {
    findings.push({ check: "all_null", text: "Every value is NULL. Check its names and limits, or ask back." });
  }
  const [keyword, limit] = treeOf(sql).slice(-2);
  const isCut =
    isWord(keyword, "LIMIT") &&
    limit?.kind === "number" &&
    Number(limit.value) === rows.length &&
    !asksForRanking(wording);
  // LIMIT 1 is the usual way to take a window's one value.
  if (truncated || (isCut && !(rows.length === 1 && figures.length === columns.length && /\bOVER\b/i.test(sql)))) {
    findings.push({
      check: "truncated",
      text: "The rows were cut short and would read as complete. Remove the LIMIT, or aggregate further.",
    });
  }
  const residual = [...contract.dimensions.values()].flatMap((dimension) => dimension.residual);
  const crowned = asksForRanking(wording)
    ? rows.flatMap(Object.values).find((cell) => residual.includes(cell))
    : undefined;
  if (crowned)
    findings.push({
      check: "residual_in_ranking",
      text: `${crowned} is no real category. Leave it out of the ranking.`,
    });
  return findings;
}

export function checkPercentages(rows: Row[], columns: Column[]): Finding[] {
  return columns.flatMap(({ name, format }): Finding[] => {
    const values = rows.map((row) => Number(row[name]));
    if (format === "percent" && values.some((value) => value < 0 || value > 1 + 1e-9)) {
      return [
        {
          check: "impossible_percentage",
          text: `${name} is outside 0 to 1. Return a fraction, or use the format change or multiple.`,
        },
      ];
    }
    const isShare =
      format === "percent" &&
      /share/i.test(name) &&
      rows.length > 1 &&
      !columns.some((column) => column.format === "date");
    return isShare && !addsUpToOne(values)
      ? [
          {
            check: "shares_do_not_add_up",
            text: `${name} does not add up to 1. Divide by the whole, and keep every part.`,
          },
        ]
      : [];
  });
}

/** This one may be the truth, so it becomes a note. */
export function checkRankingLength(rows: Row[], wording: Wording): Finding[] {
  const wanted = wording.elements.flatMap((one) => (is(one, "rank", "rows") && one.limit) || [])[0] ?? 0;
  return rows.length < wanted
    ? [{ check: "short_ranking", text: `Only ${counted(rows.length, "row")} came back.` }]
    : [];
}
