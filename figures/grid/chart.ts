import { highest, lowest } from "../../lib/arrays.js";
import {
  type Axis,
  colourBy,
  dashBy,
  layer,
  linearAxis,
  logAxis,
  PALETTE,
  type Panel,
  panel,
  type Ramp,
  type Style,
} from "../../lib/figure.js";
import { type Cell, formatCell, type Row } from "../../lib/table.js";
import { numberLines } from "./lines.js";
import { symbolOf } from "./symbols.js";

/** Which column of a table goes where in a panel. */
export interface Channels {
  x: string;
  y: string;
  /** What to call `y`, if not by its symbol. */
  title?: string;
  colour: readonly string[];
  /** The column that names the kind of a row, such as its stability. */
  kind?: string;
  /** The other columns that tell one line from another. */
  apart: readonly string[];
}

interface Colouring {
  used: readonly string[];
  of(row: Row): Cell;
  channel?: Style | Ramp;
}

/** A line with more values than this has no dots. */
const DOTS = 30;
const INSET = { nice: false, padding: 10 };
/** A learning curve ends where ε_g falls to rounding error, which would spoil its log axis. */
const RESOLVED = 1e-12;

export const distinct = (rows: readonly Row[], column: string): Cell[] =>
  [...new Set(rows.map((row) => row[column]))].filter((cell) => cell !== null && cell !== undefined);

export const isNumeric = (cells: readonly Cell[]): cells is number[] => cells.every((cell) => typeof cell === "number");

export const isPlaceable = (cell: Cell): boolean => (cell ?? Number.POSITIVE_INFINITY) !== Number.POSITIVE_INFINITY;

const extent = (values: readonly number[]): number[] => [lowest(values), highest(values)];

/** Whether positive values crowd at the low end of a linear scale. */
function isGeometric(values: readonly number[]): boolean {
  const [low, high] = extent(values);
  return low > 0 && high > 15 * low && 2 * values.filter((value) => value <= high / 4).length > values.length;
}

function xAxis(column: string, cells: Cell[]): Axis {
  const title = symbolOf(column);
  if (!isNumeric(cells)) {
    const axis = { labelAngle: cells.join().length > 40 ? -30 : 0 };
    return {
      field: "x",
      type: "nominal",
      title,
      scale: { domain: cells.map((cell) => formatCell(cell)), padding: 0.6 },
      axis,
    };
  }
  if (cells.length > 2 && isGeometric(cells)) return logAxis("x", title, cells);
  const linear = linearAxis("x", title, INSET);
  return cells.every(Number.isInteger) ? { ...linear, axis: { ...linear.axis, tickMinStep: 1 } } : linear;
}

const labelOf = (row: Row, columns: readonly string[]): string =>
  columns.map((column) => formatCell(row[column])).join(", ");

/** Named colours for a few lines, and a ramp for many values of one number. `used` are the columns that they show. */
function colouring(rows: readonly Row[], used: readonly string[]): Colouring {
  if (!used.length) return { used, of: () => null };
  const title = used.map(symbolOf).join(", ");
  const of = (row: Row): string => labelOf(row, used);
  const names = [...new Set(rows.map(of))];
  if (names.length <= PALETTE.length) return { used, of, channel: colourBy("colour", names, title) };
  if (used.length > 1) return colouring(rows, used.slice(0, -1));
  const values = distinct(rows, used[0]);
  const scheme = { name: "viridis" as const, extent: [0, 0.9] };
  if (!values.every(Number.isFinite)) {
    return { used, of, channel: { field: "colour", type: "ordinal", title, scale: { domain: names, scheme } } };
  }
  const scale = { scheme, type: isGeometric(values as number[]) ? "log" : "linear" } as const;
  return { used, of: (row) => row[used[0]], channel: { field: "colour", type: "quantitative", title, scale } };
}

/** One panel of `y` against `x`. A line breaks where a point has no value, and `yStd` or `yError` gives error bars. */
export function chart(table: readonly Row[], { x, y, title = symbolOf(y), colour, kind, apart }: Channels): Panel {
  const xs = distinct(table, x).filter(isPlaceable);
  const [numeric, isCurve] = [isNumeric(xs), x === "time"];
  if (isNumeric(xs)) xs.sort((a, b) => a - b);
  const places = new Map(xs.map((cell, i) => [cell, i]));
  const placeOf = (row: Row): number => places.get(row[x]) as number;
  const finite = table.filter((row) => places.has(row[x]) && Number.isFinite(row[y]));
  const resolved = finite.filter((row) => !(isCurve && y === "epsilon") || (row[y] as number) > RESOLVED);
  const inOrder = resolved.length ? resolved : finite;
  const rows = inOrder.toSorted((a, b) => placeOf(a) - placeOf(b));
  const colours = colouring(inOrder, colour);

  // The dash shows the kind of row, or else a key that the colours have no room for.
  const spare = apart.find((key) => !colours.used.includes(key) && [2, 3].includes(distinct(rows, key).length));
  const dash = kind && !colour.includes(kind) ? kind : spare;
  const series = (row: Row): string =>
    JSON.stringify([...colour, ...apart, dash].map((column) => column && row[column]));
  const lines = numberLines(
    rows.map((row) => ({ place: placeOf(row), series: series(row) })),
    isCurve,
  );
  const [low, high] = extent(rows.map((row) => row[y] as number));
  const isLog = low > 0 && high > 100 * low;
  const data = rows.map((row, i) => {
    const [value, spread] = [row[y] as number, isCurve ? 0 : Number(row[`${y}Std`] ?? row[`${y}Error`] ?? 0)];
    return {
      ...{ x: numeric ? row[x] : formatCell(row[x]), y: value, line: lines[i] },
      ...{ colour: colours.of(row), dash: dash && formatCell(row[dash]) },
      ...(spread > 0 && { low: isLog && spread >= value ? value : value - spread, high: value + spread }),
    };
  });

  const bars = data.filter((row) => "low" in row);
  const span = [low, high, ...bars.flatMap((bar) => [bar.low, bar.high] as number[])];
  const yAxis = isLog ? logAxis("y", title, span) : linearAxis("y", title, INSET);
  const xOffset = !numeric && colours.channel?.type === "nominal" ? { field: "colour", sort: null } : undefined;
  const shared = { x: xAxis(x, xs), xOffset, y: yAxis, color: colours.channel };
  const sort = dash && typeof rows[0][dash] === "boolean" ? "descending" : "ascending";
  const dashes: Style | undefined = dash
    ? { field: "dash", type: "nominal", sort, title: dash === kind ? null : symbolOf(dash) }
    : undefined;
  // Curves that have no other dash repeat their colours in it, for grey print.
  const names = isCurve && !dash && colours.channel?.type === "nominal" && (colours.channel.scale?.domain as string[]);
  const strokeDash = names ? dashBy("colour", names, colours.channel?.title as string) : dashes;
  const lengths: number[] = [];
  for (const line of lines) lengths[line] = (lengths[line] ?? 0) + 1;
  const dots = data.filter(({ line }) => !numeric || lengths[line] === 1 || (!isCurve && xs.length <= DOTS));
  const dot = { type: "point", filled: true, opacity: 1 } as const;
  return panel([
    ...(numeric ? [layer(data, "line", { ...shared, detail: { field: "line" }, strokeDash })] : []),
    ...(bars.length ? [layer(bars, "rule", { ...shared, y: { ...yAxis, field: "low" }, y2: { field: "high" } })] : []),
    ...(dots.length ? [layer(dots, dot, { ...shared, ...(!numeric && { shape: dashes }) })] : []),
  ]);
}
