import { isEnglishWord } from "../../../lib/text/dictionary.ts";
import { singularOf } from "../../../lib/text/english.ts";
import { editDistance } from "../../../lib/text/spelling.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** The trade's shorthand. A contract's own word of the same spelling comes first. */
export const ABBREVIATIONS = new Map(
  `avg average, ave average, wk week, wks weeks, wkly weekly, mthly monthly, qtrly quarterly, mth month, mths months,
  mo month, mos months, qtr quarter, qtrs quarters, yr year, yrs years, yday yesterday, yest yesterday, pct percent,
  prev previous, lw last week, lm last month, ly last year, rev revenue, conv conversion, convs conversions,
  impr impressions, imprs impressions, imps impressions, appt appointment, appts appointments, cust customer,
  custs customers, txns transactions, opps opportunities, camp campaign, camps campaigns, btwn between, tot total,
  num number, wknd weekend, u you, r are, n and, abt about`
    .split(",")
    .map((entry) => entry.trim().split(" "))
    .map(([short = "", ...words]) => [short, words.join(" ")]),
);

const isOneSlipFrom = (typed: string, word: string): boolean =>
  Math.abs(word.length - typed.length) <= 1 && editDistance(typed, word) === 1;

/**
 * The one word of the client's that this is a slip for, or the place that it is the adjective of ("Canadian").
 * A short real word is never taken for a slip: "median" is not "media".
 */
export function clearSpelling(typed: string, { spellings, names }: Vocabulary): string | undefined {
  const known = spellings.get(typed.charAt(0)) ?? [];
  if (typed.length < 4 || /\d/.test(typed) || known.includes(typed)) return undefined;

  const root = /(?:ian|an|ish|ese)$/.exec(typed.slice(4)) && typed.replace(/(?:ian|an|ish|ese)$/, "");
  const places = known.filter(
    (word) =>
      root && word.startsWith(root) && /^(?:[aoye]|ia|en)?$/.test(word.slice(root.length)) && names.exact(word).length,
  );
  if (places.length === 1) return places[0];

  const near = known.filter((word) => word.length >= 5 && isOneSlipFrom(typed, word));
  const [spelling] = near;
  if (!spelling || near.some((word) => singularOf(word) !== singularOf(spelling))) return undefined;
  const isLongName = typed.length >= 8 && names.words.has(spelling);
  // Both "enrolments" and "enrollments" are English.
  const isVariant = typed.length >= 8 && typed.replaceAll("ll", "l") === spelling.replaceAll("ll", "l");
  return isLongName || isVariant || !isEnglishWord(typed) ? spelling : undefined;
}

const consonantsOf = (word: string): string => word.charAt(0) + word.slice(1).replace(/[aeiou]/g, "");

/** The nearest of the client's words, or failing that the grammar's. Good enough to offer, and not to state. */
export function looseSpelling(typed: string, vocabulary: Vocabulary, grammar: Iterable<string>): string | undefined {
  const own = vocabulary.spellings.get(typed.charAt(0)) ?? [];
  if (typed.length < 2 || /\d/.test(typed) || own.includes(typed)) return undefined;
  const isEnglish = isEnglishWord(typed);
  // The dictionary holds oddities such as "wich" and "spen", so a real word may still be one with a letter missing.
  const candidates = [...own, ...grammar]
    .filter(
      (word) => word.charAt(0) === typed.charAt(0) && (!isEnglish || (word.length > typed.length && typed.length > 3)),
    )
    // With one letter changed, a short word is more often another word than a slip: CAC is not CPC.
    .filter((word) => typed.length > 4 || [...typed].every((letter) => word.includes(letter)));
  const slip = candidates.find((word) => isOneSlipFrom(typed, word) && (!isEnglish || !word.startsWith(typed)));
  if (slip || isEnglish) return slip;
  return (
    candidates.find((word) => word.length > 2 && consonantsOf(word) === consonantsOf(typed)) ??
    candidates.find((word) => typed.length >= 6 && editDistance(typed, word) === 2)
  );
}
