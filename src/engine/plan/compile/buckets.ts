import type { Compilation } from "../query.ts";
import type { Tally } from "./tallies.ts";

/** The first day of the row that one of a tally's days lands in. */
export function bucketSql(day: string, { offset }: Tally, { contract, query }: Compilation): string {
  const date = offset ? `DATE_ADD(${day}, INTERVAL ${offset.count} ${offset.unit.toUpperCase()})` : day;
  if (query.grain === "day") return date;
  const part = query.grain === "week" ? `WEEK(${contract.week_starts})` : String(query.grain);
  return `DATE_TRUNC(${date}, ${part.toUpperCase()})`;
}

/** Leaves out the days that land in no row. */
export function pairedSql(day: string, { unpaired = [] }: Tally, { parameters }: Compilation): string[] {
  return unpaired.map((one) => `${day} != ${parameters.date(one)}`);
}
