import type { Offset } from "../calendar/comparison.ts";
import type { Range } from "../calendar/days.ts";
import type { Metric, Source } from "../contract/contract.ts";
import type { Order, Plan, Threshold } from "./plan.ts";

/** A Plan with everything decided: exact dates, and which sources to read. The compiler needs nothing else. */
export interface Query extends Omit<Plan, "metrics" | "period" | "comparison" | "thresholds" | "order"> {
  metrics: MetricQuery[];
  /** Null when no source has a date. */
  period: Range | null;
  /** Whether rows with no date count too. */
  allTime: boolean;
  baseline: (Range & { offset: Offset }) | null;
  thresholds: (Threshold & { metric: string })[];
  order: (Omit<Order, "direction"> & { metric: string; descending: boolean }) | null;
  /** Read only to find rows with none of a metric, such as a campaign that ran and got nothing. */
  rosters: Source[];
  /** Sources that stop before the period does. */
  stale: Source[];
  notes: string[];
  /** Whether a fresher catalogue could change the dates, so that it is worth another look first. */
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
}
