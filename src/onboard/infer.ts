import { groupBy, unique } from "../lib/collections.ts";
import { SetupError } from "../lib/outcomes.ts";
import { identifier, stringLiteral } from "../lib/sql/statement.ts";
import { capitalised, listOf } from "../lib/text/english.ts";
import { type Roles, rolesOf } from "./column-roles.ts";
import { type Dataset, type DatasetColumn, type DatasetTable, tableSql } from "./dataset.ts";
import { type DraftSource, type SourceFile, slugOf } from "./draft-source.ts";
import type { Layout } from "./layouts.ts";
import { draftPartition, isPartitionedBy } from "./partition.ts";
import { Profile } from "./profile.ts";
import type { Scopes } from "./scope.ts";
import { currencyInName, scaleOf, signInHeading } from "./units.ts";

/** Tables of one layout, which become one source. */
export interface TableGroup {
  tables: [DatasetTable, ...DatasetTable[]];
  roles: Roles;
  layout?: Layout;
}

const PLATFORMS: [RegExp, string][] = [
  [/google|adwords|gads/i, "Google"],
  [/facebook|meta(?![a-z])|instagram|(^|[^a-z])fb([^a-z]|$)/i, "Meta"],
  [/linkedin/i, "LinkedIn"],
  [/tiktok/i, "TikTok"],
  [/(^|[^a-z])bing|microsoft/i, "Microsoft"],
];

const platformOf = ({ name }: DatasetTable): string | undefined =>
  PLATFORMS.find(([pattern]) => pattern.test(name))?.[1];

function usedBy({ dates, accounts, currency, counted, measures, dimensions, ids }: Roles): DatasetColumn[] {
  return unique([
    ...dates.slice(0, 1),
    ...accounts,
    ...(currency ? [currency] : []),
    ...ids,
    ...(counted?.id ? [counted.id] : []),
    ...dimensions.values(),
    ...[...measures.values()].map(({ column }) => column),
  ]);
}

export function groupTables(
  tables: DatasetTable[],
  layoutOf: (table: DatasetTable) => Layout | undefined,
): TableGroup[] {
  const signature = (table: DatasetTable): string =>
    JSON.stringify(
      usedBy(rolesOf(table))
        .map((one) => [one.name.toLowerCase(), one.currency, one.codes, signInHeading(one), scaleOf(one)].join())
        .sort(),
    );
  return [...groupBy(tables, signature).values()].map((same) => {
    const group = same as TableGroup["tables"];
    return { tables: group, roles: rolesOf(group[0]), layout: layoutOf(group[0]) };
  });
}

