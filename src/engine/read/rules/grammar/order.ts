import { metricOf } from "../../../contract/contract.ts";
import { isPinned, keysOf, type Plan } from "../../../plan/plan.ts";
import { is, type Span, type SpanOf } from "../../lexicon/spans.ts";
import { asksOfWinner } from "../picked.ts";
import { rankByChange } from "./change.ts";
import type { Group } from "./groups.ts";
import { cannotFollow, Doubt, type Draft, twoQuestions } from "./sentence.ts";

const DEFAULT_LIMIT = 10;

const isVague = (span: SpanOf<"rank" | "comparative">): boolean =>
  span.direction === "top" || span.direction === "bottom";
const hasOneRow = (plan: Plan): boolean => keysOf(plan).every((key) => isPinned(plan, key));
const listsAll = (span: Span): boolean => /^(rank|leaderboard|league)/.test(span.words);

/** Rankings and sorts. */
export function readOrder(draft: Draft, groups: Group[]): void {
  const { sentence, plan, previous } = draft;
  const comparesRows = !plan.comparison && !sentence.unused("versus").length;
  const words = sentence.unused("rank", ...(comparesRows ? (["comparative"] as const) : []));
  const sort = sentence.unused("sort")[0];
  const [first] = words;
  if (!first && !sort) {
    keepOrder(draft, groups);
    return;
  }
  if (keysOf(plan).length === 0) {
    if (is(first, "comparative")) return;
    throw new Doubt(
      "ambiguous",
      `"${(first ?? sort)?.text}" among what? Name a breakdown too, such as "which day" or "by …".`,
    );
  }
  sentence.use(...words, sort);
  if (first) checkHasRivals(draft);
  const directions = new Set(words.filter((span) => !isVague(span)).map((span) => span.direction));
  const pickers = words.filter((span) => !(is(span, "rank") && span.onlySorts) && !listsAll(span));
  const ends = pickers.filter(isVague);
  const reversesTop =
    ends.length > 0 &&
    words.some(
      (span) =>
        is(span, "rank") && span.onlySorts && /lowest|worst/.test(span.direction) === (ends[0]?.direction === "top"),
    );
  if (directions.size > 1 || new Set(ends.map((span) => span.direction)).size > 1 || reversesTop) {
    throw new Doubt(
      "ambiguous",
      'I can give one end of a ranking at a time, or the whole of it if you ask me to "rank" them.',
    );
  }
  if (ranksTwice(draft, pickers)) throw twoQuestions();
  const count = readCount(draft, words, groups);
  const subjects = groups.filter((group) => !group.isFrame);
  const onlyOrders =
    (pickers.length === 0 ||
      sort !== undefined ||
      words.some(listsAll) ||
      is(pickers[0], "comparative") ||
      (draft.sideBySide.length > 0 && subjects.every((group) => draft.sideBySide.includes(group.key)))) &&
    count === undefined;
  const inherited = groups.length === 0 && previous?.order?.ranked ? previous.order.limit : undefined;
  const several =
    subjects.some((group) => group.plural) ||
    sentence.says(/\b(ones|performers|spenders)\b/) ||
    (subjects.length === 0 && ends.length > 0 && sentence.says(/\bare\b|\bby\b/) && groups.length > 0);
  const ranked =
    (pickers.length > 0 && !(is(pickers[0], "comparative") && draft.sideBySide.length > 0)) ||
    words.some(listsAll) ||
    count !== undefined;
  plan.order = {
    metric:
      metricFor(draft, [...words, ...(sort ? [sort] : [])]) ??
      (sentence.has("metric") ? null : (plan.order?.metric ?? null)),
    direction: [...directions][0] ?? ends[0]?.direction ?? (ranked ? "top" : "highest"),
    byChange: false,
    ranked: ranked || (plan.order?.ranked ?? false),
    limit: count ?? (onlyOrders ? (ranked ? null : (inherited ?? null)) : (inherited ?? (several ? DEFAULT_LIMIT : 1))),
    within:
      subjects.length > 0
        ? keysOf(plan).filter((key) => !subjects.some((group) => group.key === key))
        : (plan.order?.within ?? []),
  };
  if (!ranked && previous?.order?.limit && groups.length === 0 && sentence.has("sort") && directions.size > 0)
    throw cannotFollow(draft, ...words);
  // "Monthly ROAS for the top 3" picks the three once, and a Plan would pick them again in each month.
  if (
    first &&
    plan.order.within.length > 0 &&
    /^(for|of) the$/.test(`${sentence.wordsNear(first, -2)} ${sentence.wordsNear(first, -1)}`)
  )
    throw twoQuestions();
  rankByChange(draft, plan.order);
  const judged = plan.order.metric ?? plan.metrics[0];
  const price = words.find((span) => is(span, "rank") && span.price);
  if (price && judged && metricOf(draft.contract, judged).format !== "currency") throw cannotFollow(draft, price);
  // A new ranking is among all the rows again, not only the one that the thread had narrowed to.
  if (ranked && !sentence.has("name"))
    plan.filters = plan.filters.filter(
      (filter) => filter.exclude || filter.values.length > 1 || !plan.dimensions.includes(filter.dimension),
    );
}

