import { present } from "../../../../lib/collections.ts";
import { select } from "../../../../lib/sql/layout.ts";
import { capitalised, listOf } from "../../../../lib/text/english.ts";
import { formatNumber } from "../../../../lib/text/numbers.ts";
import type { Contract } from "../../../contract/contract.ts";
import { foldedName } from "../../compile/columns.ts";
import { IS_KEPT, SIFTED } from "../../compile/sifting.ts";
import { metricIn } from "../../query.ts";
import type { Stage } from "../../stage.ts";
import { conditionsOf, labelOf, nameOf, pluralNoun, type QueryOutput, scopeOf, whenOf } from "../../wording.ts";

/** How many rows the matching "which …" question would list. */
export function count(noun: string): Stage {
  return {
    fold: {
      countsNone: true,
      columns: () => [{ name: "count", label: capitalised(pluralNoun(noun)), format: "number" }],
      sql: () => [
        ["folded", select({ columns: [`COUNT(*) AS ${foldedName("count")}`], from: SIFTED, where: [IS_KEPT] })],
      ],
    },
    headline: (output) => {
      const subject = metricIn(output.query, undefined);
      const howMany = countOf(Number(present(output.result.rows[0], "row").count), noun, output.contract);
      const had = conditionsOf(output) || `a figure for ${labelOf(output, subject)}`;
      return `${howMany} had ${had}${scopeOf(output)} ${whenOf(output, subject)}.`;
    },
    notes: (output) => (isAllNamed(output) ? [`Counted: ${keptNames(output, 10)}.`] : []),
  };
}

/** "1,204 keywords". */
export function countOf(number: number, noun: string, contract: Contract): string {
  return `${formatNumber(number, "number", contract)} ${number === 1 ? noun : pluralNoun(noun)}`;
}

const isAllNamed = ({ result: { kept } }: QueryOutput): boolean => kept.count > 0 && kept.count === kept.rows.length;

/** The rows that went into a fold: "Brand, Generic and 4 more". */
export function keptNames(output: QueryOutput, most: number): string {
  const { rows, count } = output.result.kept;
  const names = rows.slice(0, most).map((row) => nameOf(output, row));
  return listOf(count > names.length ? [...names, `${count - names.length} more`] : names, "and", most + 1);
}
