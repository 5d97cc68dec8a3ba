import { isSymbol, SqlError, type SqlToken, splice, tokeniseSql } from "./tokens.ts";

/** What lies between a pair of brackets. */
export interface SqlGroup {
  kind: "group";
  bracket: "(" | "[";
  nodes: SqlNode[];
}

export type SqlNode = SqlToken | SqlGroup;

const MAX_DEPTH = 60;

/** Tokens nested by their brackets. */
export function treeOf(sql: string): SqlNode[] {
  const root: SqlGroup = { kind: "group", bracket: "(", nodes: [] };
  const open: SqlGroup[] = [];
  let current = root;
  for (const token of tokeniseSql(sql)) {
    if (isSymbol(token, ";")) throw new SqlError("Only one statement is allowed: remove the semicolon.");
    if (isSymbol(token, "(") || isSymbol(token, "[")) {
      const group: SqlGroup = { kind: "group", bracket: token.value === "(" ? "(" : "[", nodes: [] };
      current.nodes.push(group);
      if (open.push(current) > MAX_DEPTH) throw new SqlError("The brackets are nested too deeply.");
      current = group;
    } else if (isSymbol(token, ")") || isSymbol(token, "]")) {
      const parent = open.pop();
      if (!parent || (current.bracket === "(") !== (token.value === ")")) {
        throw new SqlError(`This ${token.value} closes nothing.`);
      }
      current = parent;
    } else current.nodes.push(token);
  }
  if (open.length > 0) throw new SqlError(`A ${current.bracket} is never closed.`);
  return root.nodes;
}

export function splitOn(nodes: SqlNode[], isSeparator: (node: SqlNode) => boolean): SqlNode[][] {
  const parts: SqlNode[][] = [[]];
  for (const node of nodes) {
    if (isSeparator(node)) parts.push([]);
    else parts.at(-1)?.push(node);
  }
  return nodes.length === 0 ? [] : parts;
}

/**
 * A piece of someone else's SQL, made safe to put in brackets inside a larger query:
 * balanced, with no parameter, and with no comment that could swallow what follows it.
 */
export function selfContained(sql: string): string {
  const last = tokeniseSql(sql).at(-1);
  const text = last && isSymbol(last, ";") ? sql.slice(0, last.start) : sql;
  if (treeOf(text).length === 0) throw new SqlError("The SQL is empty.");
  const tokens = tokeniseSql(text);
  const parameter = tokens.find((token) => token.kind === "parameter");
  if (parameter) throw new SqlError(`Write the value in place of the parameter @${parameter.value}.`);
  const gaps = [...tokens, { start: text.length }].map(({ start }, i) => {
    const from = tokens[i - 1]?.end ?? 0;
    return { start: from, end: start, text: text.slice(from, start).replace(/(--|#)[^\r\n]*|\/\*[\s\S]*?\*\//g, " ") };
  });
  return splice(text, gaps).trim();
}
