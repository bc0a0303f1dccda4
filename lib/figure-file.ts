import { createRequire } from "node:module";
import { basename, extname } from "node:path";
import { InputError } from "./errors.js";
import { type Figure, FONT } from "./figure.js";
import { checkWritable, writeWhole } from "./files.js";
import { htmlPage } from "./page.js";

const svg = async (figure: Figure): Promise<string> => (await import("./svg.js")).toSvg(figure);

async function png(figure: Figure): Promise<Buffer> {
  const { Resvg } = await import("@resvg/resvg-js");
  const fontFiles = [createRequire(import.meta.url).resolve("dejavu-fonts-ttf/ttf/DejaVuSans.ttf")];
  const font = { fontFiles, loadSystemFonts: false, defaultFontFamily: FONT };
  return new Resvg(await svg(figure), { font, fitTo: { mode: "zoom", value: 2 } }).render().asPng();
}

const FORMATS: Record<string, (figure: Figure, name: string) => Promise<string | Buffer>> = {
  ".svg": svg,
  ".png": png,
  ".html": async (figure, name) => htmlPage(name, await svg(figure)),
  ".json": async (figure) => JSON.stringify(figure),
};

/** Fails now if a figure could not be written to `path` later. */
export function checkFigurePath(path: string): void {
  if (!(extname(path).toLowerCase() in FORMATS)) {
    throw new InputError(`Cannot plot to ${path}: the name must end in ${Object.keys(FORMATS).join(", ")}.`);
  }
  checkWritable(path);
}

/** Writes a figure as `.svg`, `.png`, `.html` or a Vega-Lite `.json`, by the end of `path`. */
export async function writeFigure(figure: Figure, path: string): Promise<void> {
  checkFigurePath(path);
  await writeWhole(path, await FORMATS[extname(path).toLowerCase()](figure, basename(path)));
}
