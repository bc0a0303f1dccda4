import {
  type Axis,
  colourBy,
  type Figure,
  figure,
  layer,
  linearAxis,
  logAxis,
  PALETTE,
  type Panel,
  panel,
} from "../lib/figure.js";
import type { Result } from "../theory/experiment/access.js";
import { describeModel } from "../theory/model/model.js";
import type { SymmetricOverlaps } from "../theory/model/overlaps.js";
import type { PlateauState } from "../theory/online/plateau-state.js";

/** One setting of a scan: its plateau, or the reason why it has none. */
export type PlateauPoint = { K: number; M: number; eta: number | null; reason?: string } & Partial<
  PlateauState<SymmetricOverlaps>
>;

export interface PlateauScan extends Result {
  points: PlateauPoint[];
}

const SYMBOLS = { K: "K", M: "M", eta: "η" } as const;
const AXES = { K: "student units K", M: "teacher units M", eta: "learning rate η" } as const;

export function scanFigure({ experiment, points }: PlateauScan): Figure {
  const found = points.filter(({ reason }) => !reason);
  const count = (key: keyof typeof SYMBOLS): number => [experiment[key]].flat().length;
  const [along, ...others] = (["K", "M", "eta"] as const).toSorted((a, b) => count(b) - count(a));
  const labelOf = (point: (typeof found)[number]): string =>
    others.flatMap((key) => (count(key) > 1 ? [`${SYMBOLS[key]} = ${point[key]}`] : [])).join(", ");
  const labels = [...new Set(found.map(labelOf))];
  const axis = (field: string, title: string, values: number[]): Axis =>
    values.every((value) => value > 0) && values.some((value) => value > 100 * values[0] || value < values[0] / 100)
      ? logAxis(field, title, values)
      : linearAxis(field, title);
  const x = axis(
    "x",
    AXES[along],
    found.map((point) => point[along] as number),
  );
  const colour = labels.length > 1 && labels.length <= PALETTE.length && { color: colourBy("label", labels) };
  const quantity = (key: "R" | "Q" | "epsilon" | "escapeRate", title: string): Panel => {
    // A setting without a plateau leaves a gap in its line.
    const rows = points.map((point) => ({ x: point[along], y: point[key] ?? null, label: labelOf(point) }));
    const y = axis(
      "y",
      title,
      found.map((point) => point[key] as number),
    );
    return panel(
      [
        layer(
          rows,
          { type: "line", point: found.length <= 60 * labels.length && { size: 14 } },
          { x, y, detail: { field: "label" }, ...colour },
        ),
      ],
      { width: 300, height: 190 },
    );
  };
  const rate = experiment.eta === undefined ? "escape rate per unit η" : "escape rate";
  return figure(`Plateau: ${describeModel(experiment)}`, [
    quantity("R", "R_pl"),
    quantity("Q", "Q_pl"),
    quantity("epsilon", "ε_pl"),
    quantity("escapeRate", rate),
  ]);
}
