import { stringify } from "yaml";
import { z } from "zod";
import { slackManifest } from "../../adapters/slack/manifest.ts";
import { teamsPackage } from "../../adapters/teams/manifest.ts";
import { SetupError } from "../../src/lib/outcomes.ts";
import type { Settings } from "../settings.ts";
import { writeOut } from "../terminal.ts";

interface Options {
  out: string;
  url?: string;
}

function checkedUrl(url: string | undefined): string | undefined {
  if (url === undefined || z.url({ protocol: /^https$/ }).safeParse(url).success) return url;
  throw new SetupError("--url must start with https://");
}

function write(file: string, content: string | Uint8Array, next: string): number {
  writeOut(file, content);
  console.log(`Wrote ${file}. ${next}`);
  return 0;
}

export function writeSlackManifest({ out, url }: Options): number {
  const manifest = slackManifest(checkedUrl(url));
  const text = /\.ya?ml$/i.test(out) ? stringify(manifest) : `${JSON.stringify(manifest, null, 2)}\n`;
  return write(
    out,
    text,
    'At https://api.slack.com/apps, choose "Create New App", then "From a manifest". See docs/slack.md.',
  );
}

export function writeTeamsPackage({ out, url, appId }: Options & { appId: string }, settings: Settings): number {
  if (!z.guid().safeParse(appId).success)
    throw new SetupError("--app-id must be the bot's Microsoft App ID, which is a GUID.");
  const website = checkedUrl(url) ?? settings.PLUMBLINE_PUBLIC_URL;
  if (!website) console.log("No --url was given, so the package names https://example.com as its website.");
  return write(
    out,
    teamsPackage(appId, website ?? "https://example.com"),
    "Upload it in the Teams admin centre. See docs/teams.md.",
  );
}
