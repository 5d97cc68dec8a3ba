import { type ColumnType, type RawBuilder, sql } from "kysely";
import { storable } from "../../lib/text/english.ts";

/** Written as a JSON string, read back parsed. */
export type Json<T> = ColumnType<T, string, string>;

/** JSON that an earlier version may have written. It is decoded and upgraded as it is read. */
export type VersionedJson = Json<unknown>;

export function json(value: unknown): string {
  return JSON.stringify(value, (_, item: unknown) => (typeof item === "string" ? storable(item) : item));
}

/** By the database's clock, which every process shares. */
export function inMs(ms: number): RawBuilder<Date> {
  return sql<Date>`now() + ${ms}::float8 * interval '1 millisecond'`;
}
