import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type Holidays from "date-holidays";
import { cached, unique } from "../../lib/collections.ts";
import { keyOf } from "../../lib/text/spelling.ts";
import type { Day } from "./days.ts";

/** Holidays that differ by country, from the date-holidays package, whose data is licensed CC BY-SA 4.0. */

let library: typeof Holidays | undefined;

/** Loading takes half a second, so it waits until a question needs it. */
function open(country: string, region?: string): Holidays {
  // The package's CommonJS build fails on lunar calendars, so its ES module is named by path.
  library ??= createRequire(import.meta.url)(fileURLToPath(import.meta.resolve("date-holidays"))).default;
  const Library = library as typeof Holidays;
  return region ? new Library(country, region) : new Library(country);
}

const lists = new Map<string, { key: string; day: Day }[]>();

function listOf(country: string, year: number, region?: string): { key: string; day: Day }[] {
  return cached(lists, `${country} ${region} ${year}`, () =>
    open(country, region)
      .getHolidays(year, "en")
      .filter(({ substitute }) => !substitute)
      .map(({ name, date }) => ({ key: keyOf(name), day: date.slice(0, 10) })),
  );
}

/** Most of the United Kingdom keeps England's bank holidays. */
const USUAL_REGIONS: Record<string, string> = { GB: "ENG" };

/**
 * The first day of the holiday that has one of these names. Where the country as a whole does not keep it,
 * each day on which a region does.
 */
export function holidayIn(country: string, year: number, names: string[]): Day[] {
  const keys = names.map(keyOf);
  const dayIn = (region?: string): Day | undefined =>
    listOf(country, year, region).find(({ key }) => keys.includes(key))?.day;
  const national = dayIn(USUAL_REGIONS[country]);
  if (national) return [national];
  const regions = Object.keys(open(country).getStates(country) ?? {});
  return unique(regions.flatMap((region) => dayIn(region) ?? []));
}
