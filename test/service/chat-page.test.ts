import { request } from "node:http";
import { afterAll, expect, test } from "vitest";
import { serviceWith } from "../support/service.ts";

const service = await serviceWith({}, { chatPage: true });
afterAll(() => service.close());

const post = (path: string, question: string, origin = service.url) =>
  fetch(service.url + path, { method: "POST", body: new URLSearchParams({ question }), headers: { origin } });
const page = async (path: string) => (await fetch(service.url + path)).text();

test("it says that the data is a sample, and answers through the queue", async () => {
  expect(await page("/")).toContain("This is sample data");
  await post("/chat/acme/one", "spend in October");
  await expect.poll(() => page("/chat/acme/one")).toMatch(/Spend was \$1,000.00 in October 2026.*<details>/s);
  expect(await page("/chat/zenith/one")).not.toContain("$1,000.00");
});

test("what is typed stays text", async () => {
  await post("/chat/acme/two", "spend for <script>alert(1)</script>");
  await expect.poll(() => page("/chat/acme/two")).toContain("did not understand");
  expect(await page("/chat/acme/two")).not.toContain("<script>alert");
});

test("other sites, other host names, unknown clients and empty questions are turned away", async () => {
  const statuses = await Promise.all([
    post("/chat/acme/three", "spend", "https://evil.example"),
    post("/chat/nobody/three", "spend"),
    post("/chat/acme/three", " "),
  ]);
  expect(statuses.map(({ status }) => status)).toEqual([403, 404, 400]);
  const rebound = await new Promise((resolve) =>
    request(service.url, { headers: { host: "evil.example" } }, (response) =>
      resolve(response.resume().statusCode),
    ).end(),
  );
  expect(rebound).toBe(403);
});
