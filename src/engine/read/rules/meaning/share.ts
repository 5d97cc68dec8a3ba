import { unique } from "../../../../lib/collections.ts";
import { type Filter, stepOf } from "../../../plan/request.ts";
import { type Element, is } from "../elements.ts";
import { combine, type Named } from "./names.ts";
import type { ParsedQuestion } from "./question.ts";

export interface Share {
  /** Undefined where no share is wanted, and empty for each row's share. */
  part?: Filter[];
  /** The names that narrow the whole. */
  rest: Named[];
  /** The thread's filters, less any that has become the part. */
  inherited: Filter[];
}

/** Decides which names are the part whose share is wanted, and which narrow the whole. */
export function shareOf(question: ParsedQuestion, names: Named[]): Share {
  const { previous, doubts } = question;
  const inherited = previous?.filters ?? [];
  const [word] = question.take("share");
  const earlier = previous && stepOf(previous, "share")?.part;
  // In "the change as a percentage" the word only says how to show a comparison.
  const isOfChange = question.has("change") || Boolean(previous && stepOf(previous, "compare"));
  if (!word || (isOfChange && /(?:%|percent|percentage)$/i.test(question.textOf(word))))
    return followUp(question, names, earlier ?? undefined, inherited);

  const [before, after] = [question.before(word), question.after(word)];
  // "The percentage of days over 100" counts rows, and is no share of a metric.
  const counted = question.after(word, "name");
  if (
    is(counted, "rows") &&
    counted.lead === "bare" &&
    counted.plural &&
    /\bof\b/i.test(question.textOf({ start: word.start, end: counted.end }))
  ) {
    doubts.leaveOut(word);
    return followUp(question, names, undefined, inherited);
  }
  // "Impression share" is a platform's own metric, and "as a % of revenue" after refunds is a ratio of the two.
  if (is(before, "metric") && before.form === "singular") doubts.raise();
  if (is(after, "metric") && /^as /i.test(question.textOf(word))) {
    const shown =
      previous?.metrics ??
      question
        .all("metric")
        .filter((one) => one !== after)
        .map(({ name }) => name);
    if (shown.some((name) => name !== after.name)) doubts.raise();
  }

  const hasOwnRows = question.all("rows").some(({ key, lead }) => key.dimension && lead !== "all");
  const isPinned = (name: string): boolean =>
    inherited.some(({ dimension, values, exclude }) => dimension === name && !exclude && values.length === 1);
  const isSplit = hasOwnRows || Boolean(previous?.dimensions.some((name) => !isPinned(name)));
  const part = partOf(question, word, names, isSplit);
  if (part.length === 0 && earlier?.length) return followUp(question, names, earlier, inherited);
  // The thread's latest filter is the part, and its earlier ones narrow the whole.
  if (part.length === 0 && !isSplit && inherited.length > 0 && !question.has("rows"))
    return { part: inherited.slice(-1), rest: names, inherited: inherited.slice(0, -1) };
  return {
    part: combine(part),
    rest: names.filter((name) => !part.includes(name)),
    inherited: inherited.filter(
      ({ dimension, values }) => values.length > 1 || !part.some((name) => name.dimension === dimension),
    ),
  };
}

function partOf(question: ParsedQuestion, word: Element, names: Named[], isSplit: boolean): Named[] {
  const follows =
    (anchor: Element | undefined) =>
    (element: Element): boolean =>
      anchor !== undefined && question.precedes(anchor, element);
  const subject = question.all("metric", "pronoun").find(follows(word)) ?? word;
  const verb = question.all("verb").find(follows(subject));
  const owners = names.filter(
    ({ element }) =>
      question.precedes(element, word) &&
      !element.lead &&
      question.between(element, word).every((link) => is(link, "name", "metric", "and", "versus", "verb", "period")),
  );
  const predicates = names.filter(({ element }) => follows(verb)(element) && element.lead !== "rows");

  // In "Google spend share by campaign" the rows are the parts, and Google narrows the whole.
  const isOwned =
    owners.length > 0 && (subject !== word || /['’]s?$/.test(question.textOf(owners[0]?.element ?? word)));
  if (isSplit && !isOwned)
    return question.all("rows").some((rows) => follows(verb)(rows) && rows.lead !== "by" && rows.lead !== "each")
      ? []
      : predicates;

  const named = names.filter(({ exclude }) => !exclude);
  const objects = named.filter(({ element }) => follows(subject)(element));
  const candidates = [owners, predicates, objects, named, names].find((group) => group.length > 0) ?? [];
  const positive = candidates.filter(({ exclude }) => !exclude);
  const part = positive.length > 0 ? positive : candidates;
  // "Came from Meta in Canada" may be Meta's share of Canada, or their share of everything.
  if (unique(part.map(({ dimension }) => dimension)).length > 1) question.doubts.raise();
  return part;
}

/** After "Meta's share of spend", "what about Google?" names a new part, and "by platform" wants every one's. */
function followUp(question: ParsedQuestion, names: Named[], part: Filter[] | undefined, inherited: Filter[]): Share {
  const isOfPart = (dimension: string | undefined): boolean =>
    Boolean(part?.some((filter) => filter.dimension === dimension));
  if (question.all("rows").some(({ key }) => isOfPart(key.dimension))) return { part: [], rest: names, inherited };
  const replacing = names.filter(({ exclude, dimension }) => !exclude && isOfPart(dimension));
  return {
    part: replacing.length > 0 ? combine(replacing) : part,
    rest: names.filter((name) => !replacing.includes(name)),
    inherited,
  };
}
