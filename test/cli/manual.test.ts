import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { loadContracts } from "../../src/engine/contract/load.ts";
import { readGolden } from "../../src/service/exam/golden.ts";
import { ROOT } from "../support/cli.ts";
import { blocksIn, PAGES, textOf } from "../support/manual.ts";
import { scratch } from "../support/scratch.ts";

const examples = PAGES.flatMap((page) => blocksIn(page, "yaml").map((text) => ({ page, text, keys: parse(text) })));
const [whole, golden] = ["version", "cases"].map((key) => examples.filter(({ keys }) => key in keys));
const parts = examples.filter((example) => ![...whole, ...golden].includes(example));

/** What the examples of part of a contract take for granted. */
const REST = `
version: 1
name: Acme
locale: en-GB
timezone: UTC
currency: GBP
warehouse: { type: files, dir: exports }
access: { slack_channels: [C0123ABCD] }
sources:
  ads: { table: ads, date: day, dimensions: { platform: platform }, measures: { spend: a, leads: b, media_cost: c } }
metrics:
  spend: { format: currency }
  leads: {}
  cpl: { formula: spend / leads, format: currency }
`;

test("the manual has examples of each kind", () => {
  expect([whole, golden, parts].map(({ length }) => length)).not.toContain(0);
});

test.each(whole)("the contract in $page loads", ({ text, keys }) => {
  expect([...loadContracts(scratch({ "example.yaml": text })).keys()]).toEqual([keys.client]);
});

test.each(parts)("the part of a contract in $page loads", ({ text }) => {
  const dir = scratch({ "_rest.yaml": REST, "acme.yaml": `extends: _rest.yaml\nclient: acme\n${text}` });
  expect([...loadContracts(dir).keys()]).toEqual(["acme"]);
});

test.each(golden)("the golden set in $page loads", ({ text, keys }) => {
  expect(readGolden(scratch({ "acme.yaml": text }), "acme").set?.cases).toHaveLength(keys.cases.length);
});

test("every link leads to a file and heading that exist, and the README lists every page", () => {
  const anchorsOf = (page: string) =>
    [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const links = PAGES.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, path, anchor]) => ({
      page,
      target: path ? join(dirname(page), path) : page,
      anchor,
    })),
  );
  expect(
    links.filter(({ target, anchor }) => !existsSync(ROOT + target) || (anchor && !anchorsOf(target).includes(anchor))),
  ).toEqual([]);
  expect(links.filter(({ page }) => page === "README.md").map(({ target }) => target)).toEqual(
    expect.arrayContaining(PAGES.slice(1)),
  );
});
