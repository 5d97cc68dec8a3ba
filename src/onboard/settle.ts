import { unique } from "../lib/collections.ts";
import { SetupError } from "../lib/outcomes.ts";
import { NO_CURRENCY } from "../lib/text/numbers.ts";
import type { Ask } from "./dataset.ts";
import type { DraftSource } from "./draft-source.ts";

export interface Given {
  currency?: string;
  timezone?: string;
  locale?: string;
  rates: Record<string, number>;
}

export interface Settled extends Required<Given> {
  /** By setting: why it is only a guess. */
  review: Record<string, string>;
}

const SIGNS: Record<string, string> = {
  "£": "GBP",
  "€": "EUR",
  "₹": "INR",
  US$: "USD",
  A$: "AUD",
  AU$: "AUD",
  CA$: "CAD",
  C$: "CAD",
  NZ$: "NZD",
  R$: "BRL",
  zł: "PLN",
};
const LOCALES: Record<string, string> = {
  GBP: "en-GB",
  EUR: "en-IE",
  AUD: "en-AU",
  NZD: "en-NZ",
  CAD: "en-CA",
  INR: "en-IN",
  ZAR: "en-ZA",
  SGD: "en-SG",
};

/** A sign that several currencies share is the client's own if theirs is written that way. */
export function currencyCode(written: string | undefined, own?: string): string | undefined {
  if (!written || /^[A-Z]{3}$/.test(written)) return written;
  const sign =
    own && new Intl.NumberFormat("en", { style: "currency", currency: own, currencyDisplay: "narrowSymbol" }).format(0);
  return SIGNS[written] ?? (sign?.includes(written.replace(".", "")) ? own : { $: "USD", "¥": "JPY" }[written]);
}

/** The client's currency, time zone and locale: as given, else from the data, else from the user, else a marked guess. */
export async function settle(given: Given, sources: DraftSource[], ask: Ask): Promise<Settled> {
  const review: Settled["review"] = {};
  const decide = async (setting: string, question: string, guess: string, why: string): Promise<string> => {
    const answer = await ask(`${question} (Enter for ${guess})`);
    if (!answer) review[setting] = why;
    return answer ?? guess;
  };
  const written = sources.flatMap(({ money }) => Object.values(money).flatMap((one) => one ?? []));
  const [first, ...others] = unique(written.flatMap((one) => currencyCode(one) ?? []));
  const isSure = first && others.length === 0 && !written.includes("$");
  const currency = (
    given.currency ??
    (isSure
      ? first
      : await decide(
          "currency",
          "Which currency does the client report in, such as GBP?",
          first ?? NO_CURRENCY,
          first ? "Is this the client's currency?" : "The data names no currency, so amounts are shown with none.",
        ))
  ).toUpperCase();
  const timezone =
    given.timezone ??
    sources.find((source) => source.timezone)?.timezone ??
    (await decide("timezone", "Which time zone, such as Europe/London?", "UTC", 'This decides what "yesterday" is.'));
  const locale = given.locale ?? LOCALES[currency] ?? "en-US";
  if (!given.locale) review.locale = "This decides how numbers and dates are written, and whether 3/4 is in April.";

  const rates = { ...given.rates };
  const foreign = /^[A-Z]{3}$/.test(currency)
    ? unique(written.flatMap((one) => currencyCode(one, currency) ?? []))
    : [];
  for (const code of foreign.filter((one) => one !== currency && !rates[one])) {
    rates[code] = Number(await ask(`Some amounts are in ${code}. What is one ${code} worth in ${currency}?`));
    if (!(Number(rates[code]) > 0))
      throw new SetupError(
        `Some amounts are in ${code}, and the client is in ${currency}. Say what one ${code} is worth with --rate ${code}=…`,
      );
  }
  return { currency, timezone, locale, rates, review };
}
