import { afterAll, expect, test } from "vitest";
import { call, startOpenAi, tokensIn } from "../../stand-ins/openai.ts";
import { converse, engineOn } from "../../support/agency.ts";
import { metric, period, reading } from "../../support/moves.ts";
import { scratch } from "../../support/scratch.ts";
import { wideContractFiles } from "../../support/wide-contract.ts";
import { withModel } from "../../support/with-model.ts";

const openAi = await startOpenAi();
afterAll(() => openAi.close());
const base = engineOn(scratch(wideContractFiles()));
const engine = await withModel(base, openAi, { PLUMBLINE_EMBEDDING_MODEL: "text-embedding-3-small" });
openAi.state.embed = (text) => (/survey_exports|questionnaire/.test(text) ? [1, 0] : [0, 1]);

const WAITS = reading([metric("trial_waits", "questionnaire things"), period("October", "October")]);

test("the prompt stays under 8,000 tokens, and shortlists by keywords and then by meaning", async () => {
  openAi.play(call("look_up", { words: "sample scans" }), WAITS);
  const padding = "tracking recorded site views starts London Leeds prospecting ".repeat(25);
  await converse(engine, "wide", `waits on the trial, and questionnaire things, in October ${padding}`);
  const [first] = openAi.requests;
  expect(tokensIn(first)).toBeLessThan(8000);
  expect(first.messages[0].content).not.toMatch(/trial_waits:|survey_exports:/);
  expect(first.messages[1].content).toMatch(/trial_waits:.*survey_exports:/);
  expect(JSON.parse(openAi.told()[0]).metrics[0]).toMatch(/^sample_scans:/);
});

test("metrics are embedded once", async () => {
  openAi.play(WAITS);
  expect((await converse(engine, "wide", "questionnaire things in October")).rows).toEqual([{ trial_waits: 20_000 }]);
  expect(openAi.embeddings.map((texts) => texts.length)).toEqual([501, 1]);
});

test("the rules find one name among 20,000", async () => {
  expect(await converse(engine, "wide", "trial waits for wave 19999 in October")).toMatchObject({
    route: "rules",
    rows: [{ trial_waits: 1 }],
  });
});
