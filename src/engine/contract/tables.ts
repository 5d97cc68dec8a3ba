import { unique } from "../../lib/collections.ts";
import { tablesIn } from "../../lib/sql/tables.ts";
import type { Source } from "./contract.ts";

export type SourceSql = Pick<Source, "from" | "where" | "date" | "dimensions" | "measures">;

/** The tables that a source's own SQL and expressions name. */
export function tablesInSql(source: SourceSql): string[] {
  const expressions = [
    source.where,
    source.date,
    ...source.dimensions.values(),
    ...[...source.measures.values()].map((measure) => measure.sql),
  ];
  return [...("sql" in source.from ? [source.from.sql] : []), ...expressions].flatMap((sql) =>
    tablesIn(sql ?? "").map((table) => table.path),
  );
}

/** Every table that these sources read, as the contract spells it. */
export function tablesOf({ sources }: { sources: SourceSql[] }): string[] {
  return unique(
    sources.flatMap((source) => [...("table" in source.from ? [source.from.table] : []), ...tablesInSql(source)]),
  );
}
