import { z } from "zod";
import { listOf } from "../text/english.ts";
import { closest } from "../text/spelling.ts";
import { isMapping, type Mapping } from "./file.ts";
import type { Path, ReportProblem } from "./problem.ts";

export function didYouMean(word: string, options: readonly string[], otherwise: string): string {
  const guess = closest(word, options);
  return guess ? `Did you mean "${guess}"?` : otherwise;
}

/**
 * Reports everything that breaks the schema, then parses again without the offending keys,
 * so that later checks can still report their own problems in the same run.
 */
export function validate<T>(schema: z.ZodType<T>, data: Mapping, report: ReportProblem): T | undefined {
  const first = schema.safeParse(data);
  if (first.success) return first.data;
  const rest = structuredClone(data);
  for (const issue of first.error.issues) {
    if (issue.code === "unrecognized_keys") {
      const known = keysAt(schema, issue.path);
      for (const key of issue.keys) {
        const fix = didYouMean(key, known, `Remove it. The keys here are ${listOf(known, "and", 30)}.`);
        report([...issue.path, key], `Unknown key "${key}".`, fix);
        remove(rest, [...issue.path, key]);
      }
    } else {
      report(issue.path, ...describe(issue, valueAt(data, issue.path)));
      remove(rest, issue.path);
    }
  }
  return schema.safeParse(rest).data;
}

function describe(issue: z.core.$ZodIssue, value: unknown): [message: string, fix: string] {
  const where = issue.path.map(String).join(".");
  if (value === undefined) return [`"${where}" is missing.`, "Add it."];
  if (issue.code === "invalid_key") return [`"${where}" is not a valid name.`, `${issue.issues[0]?.message}.`];
  const message = `"${where}" cannot be ${value === null ? "empty" : JSON.stringify(value)}.`;
  if (issue.code === "invalid_value") {
    const options = issue.values.map(String);
    return [message, didYouMean(String(value), options, `Use ${listOf(options, "or", 12)}.`)];
  }
  if (issue.code !== "invalid_type") return [message, `${issue.message}.`];
  const shapes: Record<string, string> = {
    array: "a list, such as [a, b]",
    object: "keys and values",
    record: "keys and values",
    string: "text",
    int: "a whole number",
  };
  return [message, `Use ${shapes[issue.expected] ?? `a ${issue.expected}`}.`];
}

function valueAt(data: unknown, path: Path): unknown {
  return path.reduce<unknown>((value, step) => (value as Record<PropertyKey, unknown> | undefined)?.[step], data);
}

function remove(data: Mapping, path: Path): void {
  const at = path.findLastIndex((step) => typeof step === "string");
  const parent = valueAt(data, path.slice(0, at));
  if (at >= 0 && isMapping(parent)) delete parent[String(path[at])];
}

function keysAt(schema: z.core.$ZodType, path: Path): string[] {
  if (schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault || schema instanceof z.ZodOptional) {
    return keysAt(schema.unwrap(), path);
  }
  if (schema instanceof z.ZodUnion) return [...new Set(schema.options.flatMap((option) => keysAt(option, path)))];
  const [step, ...rest] = path;
  if (step === undefined) return schema instanceof z.ZodObject ? Object.keys(schema.shape) : [];
  if (schema instanceof z.ZodRecord) return keysAt(schema.valueType, rest);
  if (schema instanceof z.ZodArray) return keysAt(schema.element, rest);
  const field = schema instanceof z.ZodObject ? schema.shape[String(step)] : undefined;
  return field ? keysAt(field, rest) : [];
}
