import {
  type Axis,
  type Encoding,
  type Figure,
  figure,
  type Layer,
  layer,
  linearAxis,
  logAxis,
  type Mark,
  marker,
  type Panel,
  panel,
  type Style,
} from "../lib/figure.js";

/** A value at a place on the x axis. A mean over several runs has their number and their standard deviation, and a value of the fixed-set theory its standard error. */
export interface ExhibitPoint {
  x: number;
  value: number;
  std?: number;
  runs?: number;
}

export interface ExhibitSeries {
  name: string;
  source: "simulation" | "fixed-set theory" | "on-line theory" | "equilibrium theory" | "formula";
  style: "dots" | "rings" | "line" | "dashes";
  colour: string;
  points: ExhibitPoint[];
}

export interface ExhibitAxis {
  /** The name in the CSV. */
  name: string;
  title: string;
  log?: boolean;
}

export interface ExhibitPanel {
  title: string;
  x: ExhibitAxis;
  y: ExhibitAxis;
  series: ExhibitSeries[];
  /** A labelled place on the x axis. */
  marker?: { x: number; label: string };
}

const LEGEND_SHAPES: Record<ExhibitSeries["style"], string> = {
  dots: "M-.4,0a.4,.4 0 1 0 .8,0a.4,.4 0 1 0-.8,0",
  rings: "M-.8,0a.8,.8 0 1 0 1.6,0a.8,.8 0 1 0-1.6,0a.8,.8 0 1 1 1.6,0a.8,.8 0 1 1-1.6,0",
  line: "M-1.6,0H1.6",
  dashes: "M-1.6,0H-.4M.4,0H1.6",
};

function channel(field: string, { title, log }: ExhibitAxis, values: number[], padding: number): Axis {
  if (log) return logAxis(field, title, values);
  return linearAxis(field, title, { nice: false, padding });
}

/** A layer without marks, whose legend shows each series as it is drawn. */
function legendLayer(series: readonly ExhibitSeries[], width: number): Layer {
  const domain = series.map(({ name }) => name);
  const longest = Math.max(...domain.map((name) => name.length));
  const columns = Math.max(1, Math.floor((width + 30) / (34 + 6 * longest)));
  const legend = {
    orient: "bottom",
    columns,
    title: null,
    offset: 8,
    symbolSize: 130,
    symbolStrokeWidth: 1.6,
  } as const;
  const by = (range: string[]): Style => ({ field: "name", type: "nominal", scale: { domain, range }, legend });
  const [colours, shapes] = [series.map(({ colour }) => colour), series.map(({ style }) => LEGEND_SHAPES[style])];
  return layer([], "point", { fill: by(colours), stroke: by(colours), shape: by(shapes) });
}

function drawPanel({ title, series, marker: mark, ...axes }: ExhibitPanel, width: number): Panel {
  const all = series.flatMap(({ points }) => points);
  const heights = all.flatMap(({ value, std = 0 }) => [value, value + std]);
  const [x, y] = [
    channel(
      "x",
      axes.x,
      all.map(({ x }) => x),
      6,
    ),
    channel("value", axes.y, heights, 8),
  ];
  // On a log axis, an error bar that would end below the lowest mean ends there.
  const floor = axes.y.log ? Math.min(...heights.filter((value) => value > 0)) : Number.NEGATIVE_INFINITY;
  const layers = series.flatMap(({ style, colour: color, points }) => {
    const rows = points
      .filter(({ value }) => value >= floor)
      .map(({ x, value, std = 0 }) => ({ x, value, low: Math.max(floor, value - std), high: value + std }));
    const draw = (type: Mark["type"], options: Partial<Mark>, encoding: Encoding = { x, y }): Layer =>
      layer(rows, { type, color, aria: false, ...options }, encoding);
    if (style === "rings") return [draw("point", { size: 110, strokeWidth: 1.2, opacity: 1 })];
    if (style === "line") return [draw("line", { strokeWidth: 1.6 })];
    if (style === "dashes") return [draw("line", { strokeWidth: 1.4, strokeDash: [5, 3] })];
    return [
      draw("rule", { opacity: 0.5 }, { x, y: { ...y, field: "low" }, y2: { field: "high" } }),
      draw("circle", { size: 26, opacity: 1 }),
    ];
  });
  const drawn = series.filter(({ points }) => points.some(({ value }) => value >= floor));
  const legend = series[0].name === axes.y.title && series.length === 1 ? [] : [legendLayer(drawn, width)];
  return panel([...layers, ...(mark ? marker("x", x, mark.x, mark.label) : []), ...legend], {
    ...{ width, height: 200 },
    title: { text: title, fontSize: 12, frame: "group" },
  });
}

/** One figure of the reproduction. */
export function drawExhibit({ title, panels }: { title: string; panels: ExhibitPanel[] }): Figure {
  const columns = panels.length % 3 ? 2 : 3;
  const drawn = figure(
    { text: title, offset: 12 },
    panels.map((one) => drawPanel(one, columns === 3 ? 270 : 380)),
    columns,
  );
  const scale = { fill: "independent", stroke: "independent", shape: "independent" };
  return { ...drawn, resolve: { scale } } as Figure;
}
