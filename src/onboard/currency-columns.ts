import { identifier, stringLiteral } from "../lib/sql/statement.ts";
import { type Dataset, type DatasetTable, tableSql } from "./dataset.ts";
import { ISO_CODES } from "./units.ts";

/** "ALL" and "TOP" are far more often labels than Albania's and Tonga's money. */
const CODES = ISO_CODES.filter((code) => code !== "ALL" && code !== "TOP")
  .map(stringLiteral)
  .join(", ");

/** Marks the columns that hold only currency codes, as a heading can be in any language. */
export async function withCurrencyColumns(table: DatasetTable, query: Dataset["query"]): Promise<DatasetTable> {
  const texts = table.columns.filter(({ type }) => type === "text");
  if (texts.length === 0) return table;
  const figures = texts.map(({ name }, i) => {
    const value = `UPPER(CAST(${identifier(name)} AS STRING))`;
    const isBlank = `${value} IN ('', '-', 'N/A')`;
    const code = `IF(${isBlank}, NULL, ${value})`;
    return `COUNTIF(${code} NOT IN (${CODES})) AS other_${i}, MIN(${code}) AS least_${i}, MAX(${code}) AS most_${i}`;
  });
  const [seen = {}] = await query(`SELECT ${figures.join(", ")} FROM ${tableSql(table.name)}`);
  const columns = table.columns.map((column) => {
    const i = texts.indexOf(column);
    return seen[`least_${i}`] && !seen[`other_${i}`]
      ? { ...column, codes: `${seen[`least_${i}`]} to ${seen[`most_${i}`]}` }
      : column;
  });
  return { ...table, columns };
}
