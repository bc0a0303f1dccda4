// Lays a figure out for a given width, on a screen or on paper. The type keeps its size, and the panels give way.
import { highest, sum } from "./arrays.js";
import type { Figure, Panel, PanelGrid, Title } from "./figure.js";
import {
  axisOf,
  channelsOf,
  DIRECTIONS,
  entriesOf,
  mapChannel,
  panelsOf,
  STYLES,
  type StyleName,
  withArrowsTurned,
} from "./figure-parts.js";
import { textWidth, wrapText } from "./text-width.js";

const NARROWEST_COLUMN = 340;
/** The room that a panel's axis and padding take beside it. */
export const MARGIN = 95;
const LEGEND = 70;
/** The room that a legend's entry takes beside its symbol and its label, of which the last column needs no `GAP`. */
const ENTRY = 6;
const GAP = 8;
/** Height over width, to which a narrowed panel is flattened while it stays above `LOW_PANEL` pixels. */
const ASPECT = 0.68;
const LOW_PANEL = 150;

export interface Layout {
  /** Of the whole figure, in pixels. */
  width: number;
  columns: number;
  panelWidth: number;
  /** A factor on the heights that go with `panelWidth`. */
  stretch?: number;
}

/** A title whose text and subtitle break into lines that fit `width`. */
function wrapped(title: NonNullable<PanelGrid["title"]>, width: number): Title {
  const { text, subtitle, ...style } = (typeof title === "string" ? { text: title } : title) as Title;
  const lines = (words: unknown, size: number): string[] =>
    [words].flat().flatMap((part) => wrapText(String(part), size, width));
  const size = Number(style.fontSize ?? 14);
  return { ...style, text: lines(text, size), ...(subtitle !== undefined && { subtitle: lines(subtitle, 11) }) };
}

/** A channel's legend below its panel, in as many columns as fit. */
function withLegendBelow(panel: Panel, name: StyleName, width: number): Panel {
  const labels = entriesOf(panel, name).map(String);
  const sizes = STYLES.flatMap((any) => channelsOf(panel, any))
    .filter(({ field }) => field === channelsOf(panel, name)[0]?.field)
    .map(({ legend }) => Number(legend?.symbolSize ?? 0));
  const symbol = ENTRY + Math.sqrt(highest([0, ...sizes]) || 100);
  const lines = labels.map((label) => wrapText(label, 11, width - symbol));
  const entry = symbol + GAP + highest([0, ...labels.map((label) => textWidth(label, 11))]);
  return mapChannel(panel, name, (style) => {
    if (style.legend === null) return style;
    const titleWidth = textWidth(String(style.title ?? ""), 12);
    const isTitleBeside = titleWidth + entry * Math.min(3, labels.length) < width;
    const most = Math.max(1, Math.floor((width + GAP - (isTitleBeside ? titleWidth : 0)) / entry));
    const symbols = {
      columns: Math.ceil(labels.length / Math.ceil(labels.length / most)),
      columnPadding: GAP,
      titlePadding: isTitleBeside ? GAP : 4,
      titleOrient: isTitleBeside ? "left" : "top",
      ...(lines.some(({ length }) => length > 1) && {
        labelExpr: `${JSON.stringify(lines)}[indexof(${JSON.stringify(labels)}, '' + datum.value)]`,
      }),
    };
    const place = { orient: "bottom", direction: "horizontal", titleLimit: width, labelLimit: 0 };
    return {
      ...style,
      legend: { ...style.legend, ...place, ...(labels.length ? symbols : { gradientLength: width }) },
    };
  });
}

/** A square panel stays square, and one with a row for each name keeps its height. */
export function heightAt(panel: Panel, width: number): number {
  const height = Number(panel.height);
  if (axisOf(panel, "y")?.type !== "quantitative") return height;
  if (panel.width === height) return width;
  return Math.max(Math.min(height, LOW_PANEL), Math.min(width, Number(panel.width)) * ASPECT);
}

function resized(panel: Panel, { width: whole, columns, panelWidth: width, stretch = 1 }: Layout): Panel {
  const size = { x: width, y: Math.round(stretch * heightAt(panel, width)) };
  const taller = size.y / Number(panel.height) / (width / Number(panel.width));
  let changed: Panel = { ...withArrowsTurned(panel, "y", () => taller), width, height: size.y };
  if (panel.title) changed.title = wrapped(panel.title, width);
  for (const direction of DIRECTIONS) {
    changed = mapChannel(changed, direction, (channel) => {
      const title = channel.title ? wrapText([channel.title].flat().join(" "), 13, size[direction] + 30) : null;
      const labelLimit = whole / columns / 2;
      return { ...channel, title, axis: { ...channel.axis, labelSeparation: direction === "x" ? 6 : 1, labelLimit } };
    });
  }
  return STYLES.reduce((view, name) => withLegendBelow(view, name, width), changed);
}

/** The figure with panels of one width, their legends below them, and all text broken into lines that fit. */
export function arrange(figure: Figure, layout: Layout): Figure {
  const whole = figure as PanelGrid;
  // Vega-Lite hands `layout` on to Vega, although its types have no place for it.
  const stacked: object = { layout: { bottom: { direction: "vertical", margin: 4 } } };
  const legend = { ...whole.config?.legend, offset: 8, ...stacked };
  return {
    ...whole,
    ...(whole.title && { title: wrapped(whole.title, layout.width - 24) }),
    concat: panelsOf(whole).map((panel) => resized(panel, layout)),
    columns: layout.columns,
    config: { ...whole.config, legend },
  } as Figure;
}

/** The most panels that a figure has side by side. */
export function columnsOf(figure: Figure): number {
  const { concat, columns = 1 } = figure as PanelGrid;
  return Math.min(columns, concat.length) * highest(concat.map((part) => panelsOf(part).length));
}

/** A figure for a screen `width` pixels wide: fewer columns, narrower panels and legends below, at the same type size. */
export function fitFigure(figure: Figure, width: number): Figure {
  const whole = figure as PanelGrid;
  const panels = panelsOf(figure);
  // Names on the y axis take room that numbers do not.
  const names = highest(panels.map((panel) => Number(axisOf(panel, "y")?.axis?.labelLimit ?? 0)));
  const widths = panels.map((panel) => Number(panel.width));
  const needed = sum(widths.slice(0, columnsOf(figure)).map((one) => one + names + MARGIN + LEGEND));
  if (width >= needed + LEGEND) return { ...whole, ...(whole.title && { title: wrapped(whole.title, width - 24) }) };
  const columns = Math.max(1, Math.min(columnsOf(figure), Math.floor(width / NARROWEST_COLUMN)));
  const room = width / columns - Math.max(MARGIN, Math.min(names, width / columns / 2) + MARGIN / 2);
  return arrange(figure, {
    width: Math.max(width, 200),
    columns,
    panelWidth: Math.max(100, Math.min(highest(widths), room)),
  });
}
