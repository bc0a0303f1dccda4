import { formatNumber } from "../lib/format.js";
import { paragraphs, toText } from "../lib/table.js";
import type { Overlaps } from "../theory/model/overlaps.js";
import type { CurvePlateau } from "../theory/online/curve-plateaus.js";

/** An overlap or an ε_g below this is the rounding of a zero. */
const ROUNDING = 1e-13;

export const withoutRounding = (value: number): number => (Math.abs(value) < ROUNDING ? 0 : value);

/** R and Q as tables, and v where the students differ in it. */
export function matricesText({ R, Q, v }: Overlaps): string {
  const table = (name: string, rows: number[][]): string =>
    toText(
      rows.map((row, i) => ({
        [name]: i + 1,
        ...Object.fromEntries(row.map((value, n) => [`${n + 1} `, withoutRounding(value)])),
      })),
    );
  return paragraphs(table("R", R), table("Q", Q), v.some((weight) => weight !== v[0]) && table("v", [v]));
}

/** A curve's plateau in two lines: the fixed point, and the stay. */
export function curvePlateauText(plateau: CurvePlateau): string {
  const { epsilon, escapeRate, height, entry, exit, length } = plateau;
  const overlaps = "S" in plateau && {
    R_pl: plateau.R,
    ...(plateau.S !== plateau.R && { S_pl: plateau.S }),
    Q_pl: plateau.Q,
    C_pl: plateau.C,
  };
  const values = Object.entries({ ...overlaps, ε_pl: epsilon }).map(
    ([name, value]) => `${name} = ${formatNumber(value)}`,
  );
  const kind = overlaps ? "Plateau" : "Plateau without site symmetry (--json has its overlaps)";
  const until =
    exit === null ? "to the end" : `to t = ${formatNumber(exit, 5)}, a length of ${formatNumber(length ?? 0, 5)}`;
  return [
    `${kind}: ${values.join(", ")}, escape rate = ${formatNumber(escapeRate, overlaps ? 6 : 3)}.`,
    `The curve levels off at ε_g = ${formatNumber(height, 3)}, and rests there from t = ${formatNumber(entry, 5)} ${until}.`,
  ].join("\n");
}
