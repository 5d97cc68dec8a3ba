import type { Analysis } from "../../../plan/request.ts";
import { type Element, is, isContent } from "../elements.ts";
import { analysesOf } from "./analysis.ts";
import { type Doubts, ParsedQuestion } from "./question.ts";

/** Whether it can be said of a saved question without making it another question. */
function qualifies(element: Element): boolean {
  if (is(element, "rows")) return element.lead === "by" || element.lead === "each";
  return is(
    element,
    "period",
    "earlier",
    "overTime",
    "vaguePeriod",
    "withoutDates",
    "name",
    "versus",
    "or",
    "compare",
    "split",
    "forClient",
    "chart",
  );
}

/**
 * A saved question's parts, each with the message's dates and names applied as a follow-up's would be. `earlier` is the
 * question that the message goes on from, whose dates and names hold unless the message has its own.
 */
export function withQualifiers(
  parts: Analysis[],
  elements: Element[],
  earlier: Analysis | undefined,
  { message, context, doubts }: Pick<ParsedQuestion, "message" | "context"> & { doubts: Doubts },
): Analysis[] {
  const [, ...others] = elements.filter((one) => is(one, "saved"));
  doubts.leaveOut(
    ...others,
    ...elements.filter((one) => isContent(one) && !is(one, "saved", "correction") && !qualifies(one)),
  );
  // "How" and "which" ask for the saved question itself. As a follow-up they would ask for a summary or a list.
  const edit = elements.filter(
    (one) => qualifies(one) || is(one, "and", "only", "break") || (is(one, "ask") && one.how === "many"),
  );
  return parts.flatMap((part) => {
    const start = earlier ? goingOnFrom(earlier, part) : part;
    if (!edit.some((one) => qualifies(one) || is(one, "ask"))) return start;
    return analysesOf(new ParsedQuestion(message, edit, context, start, doubts));
  });
}

function goingOnFrom({ period, without, filters }: Analysis, part: Analysis): Analysis {
  const own = part.filters.map(({ dimension }) => dimension);
  return {
    ...part,
    period: period ?? part.period,
    filters: [...part.filters, ...filters.filter(({ dimension }) => !own.includes(dimension))],
    ...(without && { without }),
  };
}
