// A printed size. The type size sets the size of a pixel, so lines and marks keep their proportion to the text.
import { highest, sum, tabulate } from "../arrays.js";
import type { Figure } from "../figure.js";
import { arrange, columnsOf, heightAt, type Layout, MARGIN } from "../figure-fit.js";
import { panelsOf } from "../figure-parts.js";
import { withMeta } from "../figure-record.js";
import { refuse, type Settings } from "./options.js";

/** The size of tick labels in a figure's pixels, and in points on a screen. */
const LABEL = { pixels: 11, points: 8.25 };
const NARROWEST_COLUMN = 225;
/** A panel with a shorter side, in pixels, has no room for its ticks. */
const SMALLEST_PANEL = 60;
const PADDING = 4;
/** The height of a journal page's text, in points: 24 cm. */
const PAGE = 680;
/** Legends and labels move as a panel changes, so the size is measured again until this few pixels are spare. */
const SPARE = 3;
const MOST_ROUNDS = 8;

async function measure(figure: Figure): Promise<number[]> {
  const { sizeOf, toSvg } = await import("../svg.js");
  return sizeOf(await toSvg(figure));
}

/** The figure at exactly the given width and height, legends and titles included. */
export async function toSize(figure: Figure, settings: Settings): Promise<{ figure: Figure; notes: string[] }> {
  const fontSize = settings.fontSize ?? LABEL.points;
  const points = settings.width ?? ((await measure(figure))[0] * LABEL.points) / LABEL.pixels;
  const width = Math.round((points / fontSize) * LABEL.pixels);
  const pixel = points / width;
  const height = settings.height && Math.round(settings.height / pixel);
  const panels = panelsOf(figure);
  const most = Math.max(1, Math.min(columnsOf(figure), Math.floor(width / NARROWEST_COLUMN)));
  const columns = Math.min(settings.columns ?? most, panels.length);
  const rows = tabulate(Math.ceil(panels.length / columns), (row) => panels.slice(row * columns, (row + 1) * columns));
  const tooSmall = (key: string): never =>
    refuse(key, `leaves no room for the panels at ${fontSize} pt. Give more, or fewer panels, or a smaller fontSize`);

  const layout: Required<Layout> = {
    width,
    columns,
    panelWidth: Math.round(width / columns - MARGIN + 25),
    stretch: 1,
  };
  let fitting: { figure: Figure; notes: string[] } | undefined;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    if (layout.panelWidth < SMALLEST_PANEL) tooSmall("width");
    const heights = rows.map((row) => highest(row.map((panel) => heightAt(panel, layout.panelWidth))));
    if (layout.stretch * highest(heights) < SMALLEST_PANEL && layout.stretch < 1) tooSmall("height");
    const arranged = { ...arrange(figure, layout), padding: PADDING, spacing: 14 } as Figure;
    const drawn = await measure(arranged);
    const [right, below] = [width - drawn[0], height ? height - drawn[1] : 0];
    if (right >= 0 && below >= 0) {
      const padding = { left: PADDING, top: PADDING, right: PADDING + right, bottom: PADDING + below };
      const isTooTall = settings.preset && !height && drawn[1] * pixel > PAGE;
      const notes = isTooTall ? ["The figure is taller than a page. Choose some of its panels."] : [];
      fitting = { figure: withMeta({ ...arranged, padding }, { pixel }), notes };
      if (right <= SPARE * columns && below <= SPARE * rows.length) break;
    }
    layout.panelWidth += Math.floor(right / columns);
    if (height) {
      const next = rows.map((row) => highest(row.map((panel) => heightAt(panel, layout.panelWidth))));
      layout.stretch = (layout.stretch * sum(heights) + below - rows.length) / sum(next);
    }
  }
  return fitting ?? tooSmall(height ? "height" : "width");
}
