import { expect, test } from "vitest";
import { measureCheck } from "../../../bench/check-quality.ts";
import { MISTAKES } from "../../../bench/mistakes.ts";
import { readingFrom } from "../../../src/engine/read/model/submission.ts";
import { readByRules } from "../../../src/engine/read/rules/read.ts";
import { NEW_THREAD } from "../../../src/engine/read/thread.ts";
import { CORPUS } from "../../support/corpus.ts";
import { contextOf, meaningsOf } from "../../support/reading.ts";

const context = await contextOf();

test.each(CORPUS)("the rules read: $message", ({ message, submitted, isSure }) => {
  const wanted = meaningsOf(readingFrom(submitted, context).intent, context);
  const read = readByRules(message, NEW_THREAD, context);
  expect(read.kind).toBe(isSure ? "sure" : "guess");
  expect(wanted).not.toEqual([]);
  expect(meaningsOf((read.reading ?? read.readings[0]).intent, context)).toEqual(wanted);
});

const { right, mistaken } = measureCheck(
  CORPUS.map((one) => ({ ...one, context })),
  "test",
);

test("the check lets every right reading through", () => {
  expect(right.length).toBeGreaterThan(50);
  expect(right.flatMap(({ outcome, message }) => (outcome === "stated" ? [] : message)).join("\n")).toBe("");
});

test.each(Object.keys(MISTAKES))("the check stops at least 19 in 20 mistakes: %s", (kind) => {
  const made = mistaken.filter((one) => one.kind === kind);
  const missed = made.filter(({ isStopped }) => !isStopped);
  expect(made.length).toBeGreaterThan(5);
  expect(missed.length / made.length, JSON.stringify(missed)).toBeLessThanOrEqual(0.05);
});
