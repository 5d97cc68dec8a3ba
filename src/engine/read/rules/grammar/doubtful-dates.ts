import { yearOf } from "../../../calendar/days.ts";
import { resolvePeriod } from "../../../calendar/period.ts";
import type { SpanOf } from "../../lexicon/spans.ts";
import { cannotFollow, Doubt, type Draft, gapAt } from "./sentence.ts";

/** "From 1 November", "by Friday" and "the last week of it" each mean something other than the dates that they name. */
export function checkStandsAlone(draft: Draft, span: SpanOf<"period">): void {
  const { sentence } = draft;
  const [previous, isDay] = [sentence.wordsNear(span, -1), span.period.kind === "date"];
  if (isDay && previous === "from" && /\d/.test(span.words)) {
    throw new Doubt(
      "ambiguous",
      `Do you mean only ${span.text}, or every day since?`,
      [`on ${span.text}`, `since ${span.text}`],
      gapAt({ start: sentence.message.lastIndexOf("rom", span.start) - 1, end: span.end }, "period"),
    );
  }
  const isDeadline =
    isDay && (previous === "by" || (previous === "for" && /^(this|it)$/.test(sentence.wordsNear(span, -2))));
  const isInsideThread = /^of (it|that)\b/.test(`${sentence.wordsNear(span, 1)} ${sentence.wordsNear(span, 2)}`);
  const isFarEnd = draft.previous !== null && /^(through|thru)$/.test(previous);
  if (isDeadline || isInsideThread || isFarEnd) throw cannotFollow(draft, span);
}

/** Where the day is written first, "Oct 25" is as likely to be October 2025. */
export function checkDayOrYear({ sentence, calendar }: Draft, span: SpanOf<"period">): void {
  const [, since = "", month, digits] = /^(since )?(\p{L}+) (\d\d)$/iu.exec(span.text) ?? [];
  const yearsAgo = yearOf(calendar.today) - Number(`20${digits}`);
  const previous = sentence.wordsNear(span, -1);
  const isDay = span.period.kind === "date" || since !== "";
  if (!isDay || !(yearsAgo >= 0 && yearsAgo <= 2) || previous === "on" || !(calendar.dayFirst || previous === "in"))
    return;
  const choices = [`${since}${month} 20${digits}`, `${since}${digits} ${month}`];
  throw new Doubt("ambiguous", `Do you mean ${choices.join(" or ")}?`, choices, gapAt(span, "period"));
}

/** An unfinished period is only ever compared with the same part of another. */
export function checkLikeForLike({ sentence, plan, calendar }: Draft): void {
  const wantsWhole = /\b(vs|versus|against|to|with|than) (the |last )?(all of|whole|entire|full)\b|\bin full\b/;
  if (!plan.comparison || !plan.period || plan.period.kind === "all_time" || !sentence.says(wantsWhole)) return;
  const { to, naturalEnd } = resolvePeriod(plan.period, calendar);
  if (to < naturalEnd) {
    throw new Doubt(
      "not_understood",
      "I compare an unfinished period only with the same part of another. For the whole of it, ask for each in turn.",
    );
  }
}
