import { keyOf } from "../../lib/text/spelling.ts";
import type { Path, ReportProblem } from "../../lib/yaml/problem.ts";
import { type Calendar, type Day, dayOf, type Occasion, yearOf } from "../calendar/days.ts";
import { readPeriodPhrase } from "../calendar/phrases.ts";
import { labelFor } from "./build-metrics.ts";
import type { ContractFile } from "./schema.ts";

type Written = NonNullable<ContractFile["periods"]>[string];

/** The contract's named periods. `calendar` is the client's, without them. */
export function buildPeriods(file: ContractFile, calendar: Calendar, report: ReportProblem): Occasion[] {
  const owners = new Map<string, string>();
  return Object.entries(file.periods ?? {}).map(([name, written]) => {
    const { label = labelFor(name), aka } = written;
    const names: [string, Path][] = [
      [name, []],
      ...(written.label ? [[label, ["label"]] satisfies [string, Path]] : []),
      ...aka.map((alias, i): [string, Path] => [alias, ["aka", i]]),
    ];
    for (const [words, path] of names) {
      const owner = owners.get(keyOf(words)) ?? name;
      owners.set(keyOf(words), owner);
      const problem = owner === name ? clashOf(words, name, calendar) : `"${words}" names both ${owner} and ${name}.`;
      if (problem) report(["periods", name, ...path], problem, "Use another name.");
    }
    return { name, label, aka, ...datesOf(written) };
  });
}

/** A period may replace a holiday by having its name, but may not change what any other date means. */
function clashOf(words: string, name: string, calendar: Calendar): string | undefined {
  if (keyOf(words) === "") return `"${words}" has no letters or digits.`;
  const meant = readPeriodPhrase(words, calendar);
  if (!meant || (meant.kind === "occasion" && meant.name === name)) return undefined;
  return meant.kind === "occasion"
    ? `"${words}" is a holiday. To give it other dates, call the period ${meant.name}.`
    : `"${words}" already means other dates.`;
}

function datesOf({ from, to }: Written): Pick<Occasion, "once" | "rangeIn"> {
  if (from.length > "MM-DD".length) {
    const once = { from, to };
    return { once, rangeIn: (year) => (year === yearOf(from) ? once : undefined) };
  }
  return { rangeIn: (year) => ({ from: dayIn(year, from), to: dayIn(to < from ? year + 1 : year, to) }) };
}

function dayIn(year: number, monthAndDay: string): Day {
  // The schema allows no day that can be missing but 29 February.
  return dayOf(year, Number(monthAndDay.slice(0, 2)), Number(monthAndDay.slice(3))) ?? `${year}-02-28`;
}
