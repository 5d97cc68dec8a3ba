import { listOf } from "../lib/text/english.ts";
import type { Dataset } from "./dataset.ts";
import type { DraftSource } from "./draft-source.ts";

/** Ads cost money, so ad figures with no spend mean that total spend is short. Both init and the answers say so. */
export function withMissingSpend(sources: DraftSource[], { warnings }: Dataset): DraftSource[] {
  const lacking = sources.filter(
    ({ file: { measures } }) =>
      !("spend" in measures) && Object.keys(measures).some((name) => /^(clicks|impressions)$|_spen[dt]$/.test(name)),
  );
  if (lacking.length === 0) return sources;
  for (const { about, leftOut } of lacking) {
    const left = leftOut.length > 0 ? ` Left out: ${leftOut.join("; ")}.` : "";
    warnings.push(
      `${about} has no one column that is known to be its spend, so spend leaves it out. If it has any, add spend to its measures.${left}`,
    );
  }
  const note = `Spend leaves out ${listOf(lacking.map(({ file }) => file.label ?? ""))}, for which none is recorded.`;
  const spenders = sources.filter(({ file }) => "spend" in file.measures);
  return sources.map((source) =>
    spenders.includes(source)
      ? { ...source, file: { ...source.file, gotcha: [source.file.gotcha ?? [], note].flat().join(" ") } }
      : source,
  );
}
