import { afterAll, expect, test } from "vitest";
import { startOpenAi } from "../../stand-ins/openai.ts";
import { metric, period, reading } from "../../support/moves.ts";
import { startReviewing } from "../../support/reviewing.ts";
import { signedIn } from "../../support/signed-in.ts";

const openAi = await startOpenAi();
afterAll(() => openAi.close());
const { service, ask } = await startReviewing({}, openAi.settings);
const { items, changes } = service.stores;

test("a word that a model read is tested and proposed to the lead, once", async () => {
  for (const month of ["October", "September"]) {
    const remarks = ["the dog ate my spreadsheet"];
    openAi.play(reading([metric("spend", "outlay"), period(month, month)], { remarks }));
    expect((await ask(`${remarks}. What was the outlay in ${month}?`)).text).toMatch(/^Spend was/);
  }
  await expect.poll(() => items.list({ clients: "all" })).toMatchObject([{ cause: { phrase: "outlay" }, reports: 2 }]);
  const [{ id }] = await items.list({ clients: "all" });
  await expect
    .poll(() => changes.on(id))
    .toMatchObject([{ state: "proposed", edit: { alias: { phrase: "outlay", term: { metric: "spend" } } } }]);
  const lead = await signedIn(service, "lead@agency.example");
  expect(await lead.read(`/review/${id}`)).toMatch(/as another name for spend.*Approve/s);
});
