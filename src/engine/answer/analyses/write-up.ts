import { capitalised, listOf } from "../../../lib/text/english.ts";
import type { Contract, Metric } from "../../contract/contract.ts";
import { summaryOf } from "../../contract/labels.ts";
import { forOutsiders } from "../../contract/outsiders.ts";
import { Clarification } from "../../plan/choices.ts";
import type { ClientContext } from "../../plan/client-context.ts";
import type { Analysis } from "../../plan/request.ts";
import type { QueryOutput } from "../../plan/wording.ts";
import { headlineOf } from "../headline.ts";

/** The trade's own abbreviations, for a contract that does not spell them out. */
const SPELT_OUT: Record<string, string> = {
  AOV: "average order value",
  CAC: "cost per new customer",
  CPA: "cost per acquisition",
  CPC: "cost per click",
  CPL: "cost per lead",
  CPM: "cost per thousand impressions",
  CTR: "click-through rate",
  CVR: "conversion rate",
  ROAS: "return on ad spend",
  ROI: "return on investment",
};

function inPlainWords(metric: Metric): Metric {
  if (!/^[A-Z]{2,6}s?$/.test(metric.label)) return metric;
  const words = metric.aka.find((alias) => /^[a-z-]+( [a-z-]+)+$/.test(alias)) ?? SPELT_OUT[metric.label];
  return words ? { ...metric, label: capitalised(words) } : metric;
}

/** The same question as the client may hear it: no internal metric, and no abbreviation. */
export function asForClient(
  analysis: Analysis,
  context: ClientContext,
): { analysis: Analysis; context: ClientContext; notes: string[] } {
  const shown = forOutsiders(context.contract);
  const contract: Contract = {
    ...shown,
    metrics: new Map([...shown.metrics].map(([name, metric]) => [name, inPlainWords(metric)])),
  };
  const hidden = analysis.metrics.flatMap((name) =>
    contract.metrics.has(name) ? [] : (context.contract.metrics.get(name)?.label ?? []),
  );
  const metrics = analysis.metrics.filter((name) => contract.metrics.has(name));
  if (hidden.length > 0 && metrics.length === 0 && analysis.kind !== "summary")
    throw new Clarification(
      "not_in_contract",
      `${listOf(hidden)} is internal, so I will not write it for the client.`,
      summaryOf(contract)
        .slice(0, 3)
        .map((name) => ({ label: name, edit: { metrics: [name] } })),
    );
  // The note does not name them, in case it is pasted too.
  return {
    analysis: { ...analysis, metrics },
    context: { ...context, contract },
    notes: hidden.length > 0 ? ["Internal metrics are left out."] : [],
  };
}

/** A sentence for each metric, with its own dates, since the notes will not be pasted with it. */
export function clientText(
  output: QueryOutput,
  standings: { metric: Metric; words(whose: "its" | "the"): string }[],
  movers: string[],
): string {
  const lines = output.query.metrics.map((one) => {
    const standing = standings.find(({ metric }) => metric === one.metric);
    const sentence = headlineOf({ ...output, query: { ...output.query, metrics: [one] } });
    return standing ? `${sentence} That is ${standing.words("the")}.` : sentence;
  });
  return [lines.join("\n"), movers.join("\n")].filter(Boolean).join("\n\n");
}
