import { unique } from "../../../../lib/collections.ts";
import { metricOf } from "../../../contract/contract.ts";
import { type StepOf, stepOf } from "../../../plan/request.ts";
import { type Direction, type Element, is } from "../elements.ts";
import { rises } from "./limits.ts";
import { type ParsedQuestion, Unclear } from "./question.ts";
import type { Group } from "./rows.ts";

const DEFAULT_LIMIT = 10;

export type Ordering = StepOf<"rank"> | StepOf<"sort">;

export interface Rows {
  metrics: string[];
  /** Every key of the result. */
  keys: string[];
  /** Those that this message named. */
  groups: Group[];
  /** Dimensions whose names stand side by side. */
  contrasted: string[];
}

const isVague = (direction: Direction): boolean => direction === "top" || direction === "bottom";

/** The ranking or sort that the message asks for, or the thread's as far as it still applies. */
export function orderingOf(question: ParsedQuestion, rows: Rows, isComparing: boolean): Ordering | undefined {
  const { previous, doubts } = question;
  const earlier = previous ? (stepOf(previous, "rank") ?? stepOf(previous, "sort")) : undefined;
  const comparatives = isComparing || rows.keys.length === 0 ? [] : question.take("comparative");
  const [ranks, sorts] = [question.take("rank"), question.take("sort")];
  const words = [...ranks, ...sorts, ...comparatives];
  const [first] = words;
  if (!first) return earlier && carriedOver(question, earlier, rows);
  if (rows.keys.length === 0)
    throw new Unclear(
      "ambiguous",
      `"${question.textOf(first)}" among what? Name a breakdown too, such as "which day" or "by …".`,
    );

  const stated = unique(words.flatMap(({ direction }) => (direction && !isVague(direction) ? direction : [])));
  const pickers = ranks.filter(({ listsAll }) => !listsAll);
  const ends = unique(pickers.map(({ direction }) => direction).filter(isVague));
  // "Top 3, lowest first" picks by one end and sorts by the other.
  const reverses = sorts.some(
    ({ direction }) => direction && ends.length > 0 && /lowest|worst/.test(direction) === (ends[0] === "top"),
  );
  if (stated.length > 1 || ends.length > 1 || reverses || pickers.length - ends.length > 1 || pickers.length > 2)
    throw new Unclear(
      "ambiguous",
      'I can give one end of a ranking at a time, or the whole of it if you ask me to "rank" them.',
    );

  const subjects = rows.groups.filter(({ isSubject }) => isSubject);
  const count =
    ranks.find(({ limit }) => limit)?.limit ?? subjects.find(({ element }) => element?.limit)?.element?.limit;
  const place = ranks.find((rank) => rank.place)?.place;
  const inherits = rows.groups.length === 0 && earlier !== undefined;
  const onlyResizes = inherits && pickers.length === 0 && sorts.length === 0 && count !== undefined;
  const named = basisOf(question, words) ?? (inherits && !question.has("metric") ? earlier.metric : null);
  const metric = named === rows.metrics[0] ? null : named;
  const judged = metric ?? rows.metrics[0];
  if (
    judged &&
    ranks.some(({ isPrice }) => isPrice) &&
    metricOf(question.context.contract, judged).format !== "currency"
  )
    doubts.raise();

  const isRanked = ranks.length > 0 || count !== undefined || (comparatives.length > 0 && rows.contrasted.length === 0);
  const within =
    subjects.length > 0
      ? rows.keys.filter((key) => !subjects.some((group) => group.key === key))
      : (earlier?.within ?? []);
  checkWithin(question, rows, within, first);
  const direction =
    stated[0] ??
    ends[0] ??
    sorts.find((sort) => sort.direction)?.direction ??
    (onlyResizes ? earlier.direction : undefined) ??
    (isRanked ? "top" : "highest");
  const ordering = { metric, within, ...byChangeOf(question, direction, judged, inherits && earlier.byChange) };
  if (!isRanked) {
    if (earlier?.kind !== "rank" || !inherits) return { kind: "sort", ...ordering };
    // After "top 3 by spend", "sort by CPL" may keep the three or choose again.
    if (earlier.limit) doubts.raise();
    return { ...earlier, ...ordering };
  }
  if (place) return { kind: "rank", ...ordering, limit: null, place };

  const isAmongNamed = rows.contrasted.length > 0 && subjects.every(({ key }) => rows.contrasted.includes(key));
  const showsAll = pickers.length === 0 || sorts.length > 0 || ranks.some(({ listsAll }) => listsAll) || isAmongNamed;
  const isSeveral =
    subjects.some(({ plural }) => plural) ||
    ranks.some(({ plural }) => plural) ||
    (subjects.length === 0 && ends.length > 0 && rows.groups.some(({ key, unit }) => !unit && key));
  const inherited = inherits && earlier.kind === "rank" && !earlier.place ? earlier.limit : undefined;
  if (comparatives.length > 0) doubts.raise();
  const limit =
    count ?? (showsAll && comparatives.length === 0 ? null : (inherited ?? (isSeveral ? DEFAULT_LIMIT : 1)));
  return { kind: "rank", ...ordering, limit };
}

