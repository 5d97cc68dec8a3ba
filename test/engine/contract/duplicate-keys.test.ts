import { expect, test } from "vitest";
import { readYamlFile } from "../../../src/lib/yaml/file.ts";
import type { Problem } from "../../../src/lib/yaml/problem.ts";
import { scratch } from "../../support/scratch.ts";

test.each([
  ["a: 1\nb: 2\na: 3", [3]],
  ["a:\n  - { b: 1, 'b': 2 }\nc:\n  d: 1\n  d: 2", [2, 5]],
  ["a: { b: 1 }\nc: { b: 1 }", []],
  ["a: &x { b: 1 }\nc: &y { d: 1 }\ne:\n  <<: *x\n  <<: *y\n  b: 2", []],
])("repeated keys in %j are on lines %j", (text, lines) => {
  const problems: Problem[] = [];
  readYamlFile(`${scratch({ "a.yaml": text })}/a.yaml`, problems);
  expect(problems.map(({ line, message }) => [line, message])).toEqual(
    lines.map((line) => [line, "Not valid YAML: Map keys must be unique."]),
  );
});
