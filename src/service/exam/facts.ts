import { budgetFor } from "../../engine/ask/budget-for.ts";
import type { Engine } from "../../engine/ask/engine.ts";
import { add, lengthOf, type Range } from "../../engine/calendar/days.ts";
import { type Contract, type Metric, type Source, sourcesOf } from "../../engine/contract/contract.ts";
import { calculate, type Formula } from "../../engine/contract/formula.ts";
import { viewsOf, withViews } from "../../engine/read/model/ad-hoc/views.ts";
import { nameKey } from "../../engine/warehouse/catalogue/catalogue.ts";
import type { Row } from "../../engine/warehouse/warehouse.ts";
import { SetupError } from "../../lib/outcomes.ts";
import { select } from "../../lib/sql/layout.ts";
import { identifier } from "../../lib/sql/statement.ts";
import { examLedger } from "./exam.ts";

const MAX_FACTS = 300_000;

/** Part of the data: some days, or all of them, and perhaps one value of one dimension. */
export interface Slice {
  range: Range | null;
  filter?: { dimension: string; value: string };
}

/** A client's figures by day and name, fetched once and added up here, without the compiler. */
export class Facts {
  private constructor(
    private readonly contract: Contract,
    private readonly rows: Map<Source, Row[]>,
    /** The days that were fetched: fewer than were asked for, if those held too much. */
    readonly range: Range | null,
  ) {}

  static async fetch(contract: Contract, range: Range | null, engine: Engine): Promise<Facts> {
    const rows = new Map<Source, Row[]>();
    for (const view of viewsOf(contract).filter(({ columns }) => columns.length > 0)) {
      const isSum = (name: string): boolean => view.source.measures.has(name);
      const names = view.columns.map(({ name }) => name);
      const keys = names.filter((name) => !isSum(name)).map(identifier);
      const sums = names
        .filter(isSum)
        .map(identifier)
        .map((name) => `SUM(${name}) AS ${name}`);
      const statement = withViews(
        select({ columns: [...keys, ...sums], from: view.name, groupBy: keys.length }),
        [view],
        range,
        contract,
      );
      const result = await budgetFor(contract, "exam", { ...engine, ledger: examLedger(engine.ledger) }).query(
        await engine.warehouses.for(contract),
        statement,
        MAX_FACTS,
      );
      if (result.truncated && range && lengthOf(range) > 7)
        return Facts.fetch(
          contract,
          { ...range, from: add(range.to, -Math.floor(lengthOf(range) / 4), "day") },
          engine,
        );
      if (result.truncated)
        throw new SetupError(
          `${view.source.label} has over ${MAX_FACTS} combinations of day and name, which is too many to write cases from.`,
        );
      rows.set(view.source, result.rows);
    }
    return new Facts(contract, rows, range);
  }

  /** NaN where there is no value. */
  valueOf(metric: Metric, slice: Slice): number {
    const evaluate = (formula: Formula): number => {
      if (formula.kind !== "operation")
        return formula.kind === "number" ? formula.value : this.totalOf(formula.name, slice);
      return calculate(formula.operator, evaluate(formula.left), evaluate(formula.right));
    };
    return evaluate(metric.expression);
  }

  private totalOf(measure: string, { range, filter }: Slice): number {
    return sourcesOf(this.contract, measure).reduce((total, source) => {
      const rows = (this.rows.get(source) ?? []).filter(
        (row) =>
          (!filter || nameKey(String(row[filter.dimension])) === nameKey(filter.value)) &&
          (!range || (String(row.date) >= range.from && String(row.date) <= range.to)),
      );
      const isDistinct = source.measures.get(measure)?.kind === "count_distinct";
      return (
        total +
        (isDistinct
          ? new Set(rows.flatMap((row) => row[`${measure}_key`] ?? [])).size
          : rows.reduce((sum, row) => sum + Number(row[measure] ?? 0), 0))
      );
    }, 0);
  }
}
