import { relative } from "node:path";

export type Path = readonly PropertyKey[];

export interface FilePosition {
  file: string;
  line: number;
}

/** A mistake in a user's file, and what would probably mend it. */
export interface Problem extends FilePosition {
  message: string;
  fix: string;
}

export type ReportProblem = (path: Path, message: string, fix: string) => void;

export function shortPath(file: string): string {
  const nearby = relative(process.cwd(), file);
  return nearby.startsWith("..") ? file : nearby || ".";
}

/** One entry per problem, in file order. A problem in a shared base file is listed once. */
export function formatProblems(problems: Problem[]): string {
  const sorted = problems.toSorted((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
  return [...new Set(sorted.map((p) => `${shortPath(p.file)}:${p.line}: ${p.message}\n    ${p.fix}`))].join("\n");
}
