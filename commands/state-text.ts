import { formatNumber } from "../lib/format.js";
import { paragraphs, toText } from "../lib/table.js";
import type { Overlaps, SymmetricOverlaps } from "../theory/model/overlaps.js";
import type { RunPlateau } from "../theory/online/phases.js";

/** An overlap or an ε_g below this is the rounding of a zero. */
const ROUNDING = 1e-13;

export const withoutRounding = (value: number): number => (Math.abs(value) < ROUNDING ? 0 : value);

/** R and Q as tables, v where the students differ in it, and any biases. */
export function matricesText({ R, Q, v, bias }: Overlaps): string {
  const table = (name: string, rows: number[][]): string =>
    toText(
      rows.map((row, i) => ({
        [name]: i + 1,
        ...Object.fromEntries(row.map((value, n) => [`${n + 1} `, withoutRounding(value)])),
      })),
    );
  return paragraphs(
    table("R", R),
    table("Q", Q),
    v.some((weight) => weight !== v[0]) && table("v", [v]),
    bias !== undefined && table("bias", [bias]),
  );
}

/** The overlaps of a point, if a few numbers give them all. */
function namedOverlaps(point: Overlaps | SymmetricOverlaps): Record<string, number> | undefined {
  const bias = point.bias !== undefined && { bias_pl: [point.bias].flat()[0] };
  if ("S" in point)
    return { R_pl: point.R, ...(point.S !== point.R && { S_pl: point.S }), Q_pl: point.Q, C_pl: point.C, ...bias };
  return point.R.flat().length === 1 ? { R_pl: point.R[0][0], Q_pl: point.Q[0][0], ...bias } : undefined;
}

/** A curve's plateau in two lines: the fixed point, and the stay. Beside idle teachers it has matrices whatever its symmetry. */
export function curvePlateauText(plateau: RunPlateau, hasTasks = false): string {
  const { epsilon, escapeRate, height, entry, exit, length } = plateau;
  const overlaps = namedOverlaps(plateau);
  const values = Object.entries({ ...overlaps, ε_pl: epsilon }).map(
    ([name, value]) => `${name} = ${formatNumber(withoutRounding(value))}`,
  );
  const kind = overlaps ? "Plateau" : `Plateau${hasTasks ? "" : " without site symmetry"} (--json has its overlaps)`;
  const until =
    exit === null ? "to the end" : `to t = ${formatNumber(exit, 5)}, a length of ${formatNumber(length ?? 0, 5)}`;
  return [
    `${kind}: ${values.join(", ")}, escape rate = ${formatNumber(escapeRate, "S" in plateau ? 6 : 3)}.`,
    `The curve levels off at ε_g = ${formatNumber(height, 3)}, and rests there from t = ${formatNumber(entry, 5)} ${until}${plateau.interrupted ? ", when the settings change" : ""}.`,
    ...(plateau.creeping
      ? ["Biases or output weights creep during this stay. The point and its rate are those with them held."]
      : []),
  ].join("\n");
}
