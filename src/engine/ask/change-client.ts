import { AskBack } from "../../lib/outcomes.ts";
import type { Contract } from "../contract/contract.ts";
import { summaryOf } from "../contract/labels.ts";
import type { ClientContext } from "../plan/client-context.ts";
import { type Analysis, type Filter, type Request, requestOf } from "../plan/request.ts";
import { nameKey } from "../warehouse/catalogue/catalogue.ts";

/** "What about Zenith?": the question that one client was asked, as it is put to another. */
export function askedOfAnother({ parts }: Request, first: Contract, context: ClientContext): Request {
  const { contract } = context;
  const moved = parts.map((part): Analysis => {
    const isUsualSummary = part.kind === "summary" && part.metrics.join() === summaryOf(first).join();
    // The two may have different default periods, and the figures are about to be read side by side.
    const hasDefault = /^(?:figures|summary|why)$/.test(part.kind);
    return {
      ...part,
      metrics: isUsualSummary ? summaryOf(contract) : part.metrics,
      period: part.period ?? (hasDefault ? first.defaultPeriod : null),
    };
  });
  if (moved.every((part) => fits(part, context))) return requestOf(...moved);
  // It does not say which name is missing, since this reply belongs to the second client, whose lead may read it.
  throw new AskBack(
    "ambiguous",
    `That question uses a metric or a name that ${contract.name} does not have. Please ask it in full.`,
  );
}

function fits({ metrics, dimensions, filters, steps }: Analysis, { contract, catalogue }: ClientContext): boolean {
  const hasValues = ({ dimension, values }: Filter): boolean => {
    if (!contract.dimensions.has(dimension)) return false;
    const known = contract.dimensions.get(dimension)?.fromDate?.values ?? catalogue.valuesOf(dimension);
    const keys = new Set(known.map(nameKey));
    return values.every((value) => keys.has(nameKey(value)));
  };
  const judged = steps.flatMap((step) => ("metric" in step && step.metric) || []);
  const parts = steps.flatMap((step) => ("part" in step ? step.part : []));
  return (
    [...metrics, ...judged].every((name) => contract.metrics.has(name)) &&
    dimensions.every((name) => contract.dimensions.has(name)) &&
    [...filters, ...parts].every(hasValues)
  );
}
