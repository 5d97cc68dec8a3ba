import { expect, test } from "vitest";
import { resultKey } from "../../../src/engine/answer/keys.ts";
import { partsOf } from "../../../src/engine/answer/parts.ts";
import { storedAnswerSchema, toPublic } from "../../../src/engine/answer/public.ts";
import { ask } from "../../../src/engine/ask/ask.ts";
import { afterAttempt } from "../../../src/engine/ask/retry.ts";
import { figures, requestOf } from "../../../src/engine/plan/request.ts";
import { Fault, TooCostly } from "../../../src/lib/outcomes.ts";
import { converse, engineOn, NOTHING_RECORDED } from "../../support/agency.ts";
import { withoutCaps } from "../../support/free-ledger.ts";

const engine = { ...engineOn(), ...NOTHING_RECORDED };
const acme = engine.contracts.get("acme") ?? expect.unreachable();
const member = { kind: "person", email: "member@agency.example", client: "acme" };
const BOTH = "spend in October; leads in September";

/** An engine whose warehouse charges a cent a query, and throws `error` at the one that reads the CRM. */
async function failingOnLeads(error?: Error) {
  await converse(engine, "acme", BOTH);
  const real = await engine.warehouses.for(acme);
  const query = async (statement, options) => {
    if (error && statement.sql.includes("crm_rows")) throw error;
    return { ...(await real.query(statement, options)), costUsd: 0.01 };
  };
  return { ...engine, ledger: withoutCaps(engine).ledger, warehouses: { for: async () => ({ metered: true, query }) } };
}

test("the JSON lists whole answers in order, under the first one's fields, and their costs add up", async () => {
  const answer = await converse(await failingOnLeads(), "acme", BOTH);
  const json = toPublic(storedAnswerSchema.parse(JSON.parse(JSON.stringify(answer))));
  expect(json).toMatchObject({ rows: [{ spend: 1000 }], cost_usd: 0.02 });
  expect(json.parts).toMatchObject([
    { rows: [{ spend: 1000 }], text: json.text, cost_usd: 0.01 },
    { rows: [{ leads: 1 }], client: "acme", contract_version: acme.version, cost_usd: 0.01 },
  ]);
  expect(json.parts?.[0].parts).toBeUndefined();
  expect(toPublic(await converse(engine, "acme", "spend in October")).parts).toBeUndefined();
});

test("a part with no number says why, and the others are answered", async () => {
  const answer = await converse(engine, "acme", "cpl by store in October; spend in October");
  expect(partsOf(answer)).toMatchObject([
    { status: "clarify", reason: "cannot_split", rows: [] },
    { rows: [{ spend: 1000 }] },
  ]);
});

test("a question back that every part shares is asked once", async () => {
  const answer = await converse(engine, "acme", "cpl by store in October; cpl by store in September");
  expect(partsOf(answer)).toMatchObject([{ reason: "cannot_split" }]);
});

test("a fault in one part is a fault of the whole, which is tried again", async () => {
  const answer = await converse(await failingOnLeads(new Fault("unavailable", "It is down.")), "acme", BOTH);
  expect(partsOf(answer)).toMatchObject([{ status: "error", rows: [] }]);
  expect(afterAttempt({ answer, thread: null }, 1, 0).retryInMs).toBeDefined();
});

test("a part that the budget does not reach is refused, unless a failed attempt spent the money", async () => {
  const answer = await converse(await failingOnLeads(new TooCostly()), "acme", BOTH);
  const after = (earlierUsd: number) => partsOf(afterAttempt({ answer, thread: null }, 2, earlierUsd).shown);
  expect(after(0)).toMatchObject([{ rows: [{ spend: 1000 }] }, { status: "refused", reason: "over_budget" }]);
  expect(after(0.01)).toMatchObject([{ rows: [{ spend: 1000 }] }, { status: "error", reason: "unavailable" }]);
});

test("more parts than a message can show are turned down before any query", async () => {
  const input = requestOf(...Array(7).fill(figures({ metrics: ["spend"] })));
  expect((await ask({ principal: member, input }, engine)).answer.text).toBe(
    "That is 7 questions. I can take 6 at a time.",
  );
});

test("a result that was marked wrong alone is marked as a part", async () => {
  const alone = await ask({ principal: member, input: "leads in September" }, engine);
  const verdict = { verdict: "wrong", note: "It is 2", given_by: "lead@agency.example", given_at: new Date() };
  const latestOn = async (key) => (key === resultKey(alone.answer, alone.thread.request) ? verdict : undefined);
  const { answer } = await ask({ principal: member, input: BOTH }, { ...engine, verdicts: { latestOn } });
  expect(partsOf(answer).map((part) => part.verdict)).toEqual([undefined, "wrong"]);
});

test("outsiders get no SQL in any part", async () => {
  const contract = { ...acme, access: { ...acme.access, external_channels: ["C0ACME"] } };
  const place = { platform: "slack", channel: "C0ACME" };
  const principal = { kind: "audience", place, audience: { kind: "channel", external: true } };
  const { answer } = await ask({ principal, input: BOTH }, { ...engine, contracts: new Map([["acme", contract]]) });
  expect(partsOf(answer)).toHaveLength(2);
  expect(JSON.stringify(answer)).not.toContain("SELECT");
});
