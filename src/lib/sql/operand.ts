import { isWord } from "./tokens.ts";
import { treeOf } from "./tree.ts";

/** An expression that is safe beside an operator. */
export function operand(sql: string): string {
  const [first, second, ...rest] = treeOf(sql);
  const isAtom =
    rest.length === 0 &&
    (second === undefined || (first?.kind === "word" && !isWord(first, "NOT") && second.kind === "group"));
  return isAtom ? sql : `(${sql})`;
}
