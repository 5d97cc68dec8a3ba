import { expect, test } from "vitest";
import { ask } from "../../../src/engine/ask/ask.ts";
import { afterAttempt } from "../../../src/engine/ask/retry.ts";
import { engineOn, NOTHING_RECORDED } from "../../support/agency.ts";

const QUESTION = "spend in October";
const engine = { ...engineOn(), ...NOTHING_RECORDED };
const acme = engine.contracts.get("acme") ?? expect.unreachable();

const inChannel = (external: boolean, client?: string) => ({
  kind: "audience",
  place: { platform: "slack", channel: "C0ACME" },
  audience: { kind: "channel", external },
  client,
});
const member = { kind: "person", email: "member@agency.example", client: "acme" };
const withAcme = (changes: object) => {
  const contract = { ...acme, ...changes };
  return { contract, engine: { ...engine, contracts: new Map([["acme", contract]]) } };
};
const answerFor = async (principal, own = engine, conversation = {}) =>
  (await ask({ principal, input: QUESTION, conversation }, own)).answer;

test.each([
  ["a person whom the contract does not list", { ...member, email: "stranger@agency.example" }],
  ["a channel, about a client that is not its own", inChannel(false, "zenith")],
  ["a channel that outsiders can read without leave", inChannel(true)],
])("%s is refused", async (_, principal) => {
  expect(await answerFor(principal)).toMatchObject({ status: "refused", reason: "no_access", rows: [] });
});

test("the gate stops everyone but the operator", async () => {
  const { contract, engine: gated } = withAcme({ standing: "failed" });
  expect(await answerFor(member, gated)).toMatchObject({ reason: "not_live" });
  expect(await answerFor(inChannel(false), gated)).toMatchObject({ reason: "not_live" });
  expect(await answerFor({ kind: "operator", contract }, gated)).toMatchObject({ rows: [{ spend: 1000 }] });
});

test("a verdict marks the answer for staff, and for outsiders without the lead's name, note or the SQL", async () => {
  const { contract, engine: shared } = withAcme({ access: { ...acme.access, external_channels: ["C0ACME"] } });
  const verdict = { verdict: "wrong", note: "It is 900", given_by: "lead@agency.example", given_at: new Date() };
  const marking = { ...shared, verdicts: { latestOn: async () => verdict } };
  const [staff, outsiders, operator] = await Promise.all(
    [member, inChannel(true), { kind: "operator", contract }].map((principal) => answerFor(principal, marking)),
  );
  expect([staff.verdict, outsiders.verdict, operator.verdict]).toEqual(["wrong", "wrong", undefined]);
  expect(JSON.stringify(staff)).toMatch(/lead@agency.example.*It is 900/);
  expect(JSON.stringify(outsiders)).not.toMatch(/lead@agency.example|It is 900|SELECT/);
});

test("a figure that was given differently before says so", async () => {
  const before = { ...(await answerFor(member)), rows: [{ spend: 990 }] };
  const history = { place: { platform: "slack", channel: "C0ACME" }, givenBefore: async () => [before] };
  expect(JSON.stringify(await answerFor(member, engine, { history }))).toContain("was $990.00 and is now $1,000.00");
});

test.each([
  ["unavailable", 500],
  ["blocked", undefined],
  ["too_heavy", undefined],
])("after a warehouse that is %s, the next attempt is in %s ms", (warehouseFault, retryInMs) => {
  const answer = { status: "error", reason: "unavailable", text: "No.", cost_usd: 0 };
  expect(afterAttempt({ answer, warehouseFault }, 1, 0).retryInMs).toBe(retryInMs);
});
