import { monthsBetween, yearOf } from "../../../calendar/days.ts";
import { nextStartOf } from "../../../calendar/period.ts";
import type { ElementOf } from "../elements.ts";
import { gapAt, type ParsedQuestion, Unclear } from "./question.ts";

/** Further off than this, nobody means the month that is coming. */
const MOST_MONTHS_AHEAD = 3;

/** "From 1 November" and "Oct 25" may each mean other dates than the ones that they name. */
export function checkPhrase(question: ParsedQuestion, phrase: ElementOf<"period">): void {
  const { period, lead, words, at } = phrase;
  const { calendar } = question.context;
  const typed = question.textOf(at);
  if (period.kind === "date" && lead === "from" && /\d/.test(words) && !question.has("change", "analysis"))
    throw new Unclear(
      "ambiguous",
      `Do you mean only ${typed}, or every day since?`,
      [`on ${typed}`, `since ${typed}`],
      gapAt(phrase, "period"),
    );

  // After "September", "the first half" may be that month's and not the year's.
  if (question.previous?.period && /\bhalf$/.test(words)) question.doubts.raise();

  // Where the day is written first, "Oct 25" is as likely to be October 2025.
  const [, since = "", month, digits] = /^(since )?(\p{L}+) (\d\d)$/iu.exec(typed) ?? [];
  const yearsAgo = yearOf(calendar.today) - Number(`20${digits}`);
  if (
    (period.kind === "date" || since) &&
    yearsAgo >= 0 &&
    yearsAgo <= 2 &&
    lead !== "on" &&
    (calendar.dayFirst || lead === "in")
  ) {
    const choices = [`${since}${month} 20${digits}`, `${since}${digits} ${month}`];
    throw new Unclear("ambiguous", `Do you mean ${choices.join(" or ")}?`, choices, gapAt(at, "period"));
  }

  // "What are we spending in December?" is about the one to come.
  const isPresent =
    question.all("verb").some(({ tense }) => tense === "present") &&
    question.has("we") &&
    !question.has("target", "analysis");
  const isWeekday = period.kind === "date" && /^[a-z]+$/.test(words);
  const isComing =
    period.kind === "named" &&
    period.unit === "month" &&
    period.year === null &&
    monthsBetween(calendar.today, nextStartOf(period, calendar)) <= MOST_MONTHS_AHEAD;
  if ((isPresent || /do we have|have we got/i.test(question.message)) && (isWeekday || isComing))
    question.doubts.raise();
}
