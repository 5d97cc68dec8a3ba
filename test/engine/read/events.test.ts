import { expect, test } from "vitest";
import { readEventCommand } from "../../../src/engine/read/rules/events.ts";
import { contextOf } from "../../support/reading.ts";

const context = await contextOf();
const read = (message: string) => readEventCommand(message, context);

test.each([
  ["Note: tracking was broken 13-15 Oct", "2026-10-13", "2026-10-15"],
  ["note - we raised the Meta budget by 20% on 3 November", "2026-11-03", "2026-11-03"],
  ["Note for Acme: site down yesterday", "2026-11-17", "2026-11-17"],
  ["please add a note that the pixel has been off since 10 Nov", "2026-11-10", "2026-11-18"],
  ["Note: new landing page this week", "2026-11-16", "2026-11-22"],
  ["Note: sale runs 27-30 Nov", "2026-11-27", "2026-11-30"],
  ["Note: the sale was 27-30 Nov", "2025-11-27", "2025-11-30"],
  ["Note: numbers may be low in August", "2026-08-01", "2026-08-31"],
])("%s", (message, from, to) => {
  expect(read(message)).toMatchObject({ kind: "addEvent", from, to });
});

test("the words are kept as they were typed", () => {
  expect(read("Note: <b>Tag</b> broke\n13 Oct, again!")).toMatchObject({ text: "<b>Tag</b> broke 13 Oct, again!" });
});

test.each([
  ["Note: tracking was broken", "needs its days"],
  ["Note: down on 3 Oct and 9 Oct", "more than one date"],
  [`Note: 3 Oct ${"very ".repeat(70)}`, "300 characters"],
])("nothing is kept of %.30s", (message, why) => {
  expect(() => read(message)).toThrow(why);
});

test.each([
  "Note: this is for the board. What was spend in October",
  "note: spend in October?",
  "Note: I meant July",
  "note: excluding Meta in October",
  "note that I want October",
])("%j is no note", (message) => expect(read(message)).toBeUndefined());

test("notes are listed and removed", () => {
  for (const message of ["notes", "show me the notes, please", "list events for Acme Optics", "any notes?"])
    expect(read(message), message).toEqual({ kind: "listEvents" });
  expect(read("Remove note 12 for Acme Optics")).toEqual({ kind: "removeEvent", id: 12 });
});
