import { createRequire } from "node:module";
import { basename, extname } from "node:path";
import { InputError } from "./errors.js";
import type { Figure } from "./figure.js";
import { metaOf, recordText } from "./figure-record.js";
import { checkWritable, writeWhole } from "./files.js";
import { toJson } from "./format.js";
import { htmlPage } from "./page.js";
import type { FigureOptions } from "./restyle/options.js";

/** A pixel of CSS, in points. */
const SCREEN_PIXEL = 0.75;
/** Dots per inch of a PNG: twice those of a screen, and what journals ask of line art if it has a printed size. */
const DPI = { screen: 192, print: 600 };

const fontFile = (): string => createRequire(import.meta.url).resolve("dejavu-fonts-ttf/ttf/DejaVuSans.ttf");

/** A figure as SVG, with its width and height in points. */
async function draw(figure: Figure): Promise<{ svg: string; size: number[] }> {
  const { toSvg, sizeOf } = await import("./svg.js");
  const svg = await toSvg(figure);
  return { svg, size: sizeOf(svg).map((pixels) => pixels * (metaOf(figure).pixel ?? SCREEN_PIXEL)) };
}

const FORMATS: Record<string, (figure: Figure, name: string) => Promise<string | Buffer>> = {
  async ".pdf"(figure) {
    const { svg, size } = await draw(figure);
    return (await import("./pdf.js")).svgToPdf(svg, size, fontFile(), recordText(figure));
  },
  ".svg": async (figure) => (await draw(figure)).svg,
  async ".png"(figure) {
    const { svg, size } = await draw(figure);
    const pixels = Math.round((size[0] / 72) * (metaOf(figure).pixel ? DPI.print : DPI.screen));
    return (await import("./png.js")).svgToPng(svg, pixels, size[0], fontFile(), recordText(figure));
  },
  async ".html"(figure, name) {
    const { svg } = await draw(figure);
    return htmlPage(name, await (await import("./figure-html.js")).figureHtml(figure, svg));
  },
  ".json": async (figure) => toJson(figure),
};

/** Fails now if a figure could not be written to `path` later. */
export function checkFigurePath(path: string): void {
  if (!(extname(path).toLowerCase() in FORMATS)) {
    throw new InputError(`Cannot plot to ${path}: the name must end in ${Object.keys(FORMATS).join(", ")}.`);
  }
  checkWritable(path);
}

/** Writes a figure as `.pdf`, `.svg`, `.png`, `.html` or a Vega-Lite `.json`, by the end of `path`. */
export async function writeFigure(
  figure: Figure,
  path: string,
  options: FigureOptions = {},
): Promise<{ notes: string[] }> {
  checkFigurePath(path);
  const styled = Object.keys(options).length
    ? await (await import("./restyle/restyle.js")).styleFigure(figure, options)
    : { figure, notes: [] };
  await writeWhole(path, await FORMATS[extname(path).toLowerCase()](styled.figure, basename(path)));
  return { notes: styled.notes };
}
