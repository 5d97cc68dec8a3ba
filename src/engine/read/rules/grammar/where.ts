import { metricOf } from "../../../contract/contract.ts";
import { hasDimension } from "../../../plan/choose-sources.ts";
import { isPinned, keysOf } from "../../../plan/plan.ts";
import { Doubt, type Draft } from "./sentence.ts";

/** "Where did the spend go?" wants rows, and names none. It gets the first dimension that all the spend has. */
export function readWhere({ sentence, plan, contract }: Draft): void {
  const [name, ...others] = plan.metrics;
  if (!name || others.length > 0 || !contract.costMeasures.has(name) || keysOf(plan).length > 0) return;
  if (!sentence.says(/\bwheres?\b.*\b(go|goes|going|gone|went|spent|we spend|we spending)\b/)) return;
  const { measures } = metricOf(contract, name);
  const paid = contract.sources.filter((source) => measures.some((measure) => source.measures.has(measure)));
  const dimension = [...contract.dimensions.values()].find(
    (one) =>
      !one.fromDate && !isPinned(plan, one.name) && paid.every((source) => hasDimension(contract, source, one.name)),
  );
  if (!dimension) throw new Doubt("ambiguous", "What should I split it by?");
  plan.dimensions = [dimension.name];
}
