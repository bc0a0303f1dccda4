import type { Figure } from "./figure.js";
import { fitFigure } from "./figure-fit.js";
import { sizeOf, toSvg } from "./svg.js";

/** The width of a page's text on a phone, in pixels. */
const PHONE = 358;

/** A figure for `htmlPage`, whose style shows the drawing `svg` on a wide screen and a narrow one on a phone. */
export async function figureHtml(figure: Figure, svg: string): Promise<string> {
  if (sizeOf(svg)[0] <= PHONE) return svg;
  const narrow = await toSvg(fitFigure({ ...figure, usermeta: {} }, PHONE));
  return `<div class="wide">${svg}</div><div class="narrow">${narrow}</div>`;
}
