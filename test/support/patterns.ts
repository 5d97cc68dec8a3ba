import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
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

/** Each pattern on which some text takes exponential or polynomial time, with the character to repeat. */
export function slowAmong(patterns: Pattern[]) {
  return patterns.flatMap(({ at, source, flags }) => {
    // A sticky pattern is tried at one place only, so it cannot be slow by being tried at every place.
    const { reports } = analyse({ source, flags }, { reportTypes: { Move: !flags.includes("y") } });
    const worst = reports.find(({ exponential }) => exponential) ?? reports[0];
    if (!worst) return [];
    const growth = worst.exponential ? "exponential" : "polynomial";
    return `${at}: ${growth} on a run of ${JSON.stringify(worst.character.pick)}: /${source.slice(0, 200)}/${flags}`;
  });
}
