import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { messageOf } from "../outcomes.ts";
import { decodeText } from "../text/decode.ts";
import { startThread } from "../worker-thread.ts";
import { type Lines, type ParsedYaml, parseYaml } from "./parse.ts";
import type { Path, Problem } from "./problem.ts";

const MAX_BYTES = 2_000_000;
/** A smaller file is parsed sooner than a thread starts. */
const THREAD_FROM_BYTES = 50_000;

/** By file: the last text that was parsed in a thread. */
const parsedAhead = new Map<string, { text: string; parsed: ParsedYaml }>();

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
  try {
    if (statSync(file).size > MAX_BYTES)
      return fail(1, "The file is over 2 MB.", "Split it, or remove what is unused.");
    const [text, ahead] = [textOf(file), parsedAhead.get(file)];
    const { data, lines, errors } = ahead?.text === text ? ahead.parsed : parseYaml(text);
    for (const { line, message, isDuplicate } of errors) {
      const fix = isDuplicate
        ? "Remove or rename one of the two."
        : "Check the indentation (spaces, not tabs), and put quotes round text that holds a colon or starts with a symbol.";
      fail(line, `Not valid YAML: ${message}.`, fix);
    }
    if (errors.length > 0) return undefined;
    if (!isMapping(data)) return fail(1, "The file holds no keys.", "Write it as `key: value` lines.");
    return { file, data, find: (path) => find(lines, path) };
  } catch (error) {
    return fail(1, `Cannot read the file: ${messageOf(error)}`, "Check its path, permissions and YAML anchors.");
  }
}

/** Parses a large file in a thread, so that `readYamlFile` need not hold up the event loop. */
export async function parseAhead(file: string): Promise<void> {
  try {
    const { size } = statSync(file);
    if (size < THREAD_FROM_BYTES || size > MAX_BYTES) return;
    const text = textOf(file);
    if (parsedAhead.get(file)?.text === text) return;
    const [parsed] = (await once(startThread("thread", import.meta.url, text), "message")) as [ParsedYaml];
    parsedAhead.set(file, { text, parsed });
  } catch {
    // `readYamlFile` meets the same fault, and reports it as a problem with that file alone.
    parsedAhead.delete(file);
  }
}

const textOf = (file: string): string => decodeText(readFileSync(file)).replace(/\r\n?/g, "\n");

function find(lines: Lines, path: Path): { line: number; depth: number } {
  let [found, depth] = [lines, 0];
  for (const step of path) {
    const next = found.within?.get(step);
    if (!next) break;
    [found, depth] = [next, depth + 1];
  }
  return { line: found.line, depth };
}
