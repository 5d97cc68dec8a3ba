import type { TypedColumn } from "./column-types.ts";
import type { GridRow } from "./grid.ts";
import { readNumber } from "./numbers.ts";

/** A column beside the file's own total for it. */
export interface Reconciled {
  column: string;
  line: number;
  stated: number;
  summed: number;
  agrees: boolean;
}

/** A file may have several totals, such as the account's and each campaign type's. One of them, or all together, must fit. */
export function reconcile(columns: TypedColumn[], totals: GridRow[]): Reconciled[] {
  return columns.flatMap(({ name, mark, values }, i) => {
    const stated = totals.flatMap(({ line, cells }) => {
      const number = mark && readNumber(cells[i] ?? "", mark);
      return number ? [{ line, value: Number(number.text) }] : [];
    });
    const [first] = stated;
    if (!first) return [];
    const summed = values.reduce((sum, value) => sum + Number(value), 0);
    // Each row was rounded on its own, so they may drift from the total by half a cent each.
    const isRounded = !Number.isInteger(summed) || stated.some(({ value }) => !Number.isInteger(value));
    const fits = (value: number): boolean => Math.abs(value - summed) <= (isRounded ? 0.0051 * (values.length + 1) : 0);
    const match = stated.find(({ value }) => fits(value));
    const agrees = match !== undefined || fits(stated.reduce((sum, { value }) => sum + value, 0));
    const { line, value } = match ?? first;
    return [{ column: name, line, stated: value, summed: Number(summed.toFixed(6)), agrees }];
  });
}