/** A source from the columns' names and values. Undefined, with a remark, where there is nothing to count. */
export async function inferSource(
  group: TableGroup,
  dataset: Dataset,
  scopes: Scopes,
): Promise<(DraftSource & { profile: Profile }) | undefined> {
  const { tables, roles, layout } = group;
  const [first] = tables;
  const names = listOf(tables.map(({ name }) => name));
  const skip = (why: string): undefined => void dataset.remarks.push(`${names} was left out: ${why}.`);
  const needed = [...roles.dates.slice(0, 1), ...[...roles.measures.values()].map(({ column }) => column)].map(
    ({ name }) => name,
  );
  const [fault] = tables.flatMap(({ columns }) =>
    columns.flatMap((column) => (needed.includes(column.name) && column.fault) || []),
  );
  if (fault) throw new SetupError(fault);
  const { counted } = roles;
  if (roles.measures.size === 0 && !counted) return skip("no column looks like something to add up");

  const platforms = tables.map(platformOf);
  const namesPlatforms = !roles.dimensions.has("platform") && platforms.every(Boolean) && unique(platforms).length > 1;
  const selects = tables.map((table, i) => {
    const columns = [
      ...usedBy(roles).map(({ name }) => identifier(name)),
      ...(namesPlatforms ? [`${stringLiteral(platforms[i] ?? "")} AS platform`] : []),
    ];
    return `SELECT ${columns.join(", ")}\nFROM ${tableSql(table.name)}${table.required ? ` WHERE ${table.required}` : ""}`;
  });
  const scope = await scopes.of(names, `(${selects.join(" UNION ALL ")})`, roles.accounts);
  if (!scope) return skip("it has none of this client's accounts");
  const profile = await Profile.of(group, scope, dataset);
  if (profile.rows === 0) return skip("it has no rows");

  const review: DraftSource["review"] = {};
  const hasRepeats = await profile.dropRepeats();
  const { date, doubt, gotcha, grain } = profile.dating();
  if (doubt) review[date ? "date" : "label"] = doubt;
  const platform =
    roles.measures.has("spend") && !roles.dimensions.has("platform")
      ? (layout?.hints?.platform ?? platforms[0])
      : undefined;
  const dimensions = {
    ...(namesPlatforms ? { platform: "platform" } : platform ? { platform: stringLiteral(platform) } : {}),
    ...Object.fromEntries([...profile.dimensions()].map(([name, column]) => [name, identifier(column.name)])),
  };
  let sql = tables.length > 1 ? selects.join("\nUNION ALL\n") : undefined;
  const readable = tableSql(first.name) + (first.required ? ` WHERE ${first.required}` : "");
  const renamed = date && (await profile.renames(date));
  if (renamed) {
    const latest = `FIRST_VALUE(${renamed.name}) OVER (PARTITION BY ${renamed.id} ORDER BY ${date} DESC)`;
    sql = `SELECT *, IF(${renamed.id} IS NULL, ${renamed.name}, ${latest}) AS latest_campaign\nFROM ${sql ? `(\n${sql}\n)` : readable}`;
    Object.assign(dimensions, { campaign: "latest_campaign" });
  }

  const measures: SourceFile["measures"] = {};
  if (counted?.id && (hasRepeats || counted.hasLines)) {
    measures[counted.name] = { count_distinct: identifier(counted.id.name) };
    review[`measures.${counted.name}`] = `Rows with the same ${counted.id.name} count as one.`;
  } else if (counted?.hasLines) {
    dataset.warnings.push(`${names} lists items, and has no id to group them by, so ${counted.name} are not counted.`);
    if (roles.measures.size === 0) return skip("no column looks like something to add up");
  } else if (counted) {
    measures[counted.name] = "1";
    review[`measures.${counted.name}`] = "Each row counts as one. For rows that repeat, write { count_distinct: id }.";
  }
  const [money, aka]: [DraftSource["money"], DraftSource["aka"]] = [{}, {}];
  for (const [name, { column, isMoney, scale, isSingleRow, guess }] of profile.measures()) {
    const expression = identifier(column.name) + (scale ?? "");
    measures[name] = isSingleRow ? { single_row: expression } : expression;
    if (guess) review[`measures.${name}`] = guess;
    if (isMoney) money[name] = currencyInName(column) ?? profile.currency() ?? column.currency ?? signInHeading(column);
    if (/^[\p{L}\d -]+$/u.test(column.heading) && !scale) aka[name] = column.heading.toLowerCase();
  }
  const label = layout?.hints?.label ?? (tables.length > 1 ? capitalised(sharedName(tables)) : first.name);
  const whereWith = (required?: string): string | undefined =>
    [...scope, ...(required ? [required] : [])].join(" AND ") || undefined;
  const pruning = await draftPartition(first, { date, sql, where: whereWith(first.required) }, dataset);
  if (pruning?.doubt) review.partition = pruning.doubt;
  // Where no filter on days meets the table's demand for one, it has to be part of every read, dry runs included.
  if (first.required && !pruning && !isPartitionedBy(first, date)) sql ??= `SELECT *\nFROM ${readable}`;
  const file: SourceFile = {
    label,
    ...(sql ? { sql: `${sql}\n` } : { table: first.name }),
    where: whereWith(sql ? undefined : first.required),
    date,
    grain,
    partition: pruning?.partition,
    key: date && roles.measures.has("spend") ? await profile.key(date) : undefined,
    gotcha: [layout?.hints?.gotcha, gotcha].filter(Boolean).join(" ") || undefined,
    dimensions,
    measures,
  };
  const leftOut = [...groupBy(roles.leftOut, ([, why]) => why)].map(
    ([why, some]) =>
      `${listOf(
        some.map(([{ name }]) => name),
        "and",
        12,
      )} (${why})`,
  );
  return {
    name: slugOf(label) || "data",
    about: layout ? `${layout.name}: ${names}` : names,
    file,
    review,
    money,
    aka,
    leftOut,
    profile,
  };
}

/** The words that all the tables' names have. */
function sharedName(tables: DatasetTable[]): string {
  const [first = [], ...others] = tables.map(({ name }) => slugOf(name).split("_"));
  return (
    first.filter((word) => /^[a-z]{3}/.test(word) && others.every((words) => words.includes(word))).join(" ") ||
    "exports"
  );
}
