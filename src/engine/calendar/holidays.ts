import { AskBack } from "../../lib/outcomes.ts";
import { wordsOf } from "../../lib/text/spelling.ts";
import { holidayIn } from "./country-holidays.ts";
import { add, type Day, type Occasion, type Range, weekdayOf } from "./days.ts";

/** The holidays and retail days that can be asked for. Their names are here, so that reading a question loads no data. */

type Rule = (year: number, country: string | undefined, names: string[]) => Range | undefined;

const daysFrom = (day: Day, first = 0, last = first): Range => ({
  from: add(day, first, "day"),
  to: add(day, last, "day"),
});

function on(monthAndDay: string): Rule {
  return (year) => daysFrom(`${year}-${monthAndDay}`);
}

/** Retail days everywhere follow the Thanksgiving of the United States, the fourth Thursday of November. */
function fromThanksgiving(first: number, last?: number): Rule {
  return (year) => {
    const soonest = `${year}-11-22`;
    return daysFrom(add(soonest, (11 - weekdayOf(soonest)) % 7, "day"), first, last);
  };
}

/** A country's own list comes first, since Orthodox countries keep Easter on another day. */
function fromEaster(first: number, last?: number): Rule {
  return (year, country = "GB") => {
    const [sunday] = [country, "GB"].flatMap((one) => holidayIn(one, year, ["Easter Sunday", "Easter"]));
    return sunday ? daysFrom(sunday, first, last) : undefined;
  };
}

const byCountry: Rule = (year, country, names) => {
  const [day, other] = country ? holidayIn(country, year, names) : [];
  if (other) throw new AskBack("ambiguous", `${names[0]} differs from region to region. Which date do you mean?`);
  return day ? daysFrom(day) : undefined;
};

/** Each rule, with its holiday's name and then other names. A stored period holds the first, so it never changes. */
const RULES: [Rule, string, ...string[]][] = [
  [fromThanksgiving(1), "Black Friday"],
  [fromThanksgiving(1, 4), "Black Friday weekend", "BFCM", "BFCM weekend", "Cyber weekend"],
  [fromThanksgiving(2), "Small Business Saturday"],
  [fromThanksgiving(4), "Cyber Monday"],
  [fromThanksgiving(0, 4), "Cyber Week", "Cyber Five", "Cyber 5"],
  [fromThanksgiving(5), "Giving Tuesday"],
  [on("01-01"), "New Year's Day", "New Year's", "New Year Day"],
  [on("02-14"), "Valentine's Day", "Valentine's", "St Valentine's Day"],
  [on("03-17"), "St Patrick's Day", "Saint Patrick's Day", "St Paddy's Day"],
  [on("10-31"), "Halloween"],
  [on("11-05"), "Bonfire Night", "Guy Fawkes Night"],
  [on("11-11"), "Singles' Day"],
  [on("12-24"), "Christmas Eve", "Xmas Eve"],
  [on("12-25"), "Christmas Day", "Xmas Day"],
  [on("12-26"), "Boxing Day", "St Stephen's Day"],
  [on("12-31"), "New Year's Eve", "NYE"],
  [fromEaster(-2), "Good Friday"],
  [fromEaster(-1), "Easter Saturday"],
  [fromEaster(0), "Easter Sunday", "Easter Day"],
  [fromEaster(1), "Easter Monday"],
  [fromEaster(-2, 1), "Easter weekend", "Easter long weekend", "Easter bank holiday weekend"],
  [byCountry, "Mother's Day", "Mothering Sunday"],
  [byCountry, "Father's Day"],
  [byCountry, "Thanksgiving", "Thanksgiving Day"],
  [byCountry, "Labour Day", "Labor Day", "Workers' Day"],
  [byCountry, "Independence Day"],
  [byCountry, "National Day", "National Holiday"],
  [byCountry, "King's Birthday", "Queen's Birthday"],
  [byCountry, "Early May bank holiday", "May Day bank holiday", "May Day", "First Monday in May"],
  [byCountry, "Spring bank holiday", "Late May bank holiday"],
  [byCountry, "June bank holiday", "First Monday in June"],
  [byCountry, "Summer bank holiday", "August bank holiday", "First Monday in August"],
  [byCountry, "October bank holiday", "Last Monday in October"],
  [byCountry, "Martin Luther King Day", "Martin Luther King Jr Day", "MLK Day"],
  [byCountry, "Presidents' Day", "Washington's Birthday"],
  [byCountry, "Memorial Day"],
  [byCountry, "Juneteenth"],
  [byCountry, "Columbus Day", "Indigenous Peoples' Day"],
  [byCountry, "Veterans Day"],
  [byCountry, "Remembrance Day", "Armistice Day"],
  [byCountry, "Canada Day"],
  [byCountry, "Victoria Day"],
  [byCountry, "Australia Day"],
  [byCountry, "Anzac Day"],
  [byCountry, "Melbourne Cup Day", "Melbourne Cup"],
  [byCountry, "Waitangi Day"],
  [byCountry, "Matariki"],
  [byCountry, "Ascension Day"],
  [byCountry, "Whit Monday"],
  [byCountry, "All Saints' Day"],
  [byCountry, "Bastille Day"],
  [byCountry, "Lunar New Year", "Chinese New Year"],
  [byCountry, "Diwali", "Deepavali"],
];

export const HOLIDAYS: Occasion[] = RULES.map(([rule, label, ...aka]) => ({
  name: wordsOf(label).join("_"),
  label,
  aka,
  rangeIn: (year, country) => rule(year, country, [label, ...aka]),
}));
