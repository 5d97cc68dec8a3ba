import { midSentence } from "../text/english.ts";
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
