import type { Quantity } from "../../../lib/text/tokens.ts";
import type { Grain } from "../../calendar/days.ts";
import type { Period } from "../../calendar/period.ts";
import type { Earlier } from "../../calendar/phrases.ts";
import type { Order, Threshold } from "../../plan/plan.ts";

/** Real values that a typed name could mean. Values that differ only in case or punctuation are one name. */
export interface NameMatch {
  dimension: string;
  values: string[];
  exact: boolean;
}

/** The grammar's words, by the job that they do. */
export type Role =
  | "again"
  | "all"
  | "also"
  | "and"
  | "average"
  | "by"
  | "comma"
  | "compare"
  | "count"
  | "define"
  | "exclude"
  | "excluded"
  | "forget"
  | "money"
  | "swap"
  | "cutoff"
  | "help"
  | "include"
  | "link"
  | "none"
  | "only"
  | "or"
  | "out"
  | "pronoun"
  | "share"
  | "sort"
  | "split"
  | "stop"
  | "total"
  | "trend"
  | "versus"
  | "which"
  | "with"
  | "between";

export type Meaning =
  | { kind: "metric"; name: string; singular?: boolean; verb?: boolean }
  | { kind: "dimension"; name: string; plural: boolean }
  | { kind: "name"; matches: NameMatch[]; doubtful?: boolean }
  | { kind: "period"; period: Period }
  | { kind: "vague_period"; choices: string[] }
  | ({ kind: "earlier" } & Earlier)
  | { kind: "over_time"; unit: "week" | "month" | "quarter" | "year" }
  | { kind: "grain"; unit: Grain }
  | { kind: "unit"; unit: Grain; plural: boolean }
  | ({ kind: "number" } & Quantity)
  | { kind: "rank"; direction: Order["direction"]; price?: boolean; onlySorts?: boolean }
  | { kind: "comparative"; direction: Order["direction"] }
  | { kind: "change"; direction?: Order["direction"] }
  | { kind: "operator"; operator: Threshold["operator"]; trailing?: boolean }
  | { kind: Role }
  | { kind: "filler" }
  | { kind: "unknown" };

/** A stretch of the message and what it means. */
export type Span = Meaning & {
  /** As typed. */
  text: string;
  /** Folded words, joined by spaces. */
  words: string;
  start: number;
  end: number;
  /** Joined to the span before it by a hyphen. */
  hyphenated?: boolean;
};

export type Kind = Span["kind"];
export type SpanOf<K extends Kind> = Span & { kind: K };

export function is<K extends Kind>(span: Span | undefined, ...kinds: K[]): span is SpanOf<K> {
  return span !== undefined && (kinds as Kind[]).includes(span.kind);
}

/** The kinds that say what to count, of what, or when. */
export const SUBJECTS = [
  "metric",
  "dimension",
  "name",
  "period",
  "vague_period",
  "earlier",
  "over_time",
  "grain",
] as const;
