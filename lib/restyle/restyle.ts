// Restyles a finished figure, whichever command drew it.
import { distinct } from "../arrays.js";
import type { Figure, Panel, PanelGrid, Title } from "../figure.js";
import { columnsOf } from "../figure-fit.js";
import { channelsOf, DIRECTIONS, type Direction, mapChannel, panelsOf, STYLES } from "../figure-parts.js";
import { lacksLegend, withTrueLegends } from "../figure-tidy.js";
import { type AxisChange, changeAxis } from "./axes.js";
import { findPanel, titleOf } from "./names.js";
import { type FigureOptions, readOptions, refuse, type Settings } from "./options.js";
import { matchOverlay, readOverlay, withOverlay } from "./overlay.js";
import { toSize } from "./size.js";

type Changes = Map<Panel, Record<Direction, AxisChange>>;

const AXES = "An axis is x or y, or that of a panel, as in 2.y. ";

/** What the options ask of each axis. A bare x or y is that of the first panel, and of all that share its quantity. */
function axisChanges(settings: Settings, all: Panel[], shown: Panel[]): Changes {
  const changes: Changes = new Map(shown.map((panel) => [panel, { x: {}, y: {} }]));
  const find = (typed: string, key: string): AxisChange[] => {
    const [, name, letter = "y"] = /^(?:(.*)\.)?([xy])$/i.exec(typed) ?? [typed, typed];
    const direction = letter.toLowerCase() as Direction;
    const sharing = (along: Direction): AxisChange[] =>
      [...changes].filter(([panel]) => titleOf(panel, along) === titleOf(shown[0], along)).map(([, one]) => one[along]);
    if (name === undefined) return sharing(direction);
    const change = changes.get(findPanel(all, name, key, AXES));
    return change ? [change[direction]] : refuse(key, `the panel ${name} is not among the chosen panels`);
  };
  for (const scale of ["log", "linear"] as const) {
    for (const typed of settings[scale] ?? []) {
      for (const change of find(typed, scale)) {
        if (change.scale && change.scale !== scale) refuse(scale, `${typed} cannot be both log and linear`);
        change.scale = scale;
      }
    }
  }
  for (const [typed, range] of settings.range ?? []) for (const change of find(typed, "range")) change.range = range;
  return changes;
}

/** A panel with the legends that it relied on in panels that are not shown. The first to need one gets it. */
function withBorrowedLegends(panel: Panel, all: Panel[], shown: Panel[]): Panel {
  return STYLES.reduce((view, name) => {
    const field = channelsOf(panel, name)[0]?.field;
    const sharing = all.filter((other) => channelsOf(other, name)[0]?.field === field);
    const lender = sharing.find((other) => !lacksLegend(other, name));
    const first = shown.find((other) => sharing.includes(other));
    if (!field || !lender || shown.includes(lender) || panel !== first || !lacksLegend(panel, name)) return view;
    const { values: _, ...legend } = channelsOf(lender, name)[0].legend ?? {};
    return mapChannel(view, name, (style) => ({ ...style, legend }));
  }, panel);
}

function headingText(title: PanelGrid["title"] = ""): string {
  const { text = title, subtitle = [] } = title as Title;
  return `${[text, subtitle].flat().join(". ")}.`.replace(/\.\s*\./g, ".");
}

/** A figure in the size, with the panels and the axes, and under the points that `options` ask for. Read the notes. */
export async function styleFigure(
  figure: Figure,
  options: FigureOptions,
): Promise<{ figure: Figure; notes: string[] }> {
  const settings = readOptions(options);
  const all = panelsOf(figure);
  const shown = distinct(settings.panels?.map((typed) => findPanel(all, typed, "panels")) ?? all);
  const overlays = (settings.overlay ?? []).map((path) => matchOverlay(readOverlay(path), all, shown));
  const notes = overlays.flatMap((overlay) => overlay.notes);

  const concat = [...axisChanges(settings, all, shown)].map(([original, changes]) => {
    let panel = withBorrowedLegends(original, all, shown);
    const series = overlays.flatMap((overlay) => overlay.series).filter((one) => one.panel === original);
    if (series.length) {
      panel = withOverlay(panel, series);
      const points = series.flatMap((one) => one.points);
      changes.x.added = points.map(({ x }) => x);
      changes.y.added = points.flatMap(({ y, low, high }) => [y, low, high]);
    }
    for (const direction of DIRECTIONS.filter((along) => Object.keys(changes[along]).length)) {
      const changed = changeAxis(panel, direction, changes[direction]);
      panel = changed.panel;
      notes.push(...changed.notes);
    }
    return panel;
  });

  const { title: heading, ...whole } = figure as PanelGrid;
  const title = settings.title ?? heading;
  if (settings.preset && !title && heading) notes.push(`For the caption: ${headingText(heading)}`);
  const columns = settings.columns ?? columnsOf(figure);
  const styled = withTrueLegends({ ...whole, ...(title && { title }), concat, columns } as Figure);
  const isSized = settings.width || settings.height || settings.fontSize;
  const sized = isSized ? await toSize(styled, settings) : { figure: styled, notes: [] };
  return { figure: sized.figure, notes: distinct([...notes, ...sized.notes]) };
}
