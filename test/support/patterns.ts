import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseRegExpLiteral, visitRegExpAST } from "@eslint-community/regexpp";
import { check } from "recheck";
import { analyse } from "scslre";
import { parseAst } from "vitest/node";

export interface Pattern {
  /** Its file and line. */
  at: string;
  source: string;
  flags: string;
}

/** The regex literals in a file, and the places that call `RegExp`. */
function parse(file: string, text: string) {
  const [literals, calls]: [Pattern[], string[]] = [[], []];
  const placeOf = (start: number) => `${file}:${text.slice(0, start).split("\n").length}`;
  // biome-ignore lint/suspicious/noExplicitAny: any node of the tree
  const visit = (node: any) => {
    if (node.regex) literals.push({ at: placeOf(node.start), source: node.regex.pattern, flags: node.regex.flags });
    if (node.callee?.name === "RegExp") calls.push(placeOf(node.start));
    for (const child of Object.values(node)) if (child && typeof child === "object") visit(child);
  };
  visit(parseAst(text, { lang: file.endsWith(".tsx") ? "tsx" : "ts" }));
  return { file, text, literals, calls };
}

/** Every pattern in these files. `unseen` are the calls of `RegExp` that do not run when their file is imported. */
export function patternsIn(root: string, files: string[]) {
  if (files.length === 0) throw new Error("There are no files to check");
  const parsed = files.map((file) => parse(file, readFileSync(join(root, file), "utf8")));
  const calls = parsed.flatMap((one) => one.calls);
  const builders = parsed.filter((one) => one.calls.length > 0);
  // A file that exports a maker of patterns builds none until its users are loaded.
  const makers = builders.filter(({ text }) => /^export .*\): RegExp\b/m.test(text));
  const users = parsed.filter(({ text }) => makers.some(({ file }) => text.includes(`/${basename(file)}"`)));
  const program = fileURLToPath(new URL("built-patterns.ts", import.meta.url));
  const output = execFileSync(
    process.execPath,
    ["--import", import.meta.resolve("tsx"), program, ...[...builders, ...users].map(({ file }) => file)],
    { cwd: root, encoding: "utf8", maxBuffer: 1e8 },
  );
  const built = (JSON.parse(output) as Pattern[]).filter(({ at }) => calls.includes(at));
  return {
    patterns: [...parsed.flatMap(({ literals }) => literals), ...built],
    unseen: calls.filter((call) => !built.some(({ at }) => at === call)),
  };
}

/** What is wrong with each pattern that takes more than linear time. */
export async function slowAmong(patterns: Pattern[]) {
  return [...slowOnOneCharacter(patterns), ...(await ambiguousLoops(patterns))];
}

/** The groups that can repeat many times, without their assertions, which recheck's exact method cannot read. */
function loopsIn({ source, flags }: Pattern) {
  const loops: string[] = [];
  visitRegExpAST(parseRegExpLiteral(new RegExp(source, flags)), {
    onQuantifierEnter: ({ element, max }) => {
      if (max <= 10 || !element.type.endsWith("Group")) return;
      const characters = element.raw.split("");
      visitRegExpAST(element, {
        onAssertionEnter: ({ start, end }) => characters.fill("", start - element.start, end - element.start),
      });
      loops.push(`^${characters.join("")}*$`);
    },
  });
  return loops;
}

/** A loop that can match the same words in two ways is exponential. Whole patterns would take recheck a minute. */
async function ambiguousLoops(patterns: Pattern[]) {
  const found = [];
  for (const pattern of patterns) {
    for (const loop of loopsIn(pattern)) {
      const flags = pattern.flags.replace(/[^su]/g, "");
      const result = await check(loop, flags, { checker: "automaton", timeout: null, recallTimeout: -1 });
      if (result.status === "unknown") found.push(`${pattern.at}: cannot be checked (${result.error.kind}): ${loop}`);
      if (result.status === "vulnerable") found.push(`${pattern.at}: ${result.complexity.summary} in ${loop}`);
    }
  }
  return found;
}

function slowOnOneCharacter(patterns: Pattern[]) {
  return patterns.flatMap(({ at, source, flags }) => {
    // A sticky pattern is tried at one place only, so it cannot be slow by being tried at every place.
    const { reports } = analyse({ source, flags }, { reportTypes: { Move: !flags.includes("y") } });
    const worst = reports.find(({ exponential }) => exponential) ?? reports[0];
    if (!worst) return [];
    const growth = worst.exponential ? "exponential" : "polynomial";
    return `${at}: ${growth} on a run of ${JSON.stringify(worst.character.pick)}: /${source.slice(0, 200)}/${flags}`;
  });
}
