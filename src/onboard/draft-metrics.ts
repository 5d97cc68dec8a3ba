import { labelFor } from "../engine/contract/build-metrics.ts";
import { namesIn, parseFormula } from "../engine/contract/formula.ts";
import { unique } from "../lib/collections.ts";
import { keyOf } from "../lib/text/spelling.ts";
import { type DraftSource, isAdPlatform } from "./draft-source.ts";
import { type MetricFile, USUAL_MEASURES, USUAL_RATIOS } from "./usual-measures.ts";

const RESULTS = ["leads", "conversions", "purchases", "orders", "revenue"];

function renamed<T>(record: Record<string, T>, from: string, to: string): Record<string, T> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key === from ? to : key, value]));
}

/** A platform and a shop both report one sale. The client's own system keeps the plain name, so the two are never added. */
export function keepResultsApart(sources: DraftSource[]): DraftSource[] {
  return sources.map((source) => {
    const draft = { ...source, file: { ...source.file } };
    for (const name of RESULTS.filter((one) => one in source.file.measures)) {
      const owner = sources.find((other) => !isAdPlatform(other) && name in other.file.measures);
      if (!owner || owner === source) continue;
      const to = `${isAdPlatform(source) ? "platform" : source.name}_${name}`;
      draft.file.measures = renamed(draft.file.measures, name, to);
      draft.money = renamed(draft.money, name, to);
      draft.review = renamed(draft.review, `measures.${name}`, `measures.${to}`);
    }
    return draft;
  });
}

/** A metric for each measure, and the usual ratios that they allow. `withheld` says why any other was left out. */
export function draftMetrics(sources: DraftSource[]): { metrics: Record<string, MetricFile>; withheld: string[] } {
  const holders = (measure: string): DraftSource[] => sources.filter(({ file }) => measure in file.measures);
  const metrics = new Map<string, MetricFile>();
  for (const name of unique(sources.flatMap(({ file }) => Object.keys(file.measures)))) {
    const isMoney = holders(name).some(({ money }) => name in money);
    const usual =
      USUAL_MEASURES.find((one) => one.name === name)?.metric ?? (isMoney ? { format: "currency" as const } : {});
    const headings = holders(name).flatMap(({ aka }) => aka[name] ?? []);
    const claimed =
      /^(platform_)?revenue$/.test(name) && holders(name).every(isAdPlatform)
        ? ["conversion value", "purchase value"]
        : [];
    // A name cannot begin with a digit, so "3-second plays" needs a label.
    const label = /^n\d/.test(name) ? headings[0] : undefined;
    metrics.set(name, { label, ...usual, aka: [...(usual.aka ?? []), ...headings, ...claimed] });
  }
  const withheld: string[] = [];
  for (const [name, ratio] of USUAL_RATIOS) {
    const parts = namesIn(parseFormula(ratio.formula ?? ""));
    if (metrics.has(name) || !parts.every((part) => holders(part).length > 0)) continue;
    // One platform's conversions under two platforms' spend would read as a real figure.
    const reported = parts.filter((part) => holders(part).some(isAdPlatform));
    const lacking = unique(reported.flatMap(holders)).find(
      ({ file }) => !reported.every((part) => part in file.measures),
    );
    if (lacking)
      withheld.push(`${name} is left out, because ${lacking.file.label} has only one of ${parts.join(" and ")}.`);
    else metrics.set(name, ratio);
  }
  // A word may mean only one thing.
  const taken = new Set(
    [
      ...[...metrics].flatMap(([name, { label }]) => [name, label ?? labelFor(name)]),
      ...sources.flatMap(({ file }) => Object.keys(file.dimensions)),
    ].map(keyOf),
  );
  const entries = [...metrics].map(([name, { aka = [], ...metric }]): [string, MetricFile] => {
    const free = aka.map(String).filter((alias) => !taken.has(keyOf(alias)) && taken.add(keyOf(alias)));
    return [name, free.length > 0 ? { ...metric, aka: free } : metric];
  });
  return { metrics: Object.fromEntries(entries), withheld };
}
