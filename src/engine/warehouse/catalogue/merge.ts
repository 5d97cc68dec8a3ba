import { add, type Day, earliest, latest } from "../../calendar/days.ts";
import type { CatalogueData, ValueEntry } from "./catalogue.ts";

/** Putting together what several surveys found. */

export function partOf({ sources, values, duplicates = [] }: CatalogueData, name: string): CatalogueData {
  const isOwn = ({ source }: { source: string }): boolean => source === name;
  return { sources: sources.filter(isOwn), values: values.filter(isOwn), duplicates: duplicates.filter(isOwn) };
}

export function joined(parts: CatalogueData[]): CatalogueData {
  return {
    sources: parts.flatMap(({ sources }) => sources),
    values: parts.flatMap(({ values }) => values).sort((a, b) => (a.value < b.value ? -1 : a.value > b.value ? 1 : 0)),
    duplicates: parts.flatMap(({ duplicates = [] }) => duplicates),
  };
}

/**
 * One source's history, with its days since `from` as they are now. Undefined if it has lost its last days or grown
 * backwards, since then it has been reloaded and its older days cannot be trusted either.
 */
export function withRecent(earlier: CatalogueData, recent: CatalogueData, from: Day): CatalogueData | undefined {
  const [[before], [now]] = [earlier.sources, recent.sources];
  if (!before?.range || !now?.range || now.range.to < before.range.to || now.range.from < before.range.from)
    return undefined;
  const keyOf = ({ dimension, value }: ValueEntry): string => `${dimension} ${value}`;
  const values = new Map(recent.values.map((entry) => [keyOf(entry), entry]));
  for (const entry of earlier.values) {
    if (!entry.range || entry.range.from >= from) continue;
    const to = values.get(keyOf(entry))?.range?.to ?? earliest([entry.range.to, add(from, -1, "day")]);
    values.set(keyOf(entry), { ...entry, range: { from: entry.range.from, to } });
  }
  // The row that was loaded last may be an old one.
  const loaded = [before.loadedThrough, now.loadedThrough].filter((day) => day !== null);
  const range = { from: before.range.from < from ? before.range.from : now.range.from, to: now.range.to };
  const duplicates = [...(earlier.duplicates ?? []), ...(recent.duplicates ?? [])];
  return {
    sources: [{ source: now.source, range, loadedThrough: loaded.length > 0 ? latest(loaded) : null }],
    values: [...values.values()],
    duplicates: [...new Map(duplicates.map((entry) => [entry.day, entry])).values()],
  };
}
