import type { Parameters } from "../../lib/sql/statement.ts";
import type { Baseline } from "../calendar/comparison.ts";
import type { Day, Range } from "../calendar/days.ts";
import type { Contract, Metric, Source } from "../contract/contract.ts";
import type { Note } from "./notes.ts";
import type { Analysis, Filter } from "./request.ts";
import type { RowOrder, Stage } from "./stage.ts";

/** An Analysis with everything decided: exact dates, names and sources. The compiler needs nothing else. */
export interface Query extends Pick<Analysis, "dimensions" | "grain" | "filters" | "steps"> {
  /** What the steps do, in the order in which they apply. */
  stages: Stage[];
  metrics: MetricQuery[];
  /** Null when no source has a date. */
  period: Range | null;
  /** Days that are left out. */
  gaps: Range[];
  /** Whether rows with no date count too. */
  allTime: boolean;
  baseline: Baseline | null;
  /** Filters that narrow the figures but not the whole that they are a share of. */
  part: Filter[];
  order: RowOrder | null;
  /** By dimension and then by name, the other ways in which the data spells it. */
  spellings: Map<string, Map<string, string[]>>;
  /** Read only to find rows with none of a metric, such as a campaign that ran and got nothing. */
  rosters: Source[];
  /** Sources that stop before the period does. */
  stale: Source[];
  notes: Note[];
  /** Whether a fresher catalogue could change the dates or names, so that it is worth another look first. */
  leansOnCatalogue: boolean;
}

export interface MetricQuery {
  metric: Metric;
  /** For each measure, the sources to read. */
  sources: Map<string, Source[]>;
  /** The same for the whole, in a share. */
  wholeSources: Map<string, Source[]>;
  /** A formula may cover fewer days than the period, when one of its sources is behind. */
  range: Range | null;
  baseline: Range | null;
  /** Outside these days there is no data, which a trend must not show as zero. */
  known: Range | null;
  /** The first day with data, whatever the period. A step that looks back must stop there. */
  firstDay?: Day;
}

export interface Compilation {
  contract: Contract;
  query: Query;
  parameters: Parameters;
}

/** The named metric, or else the first. */
export function metricIn({ metrics }: Query, name: string | undefined): MetricQuery {
  const found = metrics.find(({ metric }) => metric.name === name) ?? metrics[0];
  if (!found) throw new Error("A query has no metric");
  return found;
}

/** Whether some step keeps only some of the rows. */
export const picksRows = ({ stages }: Query): boolean => stages.some((stage) => stage.sift);

export const foldOf = ({ stages }: Query): Stage["fold"] => stages.find((stage) => stage.fold)?.fold;
