import { spanOf } from "../../engine/calendar/days.ts";
import { unique } from "../../lib/collections.ts";
import { tablesIn } from "../../lib/sql/tables.ts";
import { isSymbol, isWord } from "../../lib/sql/tokens.ts";
import { type SqlNode, splitOn, treeOf } from "../../lib/sql/tree.ts";
import type { Structure } from "./golden.ts";

/** What an answer's SQL does, read from its tree, so that a string or a comment cannot satisfy a check. */

type Select = Partial<Record<string, SqlNode[]>>;

const CLAUSES = ["SELECT", "FROM", "WHERE", "GROUP", "HAVING", "QUALIFY", "WINDOW", "ORDER", "LIMIT", "UNION"];

/** Every SELECT, by its clauses, in the order in which they end. */
function selectsIn(nodes: SqlNode[]): Select[] {
  const own: Select[] = [];
  let clause: SqlNode[] = [];
  for (const node of nodes) {
    if (isWord(node, "SELECT")) own.push({});
    const select = own.at(-1);
    if (select && node.kind === "word" && isWord(node, ...CLAUSES)) {
      clause = [];
      select[node.value.toUpperCase()] = clause;
    } else clause.push(node);
  }
  return [...nodes.flatMap((node) => (node.kind === "group" ? selectsIn(node.nodes) : [])), ...own];
}

/** One spelling for an expression, without the wrapper that turns a blank dimension into "(not set)". */
function spelling(nodes: SqlNode[]): string {
  const parts = nodes.map((node) => {
    if (node.kind === "group") return `(${spelling(node.nodes)})`;
    return node.kind === "string" ? JSON.stringify(node.value) : node.value.toLowerCase().replace("<>", "!=");
  });
  return parts.join(" ").replace(/coalesce \(nullif \(cast \((.*?) as string\) , ""\) , "\(not set\)"\)/g, "$1");
}

/** The conditions that must all hold. One side of an OR need not, so it is not among them. */
function conjunctsOf(nodes: SqlNode[]): SqlNode[][] {
  const [only] = nodes;
  if (nodes.length === 1 && only?.kind === "group") return conjunctsOf(only.nodes);
  if (nodes.some((node) => isWord(node, "OR", "CASE"))) return [nodes];
  let inBetween = false;
  const parts = splitOn(nodes, (node) => {
    const splits = isWord(node, "AND") && !inBetween;
    if (isWord(node, "AND", "BETWEEN")) inBetween = isWord(node, "BETWEEN");
    return splits;
  });
  return parts.length > 1 ? parts.flatMap(conjunctsOf) : parts;
}

function dateRangesIn(nodes: SqlNode[]): { from: string; to: string }[] {
  return nodes.flatMap((node, i) => {
    if (node.kind === "group") return dateRangesIn(node.nodes);
    const [from, to] = [nodes[i + 2], nodes[i + 5]];
    return isWord(node, "BETWEEN") && from?.kind === "string" && to?.kind === "string"
      ? [{ from: from.value, to: to.value }]
      : [];
  });
}

/** The names that the last grouping leaves a row for each of. */
function groupingOf(selects: Select[]): string[] {
  const last = selects.findLast((select) => select.GROUP);
  const items = (nodes: SqlNode[] = []): SqlNode[][] => splitOn(nodes, (node) => isSymbol(node, ","));
  return items(last?.GROUP?.slice(1)).map((key) => {
    const item = key[0]?.kind === "number" ? items(last?.SELECT)[Number(key[0].value) - 1] : key;
    return spelling(item?.slice(-1) ?? []);
  });
}

/** How the SQL departs from what a case requires of it. */
export function structureFaults(sql: string | undefined, wanted: Structure): string[] {
  if (!sql) return ["there is no SQL"];
  const selects = selectsIn(treeOf(sql));
  const conditions = selects.flatMap((select) => conjunctsOf(select.WHERE ?? []));
  const differs = (what: string, want: string[] | undefined, got: string[]): string[] =>
    want && want.toSorted().join() !== got.toSorted().join()
      ? [`${what} [${got.join(", ")}], not [${want.join(", ")}]`]
      : [];
  const tables = unique(
    tablesIn(sql).map(({ path }) => (wanted.tables?.includes(path) ? path : (path.split(".").at(-1) ?? ""))),
  );
  const dates = spanOf(conditions.flatMap(dateRangesIn));
  const held = conditions.map(spelling);
  return [
    ...differs("it reads", wanted.tables, tables),
    ...differs("it groups by", wanted.group_by, groupingOf(selects)),
    ...differs(
      "its dates are",
      wanted.dates && [wanted.dates.from, wanted.dates.to],
      dates ? [dates.from, dates.to] : [],
    ),
    ...(wanted.filters ?? [])
      .filter((filter) => !conjunctsOf(treeOf(filter)).every((part) => held.includes(spelling(part))))
      .map((filter) => `it does not require ${filter}`),
  ];
}
