import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { APP_ID } from "../stand-ins/teams.ts";
import { runCli } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";

const cwd = scratch();

test("the Teams package is valid by Microsoft's schema, with icons of the right sizes", async () => {
  await runCli(["manifest", "teams", "--app-id", APP_ID, "--out", "app.zip"], { cwd });
  const files = unzipSync(readFileSync(`${cwd}/app.zip`));
  const manifest = JSON.parse(Buffer.from(files["manifest.json"]).toString());
  const schema = createRequire(import.meta.url)(
    `@microsoft/app-manifest/build/json-schemas/teams/v${manifest.manifestVersion}/MicrosoftTeams.schema.json`,
  );
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
  expect(validate(manifest), JSON.stringify(validate.errors)).toBe(true);
  expect(validate({})).toBe(false);
  expect(["color", "outline"].map((icon) => Buffer.from(files[manifest.icons[icon]]).readUInt32BE(16))).toEqual([
    192, 32,
  ]);
});

test("the Slack manifest is for Socket Mode, or for HTTP with --url", async () => {
  await runCli(["manifest", "slack", "--out", "socket.json"], { cwd });
  await runCli(["manifest", "slack", "--out", "http.yaml", "--url", "https://bot.example"], { cwd });
  expect(JSON.parse(readFileSync(`${cwd}/socket.json`, "utf8")).settings.socket_mode_enabled).toBe(true);
  expect(parse(readFileSync(`${cwd}/http.yaml`, "utf8")).settings).toMatchObject({
    socket_mode_enabled: false,
    event_subscriptions: { request_url: "https://bot.example/slack/events" },
  });
});

test("an app id that is not one is a clear error", async () => {
  expect(await runCli(["manifest", "teams", "--app-id", "bot", "--out", "x.zip"], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("GUID"),
  });
});
