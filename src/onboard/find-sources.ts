import { SetupError } from "../lib/outcomes.ts";
import type { Dataset, DatasetTable } from "./dataset.ts";
import type { DraftSource } from "./draft-source.ts";
import { draftLayout } from "./from-layout.ts";
import { groupTables, inferSource } from "./infer.ts";
import { isCovered, type Layout, matchesOf } from "./layouts.ts";
import { withMissingSpend } from "./missing-spend.ts";
import { type Inferred, isPartOf, withEnd } from "./overlap.ts";
import type { Scopes } from "./scope.ts";

/** Known layouts first, then whatever can be worked out from the other tables. */
export async function findSources(dataset: Dataset, layouts: Layout[], scopes: Scopes): Promise<DraftSource[]> {
  const known: DraftSource[] = [];
  const taken = new Set<DatasetTable>();
  for (const layout of layouts.filter(({ hints }) => !hints)) {
    const claimed = new Set(taken);
    for (const found of matchesOf(layout, dataset.tables)) {
      if (claimed.has([...found.values()][0] as DatasetTable)) continue;
      known.push(...(await draftLayout(layout, found, dataset, scopes)));
      for (const table of [...found.values(), ...dataset.tables.filter((one) => isCovered(layout, one))])
        taken.add(table);
    }
  }
  const hintsFor = (table: DatasetTable): Layout | undefined =>
    layouts.find((layout) => layout.hints && matchesOf(layout, [table]).length > 0);
  const inferred: Inferred[] = [];
  for (const group of groupTables(
    dataset.tables.filter((table) => !taken.has(table)),
    hintsFor,
  )) {
    const source = await inferSource(group, dataset, scopes);
    if (source) inferred.push(source);
  }
  scopes.checkAllFound();

  const kept: Inferred[] = [];
  // Of two reports with the same spend, the one that says more is kept.
  const breadth = ({ file }: Inferred): number => Object.keys(file.measures).length;
  const size = ({ profile }: Inferred): number => Math.round(profile.spend);
  for (const source of inferred.sort((a, b) => size(b) - size(a) || breadth(b) - breadth(a))) {
    let twin: Inferred | undefined;
    for (const other of kept) if (!twin && (await isPartOf(source, other))) twin = other;
    if (!twin) {
      kept.push(source);
      continue;
    }
    dataset.remarks.push(
      `${source.about} was left out: it looks like the same ${source.profile.lead} as ${twin.about}, split another way.`,
    );
    const [own, covered] = [source.profile.days, twin.profile.days];
    if (own && covered && (own.from < covered.from || own.to > covered.to))
      dataset.warnings.push(
        `${source.about} has days outside ${covered.from} to ${covered.to}, which are left out with it. Export ${twin.about} for those days too.`,
      );
  }
  const sources = withMissingSpend([...known, ...kept.map((source) => withEnd(source, kept))], dataset);
  if (sources.length === 0)
    throw new SetupError(["There is nothing to draft a contract from.", ...dataset.remarks].join("\n"));
  return sources.map((source, i) => {
    const earlier = sources.slice(0, i).filter(({ name }) => name === source.name).length;
    return earlier === 0
      ? source
      : {
          ...source,
          name: `${source.name}_${earlier + 1}`,
          file: { ...source.file, label: `${source.file.label} ${earlier + 1}` },
        };
  });
}
