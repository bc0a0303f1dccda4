import type { Panel } from "../../lib/figure.js";
import type { Row } from "../../lib/table.js";
import { chart, distinct, isNumeric, isPlaceable } from "./chart.js";

/** How the figure of a grid reads its table. */
export interface Columns {
  /** Those that get a panel, if the table has them. */
  shows: readonly string[];
  /** Those that tell apart the rows of one setting: like a listed key, by the dash of their lines, and without a mark. */
  keys?: readonly string[];
  kind?: string;
  apart?: readonly string[];
}

export interface GridTable {
  rows: readonly Row[];
  /** The columns of the listed keys. */
  swept: readonly string[];
  columns: Omit<Columns, "shows">;
}

/** The keys that vary in `rows`, best first for the x axis: numbers before names and seeds, and many values before few. */
function rankKeys(rows: readonly Row[], keys: readonly string[]): string[] {
  const merit = (key: string): number => {
    const cells = distinct(rows, key);
    return isNumeric(cells) && key !== "seed" ? cells.length : -1 / cells.length;
  };
  const varying = keys.filter((key) => distinct(rows, key).length > 1);
  return (varying.length ? varying : keys.slice(0, 1)).sort((a, b) => merit(b) - merit(a));
}

/** The panel of the column `y`, or none if it has no numbers. */
export function gridPanel(
  { rows, swept, columns }: GridTable,
  y: string,
  axes: { x?: string; colour?: string; title?: string } = {},
): Panel[] {
  const { keys: own = [], kind: kindColumn, apart = [] } = columns;
  const candidates = [...new Set([...swept, ...own])].filter((key) => key in rows[0]);
  const keys = rankKeys(rows, candidates);
  const { x = keys[0], colour, title } = axes;
  if (!rows.some((row) => Number.isFinite(row[y]) && isPlaceable(row[x]))) return [];
  // Against another result, such as ε_g against R, each line runs along the first key.
  const others = keys.filter((key) => key !== x).slice(x === "time" || candidates.includes(x) ? 0 : 1);
  const kind = kindColumn && kindColumn in rows[0] ? kindColumn : undefined;
  const coloured = colour ? [colour] : others.length || !kind ? others : [kind];
  return [chart(rows, { x, y, title, colour: coloured, kind, apart: [...others, ...apart] })];
}
