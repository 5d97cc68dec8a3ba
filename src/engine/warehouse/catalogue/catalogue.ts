import { addTo } from "../../../lib/collections.ts";
import { type Day, latest, type Range } from "../../calendar/days.ts";

/** What one client's data held when it was last looked at. Plain JSON, so that processes can share it. */
export interface CatalogueData {
  /** A source with no rows is absent. One with no date has no range. */
  sources: { source: string; range: Range | null; loadedThrough: Day | null }[];
  values: ValueEntry[];
  /** The days on which a source has the same key more than once. */
  duplicates?: { source: string; day: Day | null }[];
}

export interface ValueEntry {
  source: string;
  dimension: string;
  value: string;
  range: Range | null;
}

/** The days for which a source has anything to say. */
export interface Coverage extends Range {
  /** The last day that is fully loaded. */
  lastDay: Day;
}

export class Catalogue {
  private readonly entries = new Map<string, Map<string, ValueEntry[]>>();

  constructor(readonly data: CatalogueData) {
    for (const entry of data.values) {
      const values = this.entries.get(entry.dimension) ?? new Map<string, ValueEntry[]>();
      this.entries.set(entry.dimension, values);
      addTo(values, entry.value, entry);
    }
  }

  valuesOf(dimension: string): string[] {
    return [...(this.entries.get(dimension)?.keys() ?? [])];
  }

  /** The sources that hold a value, and when. */
  sightingsOf(dimension: string, value: string): ValueEntry[] {
    return this.entries.get(dimension)?.get(value) ?? [];
  }

  duplicatesIn(source: string): (Day | null)[] {
    return (this.data.duplicates ?? [])
      .filter((entry) => entry.source === source)
      .map(({ day }) => day)
      .sort();
  }

  lastRowOf(source: string): Day | undefined {
    return this.data.sources.find((entry) => entry.source === source)?.range?.to;
  }

  hasRows(source: string): boolean {
    return this.data.sources.some((entry) => entry.source === source);
  }

  /** Undefined for a source with no dated rows. */
  coverageOf(source: string): Coverage | undefined {
    const { range, loadedThrough } = this.data.sources.find((entry) => entry.source === source) ?? {};
    if (!range) return undefined;
    const lastDay = loadedThrough ?? range.to;
    return { from: range.from, to: latest([range.to, lastDay]), lastDay };
  }
}
