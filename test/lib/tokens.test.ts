import { expect, test } from "vitest";
import { tokenise } from "../../src/lib/text/tokens.ts";

const quantitiesIn = (text: string) =>
  tokenise(text).flatMap(({ raw, quantity }) =>
    quantity ? [[raw, quantity.value, quantity.unit].join(" ").trim()] : [],
  );

test.each([
  ["top sixteen, or Eighty", ["sixteen 16", "Eighty 80"]],
  ["twenty-one or forty five", ["twenty-one 21", "forty five 45"]],
  ["a hundred, two hundred and ten", ["a hundred 100", "two hundred and ten 210"]],
  ["between one hundred and two hundred", ["one hundred 100", "two hundred 200"]],
  ["third, twenty-first, thirtieth", ["third 3 ordinal", "twenty-first 21 ordinal", "thirtieth 30 ordinal"]],
  ["twenty, one", ["twenty 20", "one 1"]],
  ["twenty - five", ["twenty 20", "five 5"]],
  ["the first ten", ["first 1 ordinal", "ten 10"]],
  ["twenty twelve", ["twenty 20", "twelve 12"]],
  ["a constructor", []],
])("the numbers in %j", (text, expected) => {
  expect(quantitiesIn(text)).toEqual(expected);
});

test("a full stop is dropped after an abbreviation, but not after a word that ends like one", () => {
  const textOf = (message: string) => tokenise(message).map(({ text }) => text);
  expect(textOf("about approx. 5 vs. Oct. Done.")).toEqual(["about", "approx", "5", "vs", "oct", "done", "."]);
  expect(textOf("unapprox. Rolex.")).toEqual(["unapprox", ".", "rolex", "."]);
});
