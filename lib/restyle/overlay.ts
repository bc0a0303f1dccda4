// The user's own points. A column goes to the panel that shows the quantity that it names.
import { basename, extname } from "node:path";
import { InputError } from "../errors.js";
import { type Axis, layer, type Panel, SHAPES } from "../figure.js";
import { axisOf } from "../figure-parts.js";
import { readText } from "../files.js";
import { findColumn, numbersOf, parseTable, type Table } from "../read-table.js";
import { axisNames, listPanels, panelsNamed, QUANTITY_NAMES, titleOf } from "./names.js";

const MOST_BYTES = 10_000_000;
/** More marks than this only blacken a panel, and take minutes to draw. */
const MOST_POINTS = 20_000;
const BARS = ["err", "error", "errors", "std", "stderr", "sem", "se", "sd", "sigma"];
/** The columns of a table without a header. */
const UNNAMED = ["x", "y", "error"];

export interface Series {
  panel: Panel;
  label: string;
  points: { x: number; y: number; low: number; high: number }[];
}

export function readOverlay(path: string): Table {
  const table = parseTable(readText(path, MOST_BYTES), path);
  if (table.rows.length > MOST_POINTS) {
    throw new InputError(`${path}: has ${table.rows.length} rows, and an overlay takes at most ${MOST_POINTS}.`);
  }
  if (table.header) return table;
  const count = table.rows[0].cells.length;
  if (count === 2 || count === 3) return { ...table, header: UNNAMED.slice(0, count) };
  throw new InputError(`${path}: has no header, so it must have 2 or 3 columns (x, y and an error), not ${count}.`);
}

/** The panels that show what a column names. R_1_2 is an entry of R, and y is whatever the first panel shows. */
function panelsFor(heading: string, all: Panel[], shown: Panel[]): Panel[] {
  if (heading.toLowerCase() === "y") return [shown[0]];
  const [whole, stem] = [heading, heading.replace(/[_\d]+$/, "")].map((name) => panelsNamed(all, name, QUANTITY_NAMES));
  return (whole.length ? whole : stem).filter((panel) => shown.includes(panel));
}

function pointsOf(table: Table, x: number, y: number, bar?: number): Series["points"] {
  const [xs, ys, errors] = [x, y, bar].map((column) => (column === undefined ? [] : numbersOf(table, column)));
  return xs.map((at, i) => {
    const error = errors[i] ?? 0;
    if (error < 0) throw new InputError(`${table.name}, line ${table.rows[i].line}: the error ${error} is negative.`);
    return { x: at, y: ys[i], low: ys[i] - error, high: ys[i] + error };
  });
}

/** A table's series for the `shown` ones among `all` panels, and a note on the columns that are left over. */
export function matchOverlay(table: Table, all: Panel[], shown: Panel[]): { series: Series[]; notes: string[] } {
  const { name, header = [] } = table;
  const xOf = (panel: Panel): number | undefined =>
    findColumn(table, [...axisNames(panel, "x"), ...(titleOf(panel, "x") === titleOf(shown[0], "x") ? ["x"] : [])]);
  const named = header.flatMap((heading, y) =>
    panelsFor(heading, all, shown).flatMap((panel) => {
      const x = xOf(panel);
      return x === undefined || x === y ? [] : [{ panel, x, y }];
    }),
  );
  // Beside another quantity, a column called "error" is its bar.
  const others = named.filter(({ y }) => !BARS.includes(header[y].toLowerCase()));
  const matches = others.length ? others : named;
  if (!matches.length) {
    throw new InputError(
      `${name}: no two of its columns (${header.join(", ")}) name the axes of a panel. Name them by their symbols, or x and y for the first panel. The panels are ${listPanels(all, shown)}.`,
    );
  }
  const ys = new Set(matches.map(({ y }) => y));
  const loose = findColumn({ ...table, header: header.map((heading, y) => (ys.has(y) ? "" : heading)) }, BARS);
  if (loose !== undefined && ys.size > 1) {
    const choices = [...ys].map((y) => `${header[y]}_err`).join(" or ");
    throw new InputError(`${name}: the column ${header[loose]} could belong to several others. Name it ${choices}.`);
  }
  const used = new Set<number | undefined>();
  const series = matches.map(({ panel, x, y }) => {
    const own = BARS.flatMap((bar) => [`${header[y]} ${bar}`, `${bar} ${header[y]}`]);
    const bar = findColumn(table, [...own, ...(loose === undefined ? [] : [header[loose]])]);
    used.add(x).add(y).add(bar);
    const isAlone = ys.size === 1 && !panelsNamed([panel], header[y], QUANTITY_NAMES.slice(1)).length;
    const label = basename(name, extname(name)) + (isAlone ? "" : `: ${header[y]}`);
    return { panel, label, points: pointsOf(table, x, y, bar) };
  });
  const left = header.filter((heading, column) => heading && !used.has(column));
  return { series, notes: left.length ? [`${name}: no panel shows ${left.join(", ")}.`] : [] };
}

/** A panel with open black marks on top, which have a legend of their own. */
export function withOverlay(panel: Panel, series: Series[]): Panel {
  if (series.length > SHAPES.length) {
    throw new InputError(`figure.overlay: a panel has marks for ${SHAPES.length} series, not for ${series.length}.`);
  }
  const labels = series.map(({ label }, j) =>
    series.findIndex((other) => other.label === label) < j ? `${label} (${j + 1})` : label,
  );
  const rows = series.flatMap(({ points }, j) => points.map((point) => ({ ...point, label: labels[j] })));
  const [x, y] = (["x", "y"] as const).map((field) => ({ ...(axisOf(panel, field) as Axis), field }));
  const shape = { field: "label", type: "nominal", title: null, scale: { domain: labels, range: SHAPES } } as const;
  const bars = rows.filter(({ low, high }) => high > low);
  const { width, height, title, ...drawn } = panel;
  return {
    ...{ width, height, title },
    layer: [
      drawn,
      layer(bars, { type: "rule", color: "black" }, { x, y: { ...y, field: "low" }, y2: { field: "high" } }),
      layer(
        rows,
        { type: "point", color: "black", size: 34, strokeWidth: 1.1, opacity: 1 },
        { x, y, shape: { ...shape, legend: { symbolSize: 40 } } },
      ),
    ],
    resolve: { scale: { shape: "independent" } },
  };
}
