import { unique } from "../collections.ts";
import { tablesIn } from "../sql/tables.ts";
import type { Contract, Source } from "./contract.ts";

/** The tables that a source's own SQL and expressions name. */
export function tablesInSql(source: Source): string[] {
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
export function tablesOf({ sources }: Pick<Contract, "sources">): string[] {
  return unique(
    sources.flatMap((source) => [...("table" in source.from ? [source.from.table] : []), ...tablesInSql(source)]),
  );
}
