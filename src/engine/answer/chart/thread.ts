import { createRequire } from "node:module";
import { parentPort } from "node:worker_threads";
import { Resvg } from "@resvg/resvg-js";
import { parse, View } from "vega";
import { compile, type TopLevelSpec } from "vega-lite";

/** The worker thread that draws charts, which takes long enough to stall the event loop. */

/** Teams shows images of up to 1,024 pixels a side. */
const LONGEST_SIDE = 960;
const FONT = "DejaVu Sans";

// With no font, all text vanishes without an error.
const fontFiles = ["DejaVuSans", "DejaVuSans-Bold"].map((name) =>
  createRequire(import.meta.url).resolve(`dejavu-fonts-ttf/ttf/${name}.ttf`),
);

async function draw(spec: TopLevelSpec): Promise<Buffer> {
  const view = new View(parse(compile(spec).spec), { renderer: "none" });
  // Control characters in a name are not valid XML.
  const svg = (await view.toSVG().finally(() => view.finalize())).replace(/\p{Cc}/gu, " ");
  const font = { fontFiles, loadSystemFonts: false, defaultFontFamily: FONT };
  const { width, height } = new Resvg(svg, { font: { loadSystemFonts: false } });
  const fitTo = { mode: width >= height ? "width" : "height", value: LONGEST_SIDE } as const;
  return new Resvg(svg, { fitTo, font }).render().asPng();
}

parentPort?.on("message", ({ id, spec }: { id: number; spec: TopLevelSpec }) => {
  draw(spec).then(
    (png) => parentPort?.postMessage({ id, png }),
    (error: unknown) => parentPort?.postMessage({ id, error }),
  );
});
