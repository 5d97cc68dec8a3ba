import { listOf, midSentence } from "../../../lib/text/english.ts";
import { formatRange } from "../../calendar/format.ts";
import type { Alias, Term } from "../../contract/alias.ts";
import { dimensionOf, metricOf } from "../../contract/contract.ts";
import type { ClientContext } from "../../plan/client-context.ts";
import { is } from "../rules/elements.ts";
import { elementsIn } from "../rules/words.ts";
import { type Claim, daysOf, filtersIn } from "./claims.ts";
import type { Gloss } from "./evidence.ts";

const LONGEST_ALIAS = 4;

/** What a gloss took its words to mean. Undefined for a step, which the whole reading in words shows better. */
export function meaningInWords(claim: Claim, context: ClientContext): string | undefined {
  const { contract } = context;
  if (claim.kind === "metric") return midSentence(metricOf(contract, claim.name).label);
  if (claim.kind === "group") return `by ${midSentence(dimensionOf(contract, claim.dimension).label)}`;
  if (claim.kind === "grain") return `by ${claim.unit}`;
  if (claim.kind === "period") {
    const days = claim.dates.kind === "all_time" ? undefined : daysOf(claim.dates, context);
    return days && formatRange(days, contract.locale);
  }
  const [filter] = filtersIn(claim);
  if (claim.kind !== "filter" || !filter || filter.pattern) return undefined;
  return `${filter.exclude ? "everything but " : ""}${listOf(filter.values)}`;
}

function termOf(claim: Claim): Term | undefined {
  if (claim.kind === "metric") return { metric: claim.name };
  if (claim.kind === "group") return { dimension: claim.dimension };
  const isOneValue = claim.kind === "filter" && claim.values.length === 1;
  return isOneValue ? { dimension: claim.dimension, value: claim.values[0] } : undefined;
}

/** The other name that a gloss suggests for a metric, dimension or value: "socials", out of "on the socials". */
export function aliasFrom({ words, claim }: Gloss, context: ClientContext): Alias | undefined {
  const term = termOf(claim);
  const elements = elementsIn(words, context);
  const own = elements.filter(
    (one) =>
      is(one, "metric") ||
      (is(one, "skipped") &&
        !/^(?:a|an|at|by|each|for|from|in|of|on|our|per|the|to|excluding|without)$/i.test(
          words.slice(one.start, one.end),
        )),
  );
  const phrase = words.slice(own[0]?.start, own.at(-1)?.end).toLowerCase();
  const isName = /^[\p{L}\p{N}][\p{L}\p{N}'’&+/ -]*$/u.test(phrase) && phrase.split(" ").length <= LONGEST_ALIAS;
  const isLeftOut = claim.kind === "filter" && claim.exclude;
  return term && isName && !isLeftOut && own.some((one) => is(one, "skipped")) ? { phrase, term } : undefined;
}
