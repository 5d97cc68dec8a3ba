import { z } from "zod";
import type { Day } from "../calendar/days.ts";
import { aliased, type Step, select, unionAll, withSteps } from "../compile/layout.ts";
import { dimensionSql, operand, qualified, selectScoped } from "../compile/source-sql.ts";
import type { Contract, Source } from "../contract/contract.ts";
import { identifier, Parameters, type Statement, stringLiteral } from "../sql/statement.ts";
import { type QueryResult, WarehouseFault } from "../warehouse/warehouse.ts";
import type { CatalogueData } from "./catalogue.ts";

export const MAX_CATALOGUE_ROWS = 200_000;

const NO_DATE = "CAST(NULL AS DATE)";
const NO_TEXT = "CAST(NULL AS STRING)";

/** One query for every source's first and last day, and every dimension value with its own. */
export function surveyStatement(contract: Contract, today: Day): Statement {
  const parameters = new Parameters();
  // The date test also satisfies tables that require a partition filter.
  const upToToday = ({ date }: Source): string[] =>
    date ? [`(${operand(date)} <= ${parameters.date(today)} OR ${operand(date)} IS NULL)`] : [];
  const steps = contract.sources.map((source): Step => {
    const dimensions = [...source.dimensions.keys()].map((name) =>
      aliased(dimensionSql(contract, source, name) ?? "", identifier(name)),
    );
    return [
      `${source.name}_rows`,
      selectScoped(contract, source, [aliased(source.date ?? NO_DATE, "date"), ...dimensions], upToToday(source)),
    ];
  });
  const branches = contract.sources.flatMap((source) => {
    const loaded = source.loadedThrough
      ? `(${selectScoped(contract, source, [`CAST(${qualified(contract, source.loadedThrough)} AS DATE)`], upToToday(source))})`
      : NO_DATE;
    const branch = (dimension?: string): string =>
      select({
        columns: [
          aliased(dimension ? identifier(dimension) : NO_TEXT, "row_value"),
          aliased(dimension ? stringLiteral(dimension) : NO_TEXT, "row_dimension"),
          aliased(stringLiteral(source.name), "row_source"),
          "MIN(date) AS first_day",
          "MAX(date) AS last_day",
          "COUNT(*) AS row_count",
          aliased(dimension ? NO_DATE : loaded, "loaded_through"),
        ],
        from: `${source.name}_rows`,
        groupBy: dimension ? 1 : 0,
      });
    return [branch(), ...[...source.dimensions.keys()].map(branch)];
  });
  return { sql: withSteps(steps, unionAll(branches)), parameters: parameters.bound };
}

const surveyRow = z.object({
  row_value: z.string().nullable(),
  row_dimension: z.string().nullable(),
  row_source: z.string(),
  first_day: z.string().nullable(),
  last_day: z.string().nullable(),
  row_count: z.number(),
  loaded_through: z.string().nullable(),
});

export function readSurvey({ columns, rows, truncated }: QueryResult): CatalogueData {
  if (truncated)
    throw new WarehouseFault(
      "broken",
      `The dimensions hold over ${MAX_CATALOGUE_ROWS} values. Remove one that is an id.`,
    );
  // A timestamp compared with dates would silently lose the period's last day.
  if (columns.find((column) => column.name === "first_day")?.type !== "date") {
    throw new WarehouseFault(
      "broken",
      "A source's `date` is not a DATE. For a timestamp, write DATE(column, 'Area/City').",
    );
  }
  const data: CatalogueData = { sources: [], values: [] };
  for (const row of z.array(surveyRow).parse(rows)) {
    const { row_source: source, row_dimension: dimension, row_value: value } = row;
    const range = row.first_day && row.last_day ? { from: row.first_day, to: row.last_day } : null;
    if (dimension !== null && value !== null) data.values.push({ source, dimension, value, range });
    else if (row.row_count > 0) data.sources.push({ source, range, loadedThrough: row.loaded_through });
  }
  data.values.sort((a, b) => (a.value < b.value ? -1 : a.value > b.value ? 1 : 0));
  return data;
}
