import { identifier } from "../lib/sql/statement.ts";
import type { Dataset, DatasetColumn, DatasetTable } from "./dataset.ts";
import { slugOf } from "./draft-source.ts";

/** What a table is a list of, and the column that says which one a row is about. */
export interface Counted {
  name: string;
  id?: DatasetColumn;
  /** Its rows are parts of the things counted. */
  hasLines: boolean;
}

/** By the table's name. Ids are best first, and Shopify calls an order's number its name. */
const LISTS: { name: string; table: RegExp; ids: RegExp[] }[] = [
  { name: "leads", table: /lead|[ei]nquir|contact/i, ids: [/^(lead|[ei]nquiry)_id$/, /^(record_|contact_)?id$/] },
  {
    name: "orders",
    table: /order/i,
    ids: [/^order(_?(id|number|no|name|ref|reference))?$/, /^(transaction|invoice)_(id|number|no)$/, /^name$/, /^id$/],
  },
];

export function countedIn(table: DatasetTable, measures: ReadonlyMap<string, unknown>): Counted | undefined {
  const list = LISTS.find(({ name, table: pattern }) => pattern.test(table.name) && !measures.has(name));
  if (!list || measures.has("spend")) return undefined;
  const hasLines = table.columns.some(({ name }) => /(^|_)(line_?item|item|sku)(_|$)/.test(slugOf(name)));
  // Without line items beside it, a name is a customer's.
  const columns = table.columns.filter(({ name }) => slugOf(name) !== "name" || hasLines);
  const [id] = list.ids.flatMap((pattern) => columns.filter(({ name }) => pattern.test(slugOf(name))));
  return { name: list.name, id, hasLines };
}

/** How columns behave across the rows of one id. */
export interface Repeats {
  /** Filled in on each row, always with the same value. */
  repeated: DatasetColumn[];
  /** Filled in on one row only. */
  once: DatasetColumn[];
  varying: DatasetColumn[];
}

/** Undefined if no id has several rows. */
export async function repeatsOf(
  id: DatasetColumn,
  columns: DatasetColumn[],
  from: string,
  dataset: Dataset,
): Promise<Repeats | undefined> {
  const each = columns.map(({ name, type }, i) => {
    const value = type === "text" ? identifier(name) : `NULLIF(${identifier(name)}, 0)`;
    return `COUNT(${value}) AS filled_${i}, COUNT(DISTINCT ${value}) AS values_${i}`;
  });
  const most = columns.map((_, i) => `MAX(filled_${i}) AS filled_${i}, MAX(values_${i}) AS values_${i}`);
  const key = identifier(id.name);
  const [seen = {}] = await dataset.query(
    `SELECT ${["COUNT(*) AS ids", ...most].join(", ")} FROM (SELECT ${[key, ...each].join(", ")} FROM ${from} WHERE ${key} IS NOT NULL GROUP BY ${key} HAVING COUNT(*) > 1)`,
  );
  if (!seen.ids) return undefined;
  return {
    repeated: columns.filter((_, i) => seen[`values_${i}`] === 1 && seen[`filled_${i}`] !== 1),
    once: columns.filter((_, i) => seen[`filled_${i}`] === 1),
    varying: columns.filter((_, i) => Number(seen[`values_${i}`]) > 1),
  };
}
