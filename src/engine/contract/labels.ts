import { midSentence } from "../../lib/text/english.ts";
import type { Contract } from "./contract.ts";

/** The summary metrics come first. */
export function metricLabels(contract: Contract): string[] {
  return [...new Set([...contract.summary, ...contract.metrics.keys()])].flatMap(
    (name) => contract.metrics.get(name)?.label ?? [],
  );
}

export function dimensionLabels(contract: Contract): string[] {
  return [...contract.dimensions.values()]
    .filter((dimension) => !dimension.fromDate)
    .map(({ label }) => midSentence(label));
}

const SUMMARY_WITHOUT_ONE = 4;

/** The metrics behind "how are we doing?": the contract's choice, or else its first few. */
export function summaryOf({ summary, metrics }: Contract): string[] {
  return summary.length > 0 ? summary : [...metrics.keys()].slice(0, SUMMARY_WITHOUT_ONE);
}
