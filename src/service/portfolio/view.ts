import type { Answer, Content } from "../../engine/answer/answer.ts";
import { warningOn } from "../../engine/ask/verdict-marks.ts";
import { formatRange } from "../../engine/calendar/format.ts";
import type { Contract } from "../../engine/contract/contract.ts";
import type { Column } from "../../engine/plan/compile/columns.ts";
import type { Request } from "../../engine/plan/request.ts";
import { listOf } from "../../lib/text/english.ts";

/** One client's answers. The first is the one that its line shows, and that a follow-up or a thumbs-down is about. */
export interface ClientLine {
  contract: Contract;
  answer: Answer;
  request: Request | null;
  /** Any that were asked beside it. */
  others: Answer[];
}

/** One way to show a portfolio. */
export interface PortfolioLayout {
  /** What each client is asked, in words. */
  question: string;
  /** What to run in place of reading the words, and then beside it. */
  requests?(contract: Contract): [Request, ...Request[]];
  compose(lines: ClientLine[]): Omit<Content, "status"> & Partial<Content>;
}

/** Every cell is text, since the clients share no currency or locale. */
export const textColumns = (labels: Record<string, string>): Column[] =>
  Object.entries(labels).map(([name, label]) => ({ name, label, format: "text" }));

export const datesOf = ({ answer, contract }: ClientLine): string =>
  answer.period ? formatRange(answer.period, contract.locale) : "";

export const namesOf = (lines: ClientLine[]): string =>
  listOf(
    lines.map(({ contract }) => contract.name),
    "and",
    5,
  );

/** What must stay beside a client's figure when its own answer is not shown. */
export function warningsOn({ verdict, stale_sources: stale = [], events = [] }: Answer): string[] {
  return [
    warningOn(verdict) ?? [],
    stale.map((source) => `${source} is behind`),
    events.slice(0, 2).map(({ text }) => `Noted: ${text}`),
  ].flat();
}