/** In "did any campaign beat Brand Search?" the name is a yardstick. As a filter it would win a race of one. */
function checkHasRivals({ sentence, plan, labels }: Draft): void {
  const name = sentence
    .all("name")
    .find(({ matches }) => matches.some(({ dimension }) => plan.dimensions.includes(dimension)));
  if (hasOneRow(plan) && name && !labels.has(sentence.after(name) as Span)) {
    throw new Doubt(
      "not_understood",
      `I cannot set the others against ${name.text} alone. Ask me to rank them all, and it will be among them.`,
    );
  }
}

/** "Top campaign by spend and top campaign by leads". */
function ranksTwice({ sentence }: Draft, [first, second]: Span[]): boolean {
  if (!first || !second) return false;
  const links = sentence.between(first, second);
  const [own, next] = [
    links.find((span) => is(span, "metric")),
    sentence.all("metric").find(({ start }) => start > second.start),
  ];
  return (
    links.some((span) => is(span, "and", "comma")) && is(own, "metric") && next !== undefined && own.name !== next.name
  );
}

/** A follow-up that says nothing of order keeps it, as far as it still applies. */
function keepOrder(draft: Draft, groups: Group[]): void {
  const { sentence, plan, previous } = draft;
  if (!plan.order) return;
  const splitsWinner = plan.order.limit === 1 && groups.length > 0 && previous?.dimensions.length === 0;
  if (plan.grain && plan.grain === previous?.grain && (splitsWinner || asksOfWinner(sentence, plan)))
    throw new Doubt("ambiguous", `Which ${plan.grain} do you mean? Please ask again with its dates.`);
  const count = readCount(draft, [], groups);
  const hasNewTimeFrame = groups.length > 0 && plan.grain !== previous?.grain && plan.dimensions.length > 0;
  // "Just Brand Search" after a ranking of campaigns leaves nothing to rank.
  const isAlone = hasOneRow(plan);
  if (isAlone || (sentence.has("all") && !sentence.has("dimension")))
    plan.order = isAlone ? null : { ...plan.order, limit: null };
  else if (hasNewTimeFrame && plan.order.limit !== null) {
    throw new Doubt(
      "ambiguous",
      `Do you want the ranking for each ${plan.grain}, or a trend? Please ask it as a whole question.`,
    );
  } else {
    const asksBreakdown = groups.some((group) => group.isFrame) && plan.order.limit === 1;
    plan.order = asksBreakdown
      ? null
      : {
          ...plan.order,
          limit: count ?? plan.order.limit,
          within: plan.order.within.filter((key) => keysOf(plan).includes(key)),
        };
  }
}

function readCount({ sentence, previous }: Draft, words: Span[], groups: Group[]): number | undefined {
  const count = sentence.unused("number").find((number) => {
    const isBeside = words.some((word) => sentence.touching(word, number) || sentence.touching(number, word));
    const countsRows = groups.some((group) => sentence.after(number, "name") === group.span);
    const standsAlone = words.length === 0 && Boolean(previous?.order?.limit) && sentence.says(/\b(make|show|give)\b/);
    return (
      !number.unit && Number.isInteger(number.value) && number.value > 0 && (isBeside || countsRows || standsAlone)
    );
  });
  sentence.use(count);
  return count?.value;
}

/** The metric that a ranking word points at: "most leads", "top campaigns by CPL". Null for the first one asked for. */
function metricFor({ sentence, plan }: Draft, words: Span[]): string | null {
  const metrics = sentence.all("metric").filter((span) => plan.metrics.includes(span.name));
  const pointedAt =
    metrics.find((span) => words.includes(sentence.before(span, "number", "total", "average") as Span) && !span.verb) ??
    metrics.find(
      (span) =>
        is(sentence.before(span, "total"), "by") &&
        !plan.thresholds.some((threshold) => threshold.metric === span.name && metrics.length > 1),
    ) ??
    metrics.find((span) => words.some((word) => sentence.touching(word, span) || sentence.touching(span, word))) ??
    metrics.find((span) => words.some((word) => word.start < span.start));
  return pointedAt && pointedAt.name !== plan.metrics[0] ? pointedAt.name : null;
}
