import { unique } from "../../lib/collections.ts";
import { add, earliest, latest, type Range } from "../calendar/days.ts";
import { fixedPeriod } from "../calendar/period.ts";
import { type Analysis, DATE, stepOf } from "../plan/request.ts";
import type { Thread } from "../read/thread.ts";
import type { Row } from "../warehouse/warehouse.ts";

/** What a ranking or limit picked out: some names, or one day, week or month. */
export function pickedIn(
  analysis: Analysis,
  rows: Row[],
  period: Range | undefined,
): Pick<Thread, "picked" | "pickedDates"> {
  const { dimensions, grain } = analysis;
  const [dimension, ...others] = dimensions;
  const rank = stepOf(analysis, "rank");
  const picks =
    Boolean(rank?.limit ?? rank?.place ?? stepOf(analysis, "having")) && !stepOf(analysis, "reduce") && rows.length > 0;
  if (picks && dimension && others.length === 0 && !grain)
    return { picked: { dimension, values: unique(rows.map((row) => String(row[dimension]))), exclude: false } };
  if (!picks || dimension || !grain || !period || rows.length > 1) return { picked: null };
  const start = String(rows[0]?.[DATE]);
  const end = add(add(start, 1, grain), -1, "day");
  return {
    picked: null,
    pickedDates: fixedPeriod({ from: latest([start, period.from]), to: earliest([end, period.to]) }),
  };
}
