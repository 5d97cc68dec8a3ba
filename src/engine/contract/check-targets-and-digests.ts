import type { ReportProblem } from "../../lib/yaml/problem.ts";
import { didYouMean } from "../../lib/yaml/validate.ts";
import type { Contract } from "./contract.ts";
import { isAdditive } from "./formula.ts";

/** What the daily jobs go by: targets, and digests. */
export function checkPlans({ targets, digests, metrics, dimensions, access }: Contract, report: ReportProblem): void {
  for (const [name, { monthly, flights, by }] of Object.entries(targets)) {
    const metric = metrics.get(name);
    if (metric && !isAdditive(metric.expression) && (monthly ?? flights ?? by))
      report(["targets", name], `"${name}" is a ratio, so it has no amount to reach.`, "Use min or max.");
    for (const dimension of Object.keys(by ?? {}).filter((one) => !dimensions.has(one)))
      report(
        ["targets", name, "by", dimension],
        `There is no dimension "${dimension}".`,
        didYouMean(dimension, [...dimensions.keys()], "Use one that a source has."),
      );
  }
  const { slack_channels, teams_channels, members, account_leads } = access;
  const places = [...slack_channels, ...teams_channels, ...members, ...account_leads].map((one) => one.toLowerCase());
  for (const [i, { to }] of digests.entries()) {
    if (!places.includes(to.toLowerCase()))
      report(["digests", i, "to"], `${to} has no access to this client.`, "Add it under access.");
  }
}
