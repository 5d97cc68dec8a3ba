import { expect, test } from "vitest";
import { setShared } from "../stand-ins/slack.ts";
import { startReviewing } from "../support/reviewing.ts";
import { inSlack, inTeams, replyTo } from "../support/users.ts";

const { service, slack, teams } = await startReviewing({
  "acme.yaml": [["access:", "access:\n  external_channels: [C0ACME]"]],
});
const { url } = service;
const NOTE = "tracking was broken <!channel> 13-15 Oct";

test("a note shows on that client's internal answers about its days, until it is removed", async () => {
  const user = inSlack(slack, url);
  const hasNote = async (question: string, asker = user) =>
    (await replyTo(asker, question)).text.includes("tracking was broken");
  const kept = await replyTo(user, `Note: ${NOTE}`);
  expect(kept.text).toContain("cover 13–15 Oct 2026");

  const shown = await replyTo(user, "spend in October");
  expect(shown.text).toContain("Note 1, on 13–15 Oct 2026, from member@agency.example: tracking was broken");
  expect(shown.live).toEqual([]);
  expect(await hasNote("what was spend this month vs last month?")).toBe(true);
  expect(await hasNote("what was spend in September?")).toBe(false);
  expect(await hasNote("spend in October, written for the client")).toBe(false);
  expect(await hasNote("notes")).toBe(true);

  const other = inSlack(slack, url, "C0ZENITH");
  expect(await hasNote("spend in October", other)).toBe(false);
  expect((await replyTo(other, "remove note 1")).text).toContain("has no note 1");
  expect((await replyTo(other, "Note for Acme Optics: down on 3 Oct")).text).toContain("only answer about Zenith");

  await setShared(slack, service.url, "C0ACME", true);
  expect(await hasNote("what was spend in October?")).toBe(false);
  for (const message of ["notes", "remove note 1", "Note: down on 3 Oct"])
    expect((await replyTo(user, message)).text).toContain("Notes are for the agency");
  await setShared(slack, service.url, "C0ACME", false);

  expect((await replyTo(user, () => kept.choose("Remove note 1"))).text).toContain("Removed note 1");
  expect(await hasNote("what was spend in October?")).toBe(false);
});

test("a note in a direct message asks which client, and one in Teams names its author", async () => {
  const direct = inSlack(slack, url, "D0MEMBER");
  const which = await replyTo(direct, "Note: we paused everything on 3 November");
  expect((await replyTo(direct, () => which.choose("Zenith Tools"))).text).toContain("is kept for Zenith Tools");

  const user = inTeams(teams, url);
  await replyTo(user, "Note: new site on 5 November");
  const { text } = await replyTo(user, "notes");
  expect(text).toContain("member@agency.example");
  expect(text).not.toContain("paused");
});
