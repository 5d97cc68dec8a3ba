import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";

/** Where a part of a file starts, and the same for each key or item in it. */
export interface Lines {
  line: number;
  within?: Map<PropertyKey, Lines>;
}

/** Plain data, so that it can come from another thread. */
export interface ParsedYaml {
  data: unknown;
  lines: Lines;
  errors: { line: number; message: string; isDuplicate?: boolean }[];
}

export function parseYaml(text: string): ParsedYaml {
  const lineCounter = new LineCounter();
  // The library compares each key with every other, which takes seconds for ten thousand.
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, uniqueKeys: false });
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line || 1;
  const errors: ParsedYaml["errors"] = document.errors.map(({ pos, message }) => ({ line: lineAt(pos[0]), message }));

  const linesOf = (node: unknown, line: number): Lines => {
    if (!isMap(node) && !isSeq(node)) return { line };
    const within = new Map<PropertyKey, Lines>();
    if (isSeq(node)) {
      for (const [i, item] of node.items.entries())
        if (isNode(item)) within.set(i, linesOf(item, lineAt(item.range?.[0])));
      return { line, within };
    }
    const seen = new Set<unknown>();
    for (const { key, value } of node.items) {
      if (!isScalar(key)) continue;
      const keyLine = lineAt(key.range?.[0]);
      if (seen.has(key.value)) errors.push({ line: keyLine, message: "Map keys must be unique", isDuplicate: true });
      seen.add(key.value);
      within.set(String(key.value), linesOf(value, keyLine));
    }
    return { line, within };
  };
  const lines = linesOf(document.contents, 1);
  return { data: errors.length > 0 ? undefined : document.toJS(), lines, errors };
}