/** The metric that a ranking goes by: "most leads", "spent the most", "top campaigns by CPL". */
function basisOf(question: ParsedQuestion, words: Element[]): string | null {
  const metrics = question.all("metric").filter(({ role }) => role !== "drop");
  const unlimited = metrics.filter((one) => !is(question.after(one, "verb"), "limit"));
  const follows = (one: Element): boolean =>
    words.includes(question.before(one, "total", "average", "name", "ask", "change", "period") as Element) ||
    isAfterGrain(question, one, words);
  const found =
    unlimited.find((one) => one.form !== "verb" && one.role === "asked" && follows(one)) ??
    unlimited.find(({ role }) => role === "basis") ??
    unlimited.find((one) => follows(one) || words.includes(question.after(one) as Element)) ??
    unlimited.find((one) => words.some((word) => question.precedes(word, one)));
  if (!found && unique(unlimited.map(({ name }) => name)).length > 1) question.doubts.raise();
  return found?.name ?? null;
}

/** "Highest daily revenue". */
function isAfterGrain(question: ParsedQuestion, metric: Element, words: Element[]): boolean {
  const before = question.before(metric, "name");
  return is(before, "rows") && before.lead === "each" && words.includes(question.before(before) as Element);
}

/** "Biggest drop" and "grew most" rank the change from one period to the other. */
function byChangeOf(
  question: ParsedQuestion,
  direction: Direction,
  metric: string | undefined,
  wasByChange: boolean,
): Pick<Ordering, "direction" | "byChange"> {
  const [change] = question.free("change");
  if (!change) return { direction, byChange: wasByChange && !question.has("metric") };
  question.use(change);
  const up = rises(question, change.direction, metric);
  if (up === undefined || !/^(?:highest|top)$/.test(direction) || question.has("share")) question.doubts.raise();
  return { direction: up === false ? "lowest" : "highest", byChange: true };
}

function checkWithin(question: ParsedQuestion, { groups, keys }: Rows, within: string[], word: Element): void {
  // "Monthly ROAS for the top 3" picks the three once, and a Request would pick them again in each month.
  const frames = groups.filter(({ key }) => within.includes(key));
  const restarts = frames.every(
    ({ element }) =>
      element &&
      (element.lead === "each" || element.lead === "by") &&
      (question.precedes(word, element) || !/^(?:for|of)\b/i.test(question.textOf(word))),
  );
  if (!restarts || frames.length < within.length - (question.previous?.steps.length ? within.length : 0))
    question.doubts.raise();
  if (keys.length > 1 && within.length === 0 && question.has("rank") && groups.every(({ isSubject }) => !isSubject))
    question.doubts.raise();
}

/** A follow-up that says nothing of order keeps it, unless it asks for other rows. */
function carriedOver(question: ParsedQuestion, earlier: Ordering, { keys, groups }: Rows): Ordering | undefined {
  if (keys.length === 0) return undefined;
  const replacesMetric =
    question.has("metric") && !question.has("also") && !question.all("metric").some(({ role }) => role === "with");
  const kept = {
    ...earlier,
    metric: replacesMetric ? null : earlier.metric,
    within: earlier.within.filter((key) => keys.includes(key)),
  };
  // After "CPL of the top 3 by spend", "what about clicks?" may be shown for the same three or rank anew.
  if (replacesMetric && earlier.metric !== null && !question.all("metric").some(({ role }) => role === "basis"))
    question.doubts.raise();
  if (kept.kind === "sort") return kept;
  if (question.has("all") && !question.has("period", "name")) return { ...kept, limit: null };
  if (groups.every(({ isSubject }) => isSubject)) return { ...kept, limit: groups[0]?.element?.limit ?? kept.limit };
  // After a ranking, "by platform" may rank the platforms, or give up the ranking.
  question.doubts.raise();
  return undefined;
}
