import type { Column, Table } from "./dataset.ts";
import { slugOf } from "./draft-source.ts";
import { USUAL_MEASURES } from "./usual-measures.ts";

/** What a table's columns are, going by their names and types alone. */

const words = (list: string): RegExp => new RegExp(`(^|_)(${list.trim().split(/\s+/).join("|")})(_|$)`);

const RATE =
  words(`ctr cpc cpm cpa cpl cpv cpp cpi ecpm cvr cac ltv roas roi romi aov rate rates ratio avg average mean median per pct percent
  percentage share score frequency position rank ranking rating index margin viewability measurability price probability min max duration`);
const IDENTIFIER = words(
  "id ids uuid guid gclid fbclid code number no key sku hash url link urls year month week quarter day date hour age lat lon latitude longitude version",
);
const LEVEL = words(
  "budget budgets bid target cap limit balance cumulative running followers subscribers stock unique users visitors",
);
const PERSONAL =
  words(`email mail phone mobile_number telephone tel firstname lastname surname fullname username address street postcode zip postal ip dob birth birthday
  birthdate ssn passport iban notes? comments? message description owner (first|last|full|given|family|contact|customer|user|lead|patient|billing|shipping)_name ^name$ ^(contact|customer|person|user|patient)$`);
const SETTING = words(
  "status reasons? delivery currency budget bid strategy setting attribution timezone zone result objective",
);
const MONEY = words("value amount cost fee fees revenue profit refunds? discounts? tax mrr arr commission total");
const NOT_THE_DAY = words(
  "end ends ended stop updated modified synced extracted loaded birth deleted expires expiry due last",
);
const CURRENCY_CODES = new Set(
  Intl.supportedValuesOf("currency").filter((code) => !/^(ALL|TOP|TRY|CUP|MAD|GEL|PEN|BOB|SOS)$/.test(code)),
);

const isNumber = ({ type }: Column): boolean => type === "integer" || type === "decimal";

/** The code in a heading such as "Spend (USD)". */
export function currencyInName({ name }: Column): string | undefined {
  return slugOf(name)
    .toUpperCase()
    .split("_")
    .findLast((word) => CURRENCY_CODES.has(word));
}

/** The name without what connectors and exports put around it. */
function coreOf(column: Column): string {
  return slugOf(column.name)
    .replace(
      new RegExp(`(^|_)(in_)?(micros?|cents|${currencyInName(column)?.toLowerCase() ?? "micros"})(?=_|$)`, "g"),
      "",
    )
    .replace(/^_?(metrics|segments|property|properties|total|num|number_of|no_of|of|sum_of|sum)_/, "")
    .replace(/^_/, "");
}

export interface MeasureColumn {
  column: Column;
  isMoney: boolean;
  /** Divides the column to give whole units. */
  scale?: string;
  isSingleRow?: boolean;
  guess?: string;
}

export interface Roles {
  /** Best first. */
  dates: Column[];
  accounts: Column[];
  currency?: Column;
  measures: Map<string, MeasureColumn>;
  /** Candidates, until their values have been seen. */
  dimensions: Map<string, Column>;
  ids: Column[];
  leftOut: Map<Column, string>;
}

function whyNotSummed(column: Column): string | undefined {
  const core = coreOf(column);
  if (column.type === "percent" || RATE.test(core) || /\/|%/.test(column.heading)) return "rates";
  if (IDENTIFIER.test(core.replace("link_click", "click")) || /^column(_\d+)?$|^unnamed/.test(core) || !core)
    return "ids";
  return LEVEL.test(core) ? "not additive" : undefined;
}

