import { counted, listOf } from "../../lib/text/english.ts";
import type { Day, Range } from "../calendar/days.ts";
import { formatDay, formatRange } from "../calendar/format.ts";

/** What resolving a question can find worth saying, by code. Sources and metrics go by their labels. */
interface NoteData {
  default_period: { period: Range };
  stepped_back: { unit: string };
  like_for_like: null;
  same_weekdays: null;
  earlier_has_no_gap: null;
  today: null;
  behind: { source: string; lastDay: Day };
  shortened: { metric: string; days: Range };
  no_rows: { source: string };
  starts_late: { source: string; firstDay: Day };
  unsettled: { source: string; days: number };
  gotcha: { text: string };
  lacks: { sources: string[]; what: string; so: keyof typeof WITHOUT_DIMENSION };
  idle: { names: string[]; period: Range; run: Range };
  none_to_exclude: { names: string };
}

export type Note<Code extends keyof NoteData = keyof NoteData> = { [C in Code]: { code: C; data: NoteData[C] } }[Code];

const WITHOUT_DIMENSION = {
  left_out: "and so is left out",
  not_split: "and is shown as (not split)",
  whole_only: "so it counts only towards the whole",
};

const WORDS: { [C in keyof NoteData]: (data: NoteData[C], locale: string) => string } = {
  default_period: ({ period }, locale) =>
    `No dates were given, so this is the default period: ${formatRange(period, locale)}.`,
  stepped_back: ({ unit }) => `This ${unit} only began today, so this is the whole of the previous one.`,
  like_for_like: () => "The period is unfinished, so it is compared with the same stretch of the earlier one.",
  same_weekdays: () => "A year is taken as 52 weeks, so that the weekdays match.",
  earlier_has_no_gap: () => "No days are left out of the earlier period.",
  today: () => "Today is incomplete, so its figures will change.",
  behind: ({ source, lastDay }, locale) =>
    `${source} is behind: its last day is ${formatDay(lastDay, locale)}, so later days are missing from it.`,
  shortened: ({ metric, days }, locale) =>
    `${metric} uses only ${formatRange(days, locale)}, the days that all its sources cover.`,
  no_rows: ({ source }) => `${source} has no rows at all.`,
  starts_late: ({ source, firstDay }, locale) => `${source} has data only from ${formatDay(firstDay, locale)}.`,
  unsettled: ({ source, days }) =>
    `${source} figures for the last ${counted(days, "day")} are not settled and may still change.`,
  gotcha: ({ text }) => text,
  lacks: ({ sources, what, so }) =>
    `${listOf(sources)} ${sources.length > 1 ? "have" : "has"} no ${what}, ${WITHOUT_DIMENSION[so]}.`,
  idle: ({ names, period, run }, locale) =>
    `There are no rows for ${listOf(names)} in ${formatRange(period, locale)}, only from ${formatDay(run.from, locale)} to ${formatDay(run.to, locale)}.`,
  none_to_exclude: ({ names }) => `There are no ${names} to leave out.`,
};

export function noteText<Code extends keyof NoteData>({ code, data }: Note<Code>, locale: string): string {
  return WORDS[code](data, locale);
}

/** Each said once. */
export function noteTexts(notes: Note[], locale: string): string[] {
  return [...new Set(notes.map((note) => noteText(note, locale)))];
}
