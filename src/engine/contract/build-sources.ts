import { SqlError, tokeniseSql } from "../../lib/sql/tokens.ts";
import { selfContained } from "../../lib/sql/tree.ts";
import type { Path, ReportProblem } from "../../lib/yaml/problem.ts";
import type { Measure, Source } from "./contract.ts";
import { converted } from "./currencies.ts";
import type { ContractFile } from "./schema.ts";

type SourceFile = ContractFile["sources"][string];

/** Names that the compiler gives to columns of its own. */
const TAKEN = /^(date|calendar_units)$|^row_(type|count|place|volume|weight|most_added)$|_(previous|whole)$/;

export function buildSources(file: ContractFile, report: ReportProblem): Source[] {
  const sources = Object.entries(file.sources).map(([name, source]) =>
    converted(buildSource(name, source, report), file, report),
  );
  if (sources.length === 0) report(["sources"], "There are no sources.", "Add one, with a table and its measures.");
  for (const source of sources) {
    for (const [name, measure] of source.measures) {
      const path = ["sources", source.name, "measures", name];
      const first = sources.find((other) => other.measures.has(name));
      if (first && (first.measures.get(name)?.kind === "single_row") !== (measure.kind === "single_row")) {
        report(path, `"${name}" is single_row in one source and added up in another.`, "Give the two different names.");
      }
      if (sources.some((other) => other.dimensions.has(name))) {
        report(path, `"${name}" is both a measure and a dimension.`, "Rename one of them.");
      }
    }
  }
  return sources;
}

export function reportIfTaken(name: string, path: Path, report: ReportProblem): void {
  if (TAKEN.test(name)) report(path, `"${name}" is a name that results use for a column of their own.`, "Rename it.");
}

function buildSource(name: string, file: SourceFile, report: ReportProblem): Source {
  const sql = (text: string, ...path: string[]): string => {
    try {
      return selfContained(text);
    } catch (error) {
      if (!(error instanceof SqlError)) throw error;
      report(["sources", name, ...path], error.message, "Write it in GoogleSQL, with quotes and brackets balanced.");
      return "NULL";
    }
  };
  if ((file.table === undefined) === (file.sql === undefined)) {
    report(["sources", name], `Source "${name}" needs exactly one of "table" and "sql".`, "Keep one of them.");
  }
  for (const key of ["loaded_through", "partition", "ended", "settles_after_days", "grain"] as const) {
    if (file[key] !== undefined && !file.date)
      report(["sources", name, key], `"${key}" needs a date.`, 'Add "date" to this source.');
  }
  for (const group of ["dimensions", "measures"] as const) {
    for (const key of Object.keys(file[group])) reportIfTaken(key, ["sources", name, group, key], report);
  }
  const dimensions = new Map(Object.entries(file.dimensions).map(([key, text]) => [key, sql(text, "dimensions", key)]));
  const measures = Object.entries(file.measures).map(([key, written]): [string, Measure] => {
    if (typeof written === "string") return [key, { kind: "sum", sql: sql(written, "measures", key) }];
    if ("single_row" in written) return [key, { kind: "single_row", sql: sql(written.single_row, "measures", key) }];
    return [key, { kind: "count_distinct", sql: sql(written.count_distinct, "measures", key) }];
  });
  return {
    name,
    label: file.label ?? name,
    from: file.sql === undefined ? { table: file.table ?? name } : { sql: sql(file.sql, "sql") },
    where: file.where && sql(file.where, "where"),
    date: file.date && sql(file.date, "date"),
    partition: Object.entries(file.partition ?? {}).map(([kind, text]) => ({ kind, sql: sql(text, "partition") }))[0],
    key: file.key?.map((text) => sql(text, "key")),
    dimensions,
    constants: new Map([...dimensions].flatMap(([key, text]) => constantEntry(key, text))),
    measures: new Map(measures),
    grain: file.grain,
    settlesAfterDays: file.settles_after_days,
    gotcha: file.gotcha,
    loadedThrough: file.loaded_through && sql(file.loaded_through, "loaded_through"),
    ended: file.ended,
  };
}

function constantEntry(dimension: string, sql: string): [string, string][] {
  const [only, ...rest] = tokeniseSql(sql);
  return only?.kind === "string" && only.value !== "" && rest.length === 0 ? [[dimension, only.value]] : [];
}
