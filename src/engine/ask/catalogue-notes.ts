import type { Content } from "../answer/answer.ts";
import { formatMoment } from "../calendar/format.ts";
import type { Contract } from "../contract/contract.ts";
import type { Held } from "../warehouse/catalogue/catalogues.ts";

const WHY = {
  budget: "today's budget for checking again is spent",
  failed: "checking again has failed",
  slow: "they are being checked again now",
};

/** What an answer has to admit about the catalogue that it was read with. */
export function catalogueNotes({ catalogue, checkedAt, stale }: Held, content: Content, contract: Contract): string[] {
  const isLacking = /^(?:no_such_name|not_in_contract|no_data|confirm)$/.test(content.reason ?? "");
  const periods = [content, ...(content.further ?? [])].flatMap((part) => part.compare_period ?? part.period ?? []);
  // Older days that were loaded since would lengthen a period that starts where the data was thought to.
  const wholeAts = Object.entries(catalogue.data.looks ?? {}).flatMap(([source, { isRecentOnly, wholeAt }]) => {
    const firstDay = catalogue.coverageOf(source)?.from ?? "";
    return isRecentOnly && (isLacking || periods.some(({ from }) => from <= firstDay)) ? [wholeAt] : [];
  });
  return [
    ...(stale ? [`Names and last days were checked at ${formatMoment(checkedAt, contract)}; ${WHY[stale]}.`] : []),
    ...(wholeAts.length > 0
      ? [`Older days were last checked for names and dates at ${formatMoment(Math.min(...wholeAts), contract)}.`]
      : []),
    ...(isLacking && catalogue.hasUnreadable ? ["Some of the data cannot be read now, so names may be missing."] : []),
  ];
}
