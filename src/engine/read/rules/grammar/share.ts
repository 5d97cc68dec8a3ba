import { groupBy, unique } from "../../../../lib/collections.ts";
import { isPinned } from "../../../plan/plan.ts";
import { is, type Span } from "../../lexicon/spans.ts";
import { noteSideBySide } from "./apply-filters.ts";
import { combine, type Mention } from "./mentions.ts";
import { cannotFollow, Doubt, type Draft } from "./sentence.ts";

/** Decides which names are the part whose share is wanted, and returns the rest, which narrow the whole. */
export function readShare(draft: Draft, mentions: Mention[]): Mention[] {
  const { sentence, plan } = draft;
  const word = sentence.unused("share")[0];
  sentence.use(...sentence.all("share"));
  const comparesInPercent =
    word &&
    /^(%|percent|percentage)$/.test(word.words) &&
    sentence.wordsNear(word, 1) !== "of" &&
    (sentence.has("change") || plan.comparison !== null);
  if (!word || comparesInPercent) return followUpPart(draft, mentions);

  const before = sentence.before(word);
  // "Impression share" is a platform's own metric, not a share of impressions.
  if (is(before, "metric") && before.singular && sentence.touching(before, word))
    throw cannotFollow(draft, before, word);
  const whole = sentence.wordsNear(word, 1) === "of" ? sentence.after(word) : undefined;
  // After "refunds", "as a % of revenue" is a ratio of the two.
  const isRatio = is(whole, "metric") && plan.metrics.length > 0 && !plan.metrics.includes(whole.name);
  if (isRatio && sentence.says(/\bas an? /)) throw cannotFollow(draft, word, whole);
  const isSplit =
    sentence.all("dimension").some((span) => !draft.labels.has(span)) ||
    (draft.previous !== null && plan.dimensions.some((name) => !isPinned(plan, name)));
  const part = partOf(draft, word, mentions, isSplit);
  if (part.length === 0 && plan.share?.part.length) return followUpPart(draft, mentions);
  plan.share = { part: combine(part) };
  if (part.length === 0 && !isSplit && draft.previous && plan.filters.length > 0 && !sentence.has("grain", "unit")) {
    // The thread's latest filter is the part, and its earlier ones narrow the whole.
    plan.share.part = plan.filters.splice(-1);
    plan.dimensions = plan.dimensions.filter((name) => name !== plan.share?.part[0]?.dimension);
  }
  for (const [dimension, group] of groupBy(part, (mention) => mention.dimension)) {
    plan.filters = plan.filters.filter((filter) => filter.dimension !== dimension || filter.values.length > 1);
    if (group.length > 1) noteSideBySide(draft, dimension, group);
    else if (draft.previous) plan.dimensions = plan.dimensions.filter((name) => name !== dimension);
  }
  return mentions.filter((mention) => !part.includes(mention));
}

function partOf(draft: Draft, word: Span, mentions: Mention[], isSplit: boolean): Mention[] {
  const { sentence } = draft;
  const subject = sentence.all("metric", "pronoun").find((span) => span.start > word.start) ?? word;
  const verb = sentence.all("link").find((span) => span.start > subject.start);
  const owners = mentions.filter(
    ({ span }) =>
      span.start < word.start &&
      sentence.between(span, word).every((link) => is(link, "name", "dimension", "metric", "and", "versus", "link")),
  );
  const predicates = mentions.filter(({ span }) => verb && span.start > verb.start);
  const named = mentions.filter((mention) => !mention.exclude);
  // In "Google spend share by campaign" the rows are the parts, and Google narrows the whole.
  const possessive = owners.some(({ span }) => /['’]s?$/.test(span.text)) || (owners.length > 0 && subject !== word);
  if (isSplit && !possessive)
    return predicates.filter(
      () => !sentence.all("dimension").some((span) => verb && span.start > verb.start && !draft.labels.has(span)),
    );
  const objects = named.filter(({ span }) => span.start > subject.start);
  const part = [owners, predicates, objects, named, mentions].find((group) => group.length > 0) ?? [];
  const positive = part.filter((mention) => !mention.exclude);
  const chosen = positive.length > 0 ? positive : part;
  if (unique(chosen.map((mention) => mention.dimension)).length > 1) {
    throw new Doubt(
      "ambiguous",
      'I cannot tell which name is the part and which the whole. Try "X\'s share of … in Y".',
    );
  }
  return chosen;
}

/** After "Meta's share of spend", "what about Google?" names a new part. */
function followUpPart({ plan, sentence }: Draft, mentions: Mention[]): Mention[] {
  const part = plan.share?.part ?? [];
  // And "all platforms" wants every one's.
  const widened = sentence.all("dimension").find(({ name }) => part.some(({ dimension }) => dimension === name));
  if (widened && mentions.length === 0) {
    plan.share = { part: [] };
    plan.dimensions = unique([...plan.dimensions, widened.name]);
  }
  const replacing = mentions.filter(
    (mention) => !mention.exclude && part.some((filter) => filter.dimension === mention.dimension),
  );
  if (replacing.length > 0) plan.share = { part: combine(replacing) };
  return mentions.filter((mention) => !replacing.includes(mention));
}
