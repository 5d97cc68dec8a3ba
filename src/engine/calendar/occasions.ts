import { AskBack } from "../../lib/outcomes.ts";
import { joinWords, keyOf } from "../../lib/text/spelling.ts";
import type { Cursor } from "../../lib/text/tokens.ts";
import { type Calendar, type Day, type Occasion, type Range, yearOf } from "./days.ts";
import { HOLIDAYS } from "./holidays.ts";

/** The client's own come first, so that one can take a holiday's name. */
const occasionsOf = (calendar: Calendar): Occasion[] => [...(calendar.periods ?? []), ...HOLIDAYS];

export function occasionNamed(name: string, calendar: Calendar): Occasion | undefined {
  return occasionsOf(calendar).find((one) => one.name === name);
}

/** The occasion that starts in `year`. Without a year, the latest that has begun by `notAfter`. */
export function rangeOfOccasion(name: string, year: number | null, calendar: Calendar, notAfter: Day): Range {
  const occasion = occasionNamed(name, calendar);
  if (!occasion)
    throw new AskBack("not_understood", `The contract no longer has a period "${name}". Which dates do you mean?`);
  if (occasion.once && year === null) return occasion.once;
  for (const one of year === null ? [yearOf(notAfter), yearOf(notAfter) - 1] : [year]) {
    const range = occasion.rangeIn(one, calendar.country);
    if (range && (year !== null || range.from <= notAfter)) return range;
  }
  const which = year === null ? occasion.label : `${occasion.label} ${year}`;
  throw new AskBack("not_understood", `I have no dates for ${which} for this client. Which dates do you mean?`);
}

type Spelling = { key: string; name: string };

const spellings = new WeakMap<Occasion[], Spelling[]>();

function spellingsOf(occasions: Occasion[]): Spelling[] {
  const found =
    spellings.get(occasions) ??
    occasions.flatMap(({ name, label, aka }) => [name, label, ...aka].map((words) => ({ key: keyOf(words), name })));
  spellings.set(occasions, found);
  return found;
}

/** Steps over the longest name of an occasion that is next, whatever its spacing and punctuation. */
export function readOccasionName(cursor: Cursor, { periods }: Calendar): string | undefined {
  let candidates = [...(periods ? spellingsOf(periods) : []), ...spellingsOf(HOLIDAYS)];
  let found: { name: string; end: number } | undefined;
  let said = "";
  for (let at = cursor.at; candidates.length > 0; at++) {
    const token = cursor.tokens[at];
    if (!token || (token.kind === "mark" && !/^[-.'’&/]$/.test(token.text))) break;
    if (token.kind === "mark" && said === "" && token.text !== "-") break;
    if (token.kind === "mark") continue;
    said = joinWords([said, token.key]);
    candidates = candidates.filter(({ key }) => key.startsWith(said));
    const name = candidates.find(({ key }) => key === said)?.name;
    if (name) found = { name, end: at + 1 };
  }
  if (found) cursor.at = found.end;
  return found?.name;
}