function findMeasures(columns: Column[], leftOut: Map<Column, string>): Map<string, MeasureColumn> {
  const measures = new Map<string, MeasureColumn>();
  const scaleOf = ({ name }: Column): string | undefined =>
    /micros?($|_)/i.test(name) ? "1e6" : /cents$/i.test(name) ? "100" : undefined;
  const free = (): Column[] =>
    columns.filter((column) => ![...measures.values()].some((taken) => taken.column === column));
  // A column with a bad cell is text, and still has to be found, so that the cell can be named.
  const summable = (): Column[] =>
    free().filter((column) => (isNumber(column) || column.fault) && !whyNotSummed(column));
  for (const { name, columns: spellings, guess, isMoney = false } of USUAL_MEASURES) {
    const [sure] = spellings.flatMap((spelling) =>
      summable().filter((one) => new RegExp(`^(${spelling})$`).test(coreOf(one))),
    );
    const column = sure ?? summable().find((one) => guess?.test(coreOf(one)) && !/time/.test(one.name));
    if (column)
      measures.set(name, { column, isMoney, scale: scaleOf(column), guess: sure ? undefined : `Is this ${name}?` });
  }
  for (const column of free().filter((one) => isNumber(one) || one.type === "percent")) {
    const core = coreOf(column);
    const isMoney = Boolean(column.currency ?? currencyInName(column) ?? scaleOf(column)) || MONEY.test(core);
    const why = PERSONAL.test(core)
      ? "personal"
      : (whyNotSummed(column) ?? (column.type === "decimal" && !isMoney ? "unclear" : undefined));
    if (core === "reach") measures.set("reach", { column, isMoney: false, isSingleRow: true });
    else if (why || measures.has(core) || words("reach").test(core)) leftOut.set(column, why ?? "not additive");
    else measures.set(core, { column, isMoney, scale: scaleOf(column), guess: "Does it add up across rows?" });
  }
  return measures;
}

function findDates(columns: Column[]): Column[] {
  const rankOf = (column: Column): number =>
    [
      /^(date|day|date_day|datum|fecha|tag)$/,
      /creat|^(report|event|order|stat)_?(date|day)/,
      /^(?!.*start).*(date|day)/,
      /^(?!.*start)/,
      /./,
    ].findIndex((test) => test.test(coreOf(column)));
  return columns
    .filter(
      (column) =>
        /^(date|timestamp|local_time)$/.test(column.type) ||
        (/^(\w+_)?(date|day)$/.test(coreOf(column)) && /^(text|integer)$/.test(column.type)),
    )
    .filter((column) => !NOT_THE_DAY.test(coreOf(column)) && !/^_(fivetran|airbyte|sdc)/.test(column.name))
    .sort((a, b) => rankOf(a) - rankOf(b));
}

export function rolesOf({ columns: all }: Table): Roles {
  const leftOut = new Map<Column, string>();
  const dates = findDates(all);
  const columns = all.filter((column) => !dates.includes(column) && !/^_(fivetran|airbyte|sdc)/.test(column.name));
  const measures = findMeasures(columns, leftOut);
  const isAds = measures.has("spend") || measures.has("impressions");
  // Beside spend a customer is an advertiser. Anywhere else it is one of the client's own.
  const account = isAds
    ? /^((ad_|external_)?(account|advertiser|customer|client)|cid)(_(id|name|number|descriptive_name))?$/
    : /^((ad_)?account_id|advertiser(_id|_name)?|client(_name)?)$/;
  const accounts = columns
    .filter((column) => account.test(coreOf(column)))
    .sort((a, b) => Number(/id$/.test(coreOf(b))) - Number(/id$/.test(coreOf(a))));
  const dimensions = new Map<string, Column>();
  for (const column of columns.filter((one) => one.type === "text" && !accounts.includes(one))) {
    if ([...measures.values()].some((measure) => measure.column === column)) continue;
    const core = coreOf(column);
    const name = core
      .replace(/_name$/, "")
      .replace(/^(utm_campaign|kampagne|campagne|campana)$/, "campaign")
      .replace("adset", "ad_set")
      .replace("adgroup", "ad_group");
    const why = PERSONAL.test(core)
      ? "personal"
      : IDENTIFIER.test(core.replace("country_code", "country")) || !name
        ? "ids"
        : RATE.test(core) || column.fault
          ? "unclear"
          : isAds && SETTING.test(core)
            ? "settings"
            : undefined;
    if (why || dimensions.has(name) || measures.has(name)) leftOut.set(column, why ?? "unclear");
    else dimensions.set(name, column);
  }
  const currency = columns.find((column) => /^(account_)?currency(_code)?$/.test(coreOf(column)));
  if (currency) dimensions.delete(coreOf(currency));
  for (const column of accounts) leftOut.delete(column);
  return {
    dates,
    accounts,
    currency,
    measures,
    dimensions,
    leftOut,
    ids: columns.filter((column) => /._id$/.test(coreOf(column))),
  };
}
