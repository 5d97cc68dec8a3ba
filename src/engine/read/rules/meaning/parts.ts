import { DATE_KINDS, type Element, has, is, isContent } from "../elements.ts";
import type { Doubts } from "./question.ts";

/** Cuts a message into its questions. */

const endsSentence = (element: Element): boolean => is(element, "break") && !/^[,(/)|-]$/.test(element.mark);

/** Whether these elements ask for something of their own, and do not only qualify what came before. */
function hasCore(elements: Element[]): boolean {
  const isLimited = (at: number): boolean =>
    is(
      elements.slice(at + 1).find((one) => !is(one, "verb", "name", "change")),
      "limit",
    );
  const namesMetric = elements.some((one, at) => is(one, "metric") && one.role === "asked" && !isLimited(at));
  const picksRows =
    has(elements, "rows", "streak") &&
    has(elements, "rank", "limit", "change") &&
    (has(elements, "metric") ||
      has(elements, "ask") ||
      elements.some((one) => is(one, "rows") && (one.lead === "which" || one.lead === "count")));
  return (
    namesMetric ||
    picksRows ||
    elements.some((one) => (is(one, "analysis") && !one.isWeak) || is(one, "target", "saved"))
  );
}

/** Runs of elements that each begin at an "and" or at punctuation. */
function chunksOf(elements: Element[]): Element[][] {
  const chunks: Element[][] = [[]];
  for (const element of elements) {
    if (is(element, "and", "break") && chunks.at(-1)?.some((one) => !is(one, "and", "break", "courtesy", "also")))
      chunks.push([]);
    chunks.at(-1)?.push(element);
  }
  return chunks;
}

/** "Spend, leads and CPL" is one question. */
function continuesList(part: Element[], chunk: Element[]): boolean {
  const last = part.findLast((one) => !is(one, "courtesy", "break"));
  const words = chunk.filter(
    (one) => !is(one, "and", "break", "courtesy", "also", "average") && !(is(one, "ask") && one.how === "many"),
  );
  const [first] = is(words[0], "total") && !has(part, "name") ? words.slice(1) : words;
  // "Google clicks and leads for Bondi" gives each its own name.
  const hasOwnNames =
    part.some((one) => is(one, "name") && !one.lead) &&
    chunk.some((one) => is(one, "name") && one.role === "keep") &&
    has(chunk, "ask");
  return is(last, "metric") && is(first, "metric") && !chunk.some(endsSentence) && !hasOwnNames;
}

/** Each question's own elements, with those that were said once for all of them. */
export function partsOf(elements: Element[], doubts: Doubts): Element[][] {
  const parts: Element[][] = [[]];
  for (const chunk of chunksOf(elements)) {
    const current = parts.at(-1) as Element[];
    if (hasCore(current) && hasCore(chunk) && !continuesList(current, chunk)) parts.push([...chunk]);
    else current.push(...chunk);
  }
  if (parts.length === 1) return parts;

  // "For October: …" stands before all of them.
  const first = parts[0] as Element[];
  const opening = first.findLastIndex((one, at) => is(one, "break") && !hasCore(first.slice(0, at)));
  const preamble = first.splice(0, opening + 1).filter(isContent);
  const merged = mergeBare(parts, doubts);
  const dated = merged.filter((part) => has(part, ...DATE_KINDS));
  const onlyDates =
    dated.length === 1
      ? (dated[0] ?? []).filter(
          (one, at, all) => is(one, ...DATE_KINDS) || (is(one, "versus") && is(all[at + 1], ...DATE_KINDS)),
        )
      : [];
  if (dated.length > 1 && dated.length < merged.length && !has(preamble, ...DATE_KINDS)) doubts.raise();
  // A comparison may belong to its own question, or to all.
  if (onlyDates.length > 1 && merged.length > 1) doubts.raise();
  return merged.map((part) => {
    const shared = has(part, ...DATE_KINDS)
      ? preamble.filter((one) => !is(one, ...DATE_KINDS))
      : [...preamble, ...(has(preamble, ...DATE_KINDS) ? [] : onlyDates)];
    return [
      ...part,
      ...(shared.length > 0 ? [{ kind: "break" as const, mark: ",", start: 0, end: 0 }] : []),
      ...shared,
    ];
  });
}

/** A question that is only a metric shares its neighbour's names: "Google spend, and how many leads did it get?" */
function mergeBare(parts: Element[][], doubts: Doubts): Element[][] {
  const isBare = (part: Element[]): boolean => part.filter(isContent).every((one) => is(one, "metric"));
  const isNarrowed = (part: Element[]): boolean =>
    part.filter(isContent).some((one) => !is(one, "metric", "total", ...DATE_KINDS));
  const merged: Element[][] = [];
  for (const part of parts) {
    const before = merged.at(-1);
    if (!before) {
      merged.push(part);
      continue;
    }
    const isOwnQuestion = has(part, "ask") || part.some(endsSentence);
    // "The top 3 by orders, and how many altogether?" adds up those three. "In total" may mean the whole account.
    const addsUp = has(part, "total") && part.filter(isContent).every((one) => is(one, "metric", "total"));
    if (addsUp && has(before, "rank", "limit")) {
      doubts.raise();
      before.push(...part);
    } else if (
      isBare(part) &&
      (has(part, "pronoun") || !has(part, "we") || !isNarrowed(before)) &&
      !has(before, "analysis", "target", "saved")
    ) {
      if (isOwnQuestion && !has(part, "pronoun") && isNarrowed(before)) doubts.raise();
      before.push(...part.filter((one) => !is(one, "pronoun")));
    } else if (
      isBare(before) &&
      !part.some(endsSentence) &&
      !has(part, "analysis", "target", "rank", "limit", "share", "saved")
    ) {
      if (isNarrowed(part)) doubts.raise();
      before.push(...part);
    } else {
      // "Google spend in October and clicks in September" may be Google's clicks.
      if (
        has(before, "name") &&
        !has(part, "name") &&
        (has(part, "pronoun") || (!isOwnQuestion && !has(part, "total")))
      )
        doubts.raise();
      merged.push(part);
    }
  }
  return merged;
}
