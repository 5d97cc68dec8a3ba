/** Numbers as English spells them. Each pair is a cardinal and its ordinal. */
const UP_TO_NINETEEN = `one first, two second, three third, four fourth, five fifth, six sixth, seven seventh,
  eight eighth, nine ninth, ten tenth, eleven eleventh, twelve twelfth, thirteen thirteenth, fourteen fourteenth,
  fifteen fifteenth, sixteen sixteenth, seventeen seventeenth, eighteen eighteenth, nineteen nineteenth`;
const TENS_FROM_TWENTY = `twenty twentieth, thirty thirtieth, forty fortieth, fifty fiftieth, sixty sixtieth,
  seventy seventieth, eighty eightieth, ninety ninetieth`;

export interface SpeltNumber {
  value: number;
  isOrdinal: boolean;
  /** How many words spell it. */
  length: number;
}

function entries(pairs: string, valueAt: (index: number) => number): [string, SpeltNumber][] {
  return pairs.split(",").flatMap((pair, index) =>
    pair
      .trim()
      .split(" ")
      .map((word, i): [string, SpeltNumber] => [word, { value: valueAt(index), isOrdinal: i === 1, length: 1 }]),
  );
}

const WORDS = new Map([
  ...entries(UP_TO_NINETEEN, (index) => index + 1),
  ...entries(TENS_FROM_TWENTY, (index) => (index + 2) * 10),
]);

/** The most that `readNumberWords` looks at: "twenty five hundred and forty five", and the word after. */
export const MOST_NUMBER_WORDS = 7;

/** The longest number that these lower-case words start with: "forty five", "twenty first", "a hundred and ten". */
export function readNumberWords(words: readonly string[]): SpeltNumber | undefined {
  const lead = belowHundred(words);
  if (lead?.isOrdinal) return lead;
  const at = lead?.length ?? (words[0] === "a" ? 1 : 0);
  if (words[at] !== "hundred" && words[at] !== "hundredth") return lead;
  const hundreds = { value: (lead?.value ?? 1) * 100, isOrdinal: words[at] === "hundredth", length: at + 1 };
  const restAt = hundreds.length + (words[hundreds.length] === "and" ? 1 : 0);
  const rest = hundreds.isOrdinal ? undefined : belowHundred(words.slice(restAt));
  // "Between one hundred and two hundred" holds two numbers.
  if (!rest || /^(hundred|thousand)$/.test(words[restAt + rest.length] ?? "")) return hundreds;
  return { ...rest, value: hundreds.value + rest.value, length: restAt + rest.length };
}

function belowHundred([first = "", second = ""]: readonly string[]): SpeltNumber | undefined {
  const [tens, ones] = [WORDS.get(first), WORDS.get(second)];
  if (!tens || tens.isOrdinal || tens.value < 20 || !ones || ones.value > 9) return tens;
  return { ...ones, value: tens.value + ones.value, length: 2 };
}

const ROUND = /^(hundred|thousand|million|billion|dozen)s?$/;

/** Whether a lower-case word states an amount. "One" is left out, as it so often means "a". */
export function isAmountWord(word: string): boolean {
  const number = WORDS.get(word);
  return number ? !number.isOrdinal && number.value > 1 : word === "zero" || ROUND.test(word);
}
