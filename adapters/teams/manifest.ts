import { Resvg } from "@resvg/resvg-js";
import { strToU8, zipSync } from "fflate";

const COLOUR = "#0b4f4a";
const PLUMB_BOB = '<path d="M15 3h2v11h-2zM11 15h10l1 4-6 10-6-10z" fill="white"/>';

function icon(size: number, background: string): Uint8Array {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">${PLUMB_BOB}</svg>`;
  return new Resvg(svg, { background, fitTo: { mode: "width", value: size }, font: { loadSystemFonts: false } })
    .render()
    .asPng();
}

/** The zip that Teams imports. It asks for no Graph permissions. `website` is the page that Teams shows for the publisher. */
export function teamsPackage(appId: string, website: string): Uint8Array {
  const manifest = {
    $schema: "https://developer.microsoft.com/json-schemas/teams/v1.25/MicrosoftTeams.schema.json",
    manifestVersion: "1.25",
    version: "1.0.0",
    id: appId,
    developer: { name: "Plumbline", websiteUrl: website, privacyUrl: website, termsOfUseUrl: website },
    name: { short: "Plumbline" },
    description: {
      short: "Checked answers about a client's marketing numbers.",
      full: "Ask about a client's numbers in its channel or in a chat. Each answer shows its dates, definitions and SQL.",
    },
    icons: { color: "color.png", outline: "outline.png" },
    accentColor: COLOUR,
    bots: [
      { botId: appId, scopes: ["personal", "team", "groupChat"], supportsFiles: false, isNotificationOnly: false },
    ],
    supportsChannelFeatures: "tier1",
  };
  return zipSync({
    "manifest.json": strToU8(JSON.stringify(manifest, null, 2)),
    "color.png": icon(192, COLOUR),
    "outline.png": icon(32, "transparent"),
  });
}
