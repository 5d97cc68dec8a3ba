import { readFileSync, statSync } from "node:fs";
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { messageOf } from "../outcomes.ts";
import { decodeText } from "../text/decode.ts";
import type { Path, Problem } from "./problem.ts";

const MAX_BYTES = 2_000_000;

export type Mapping = Record<string, unknown>;

export function isMapping(value: unknown): value is Mapping {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A YAML file's data, which remembers the line that each part came from. */
export interface YamlFile {
  file: string;
  data: Mapping;
  /** The line of the deepest part of `path` that is in the file, and how many steps that was. */
  find(path: Path): { line: number; depth: number };
}

/** Undefined, with the reasons added to `problems`, when the file cannot be used. */
export function readYamlFile(file: string, problems: Problem[]): YamlFile | undefined {
  const fail = (line: number, message: string, fix: string): undefined =>
    void problems.push({ file, line, message, fix });
  const lineCounter = new LineCounter();
  try {
    if (statSync(file).size > MAX_BYTES)
      return fail(1, "The file is over 2 MB.", "Split it, or remove what is unused.");
    const text = decodeText(readFileSync(file)).replace(/\r\n?/g, "\n");
    const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
    for (const error of document.errors) {
      const fix =
        error.code === "DUPLICATE_KEY"
          ? "Remove or rename one of the two."
          : "Check the indentation (spaces, not tabs), and put quotes round text that holds a colon or starts with a symbol.";
      fail(lineCounter.linePos(error.pos[0]).line, `Not valid YAML: ${error.message}.`, fix);
    }
    if (document.errors.length > 0) return undefined;
    const data: unknown = document.toJS();
    if (!isMapping(data)) return fail(1, "The file holds no keys.", "Write it as `key: value` lines.");
    return { file, data, find: (path) => find(document, lineCounter, path) };
  } catch (error) {
    return fail(1, `Cannot read the file: ${messageOf(error)}`, "Check its path, permissions and YAML anchors.");
  }
}

function find(document: Document, lineCounter: LineCounter, path: Path): { line: number; depth: number } {
  let node: unknown = document.contents;
  let offset = 0;
  let depth = 0;
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
    const marker: unknown = isSeq(node) && typeof step === "number" ? node.items[step] : pair?.key;
    if (!isNode(marker)) break;
    node = pair ? pair.value : marker;
    offset = marker.range?.[0] ?? offset;
    depth += 1;
  }
  return { line: lineCounter.linePos(offset).line || 1, depth };
}
