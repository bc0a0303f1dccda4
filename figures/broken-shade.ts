// The mark on states whose replica symmetry is broken.

import { type Axis, type Encoding, type Layer, layer } from "../lib/figure.js";
import type { Row } from "../lib/table.js";

export const SHADE = { color: "#d62728", opacity: 0.22 };

export const isBroken = ({ replicaSymmetry }: { replicaSymmetry?: unknown }): boolean => replicaSymmetry === "broken";

/** A band along the broken stretches of some lines, if there are any. */
export function brokenShade(lines: readonly Row[], { x, y }: Encoding): Layer[] {
  const { field } = y as Axis;
  let stretch = 0;
  // The boundary lies between two points, so the band goes on to the stable one.
  const isShaded = (i: number): boolean =>
    lines.slice(Math.max(0, i - 1), i + 2).some((row) => row.line === lines[i].line && isBroken(row));
  const rows = lines.flatMap((row, i) => {
    if (row.line !== lines[i - 1]?.line || !isShaded(i - 1)) stretch++;
    return isShaded(i) ? { stretch, alpha: row.alpha, [field]: row[field] } : [];
  });
  if (!rows.length) return [];
  return [layer(rows, { type: "line", strokeWidth: 9, ...SHADE }, { x, y, detail: { field: "stretch" } })];
}
