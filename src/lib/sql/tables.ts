import { isReserved, isSymbol, isWord, type SqlToken, splice } from "./tokens.ts";
import { type SqlNode, treeOf } from "./tree.ts";

export interface TableReference {
  /** The name's parts, joined by dots. */
  path: string;
  start: number;
  end: number;
}

const ENDS_FROM = ["WHERE", "GROUP", "HAVING", "QUALIFY", "WINDOW", "ORDER", "LIMIT", "UNION", "INTERSECT", "EXCEPT"];

const isName = (node: SqlNode | undefined): node is SqlToken =>
  node?.kind === "quoted" || (node?.kind === "word" && !isReserved(node.value));

/** The tables that some SQL reads, in order. Names that a WITH clause has defined by then are not tables. */
export function tablesIn(sql: string): TableReference[] {
  return collect(treeOf(sql), [], false);
}

function collect(nodes: SqlNode[], outerNames: string[], startsInFrom: boolean, inExtract = false): TableReference[] {
  const found: TableReference[] = [];
  const defined = [...outerNames];
  let clause: "with" | "from" | "other" = startsInFrom ? "from" : "other";
  let expectsTable = startsInFrom;
  for (const [i, node] of nodes.entries()) {
    if (node.kind === "group") {
      found.push(...collect(node.nodes, defined, expectsTable, isWord(nodes[i - 1], "EXTRACT")));
      const name = nodes[i - 2];
      // A name is visible only after its own body.
      if (clause === "with" && isName(name)) defined.push(name.value.toLowerCase());
    } else if (expectsTable && !isWord(node, "UNNEST", "SELECT", "WITH")) {
      const table = pathAt(nodes, i, node);
      if (!isName(node) || table.path.includes(".") || !defined.includes(table.path.toLowerCase())) found.push(table);
    }
    // Every FROM reads tables, except in EXTRACT(… FROM …) and IS DISTINCT FROM.
    const compares = isWord(nodes[i - 1], "DISTINCT") && isWord(nodes[i - 2], "IS", "NOT");
    const opensFrom = isWord(node, "FROM") && !inExtract && !compares;
    if (isWord(node, "WITH") && i === 0) clause = "with";
    else if (isWord(node, "SELECT")) clause = "other";
    else if (opensFrom) clause = "from";
    else if (clause === "from" && isWord(node, ...ENDS_FROM)) clause = "other";
    expectsTable = clause === "from" && (opensFrom || isWord(node, "JOIN") || isSymbol(node, ","));
  }
  return found;
}

function pathAt(nodes: SqlNode[], at: number, first: SqlToken): TableReference {
  const table = { path: first.value, start: first.start, end: first.end };
  for (let i = at + 1; isSymbol(nodes[i], ".") || isSymbol(nodes[i], "-"); i += 2) {
    const [separator, part] = [nodes[i], nodes[i + 1]];
    if (!part || part.kind === "group" || separator?.kind !== "symbol") break;
    table.path += separator.value + part.value;
    table.end = part.end;
  }
  return table;
}

/** Writes each undotted table name out in full. No default dataset is ever set. */
export function qualifyTables(sql: string, qualify: (table: string) => string): string {
  const bare = tablesIn(sql).filter((table) => !table.path.includes("."));
  return splice(
    sql,
    bare.map((table) => ({ ...table, text: qualify(table.path) })),
  );
}
