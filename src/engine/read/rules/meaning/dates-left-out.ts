import { monthOf, yearOf } from "../../../calendar/days.ts";
import { type Period, rangeOf } from "../../../calendar/period.ts";
import { datesOf } from "./compare-dates.ts";
import type { ParsedQuestion } from "./question.ts";

/** "October without 13-15". Bare days are in the month that the period lies in. */
export function datesLeftOut(question: ParsedQuestion, period: Period | null): Period[] {
  const { calendar } = question.context;
  const said = question.take("withoutDates").flatMap((element): Period[] => {
    if (!("days" in element.period)) return [element.period];
    const { from, to } = datesOf(period, question.context);
    if (from.slice(0, 7) !== to.slice(0, 7)) {
      question.doubts.leaveOut(element);
      return [];
    }
    const [first, last] = element.period.days.map((day) => ({
      kind: "date" as const,
      year: yearOf(from),
      month: monthOf(from),
      day,
    }));
    for (const point of [first, last]) if (point) rangeOf(point, calendar, calendar.today);
    return first && last ? [first.day === last.day ? first : { kind: "between", from: first, to: last }] : [];
  });
  // Dates left out of the thread's period say nothing of a new one.
  return [...(question.has("period") ? [] : (question.previous?.without ?? [])), ...said];
}
