import { z } from "zod";
import { GRAINS } from "../calendar/days.ts";
import { periodSchema } from "../calendar/period.ts";
import type { Contract } from "../contract/contract.ts";
import { nameKey } from "../warehouse/catalogue/catalogue.ts";

/** The column that holds a time bucket's first day. */
export const DATE = "date";

export const filterSchema = z
  .strictObject({
    dimension: z.string(),
    /** Any of these, spelt as in the data. */
    values: z.array(z.string()),
    exclude: z.boolean(),
    /** Stands in for `values`, which are then looked up afresh each time the question is answered. */
    pattern: z.strictObject({ how: z.enum(["contains", "starts", "ends"]), text: z.string().min(1) }).optional(),
  })
  .refine(({ values, pattern }) => values.length > 0 || pattern !== undefined, "A filter needs values or a pattern.");

/** What to count, split how, over which rows and days. It uses the contract's names, never tables or SQL. */
export const selectionSchema = z.strictObject({
  metrics: z.array(z.string()),
  dimensions: z.array(z.string()),
  grain: z.enum(GRAINS).nullable(),
  filters: z.array(filterSchema),
  /** Null means the contract's default. */
  period: periodSchema.nullable(),
  /** Dates left out: "October without 13-15". */
  without: z.array(periodSchema).optional(),
});

export type Filter = z.infer<typeof filterSchema>;
export type Selection = z.infer<typeof selectionSchema>;

export const EMPTY_SELECTION: Selection = { metrics: [], dimensions: [], grain: null, filters: [], period: null };

export function passes(filter: Filter, value: string): boolean {
  return filter.values.some((one) => nameKey(one) === nameKey(value)) !== filter.exclude;
}

/** The columns that identify a row. */
export function keysOf({ grain, dimensions }: Pick<Selection, "grain" | "dimensions">): string[] {
  return grain ? [DATE, ...dimensions] : dimensions;
}

/** Whether a filter leaves a dimension only one value, so that there is nothing to split by. */
export function isPinned({ filters }: Pick<Selection, "filters">, name: string): boolean {
  return filters.some(({ dimension, values, exclude }) => dimension === name && !exclude && values.length === 1);
}

/** Whether it filters or splits by the day of the week. */
export function picksWeekdays({ dimensions, filters }: Selection, contract: Contract): boolean {
  const names = [...dimensions, ...filters.map(({ dimension }) => dimension)];
  return names.some((name) => contract.dimensions.get(name)?.fromDate);
}
