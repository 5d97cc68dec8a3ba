import { overlaps } from "../calendar/days.ts";
import { SetupError } from "../outcomes.ts";
import type { Dataset, Table } from "./dataset.ts";
import type { DraftSource } from "./draft-source.ts";
import { draftLayout } from "./from-layout.ts";
import { groupTables, inferSource } from "./infer.ts";
import { isCovered, type Layout, matchesOf } from "./layouts.ts";
import type { Profile } from "./profile.ts";
import type { Scopes } from "./scope.ts";

type Inferred = DraftSource & { profile: Profile };

/** Known layouts first, then whatever can be worked out from the other tables. */
export async function findSources(dataset: Dataset, layouts: Layout[], scopes: Scopes): Promise<DraftSource[]> {
  const known: DraftSource[] = [];
  const taken = new Set<Table>();
  for (const layout of layouts.filter(({ hints }) => !hints)) {
    const claimed = new Set(taken);
    for (const found of matchesOf(layout, dataset.tables)) {
      if (claimed.has([...found.values()][0] as Table)) continue;
      known.push(...(await draftLayout(layout, found, dataset, scopes)));
      for (const table of [...found.values(), ...dataset.tables.filter((one) => isCovered(layout, one))])
        taken.add(table);
    }
  }
  const hintsFor = (table: Table): Layout | undefined =>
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
  for (const source of inferred.sort((a, b) => b.profile.spend - a.profile.spend)) {
    const twin = kept.find((other) => isSameSpend(source, other));
    if (twin)
      dataset.remarks.push(
        `${source.about} was left out: it looks like the same spend as ${twin.about}, split another way.`,
      );
    else kept.push(source);
  }
  const sources = [...known, ...kept];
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

/** A campaign report and a keyword report of one account. The larger is the whole of it. */
function isSameSpend(a: Inferred, b: Inferred): boolean {
  if (!(a.profile.spend > 0) || (a.profile.days && b.profile.days && !overlaps(a.profile.days, b.profile.days)))
    return false;
  const [platform, other] = [a, b].map(({ file }) =>
    file.dimensions.platform?.startsWith("'") ? file.dimensions.platform : undefined,
  );
  if (platform && other) return platform === other && a.file.where === b.file.where && a.money.spend === b.money.spend;
  return b.profile.spend - a.profile.spend <= b.profile.spend * 0.005;
}
