import { colourBy, type Figure, figure, layer, linearAxis, logAxis, PALETTE, panel, type Spec } from "../lib/figure.js";
import type { SymmetricInit } from "../theory/experiment/schema.js";
import { describeModel } from "../theory/model/model.js";
import { dynamics } from "../theory/online/dynamics.js";
import type { PlateauResult, PlateauScan } from "../theory/online/plateau.js";
import { dynamicsFigure } from "./dynamics.js";

const SYMBOLS = { K: "K", M: "M", eta: "η" } as const;
const AXES = { K: "student units K", M: "teacher units M", eta: "learning rate η" } as const;

/** A learning curve that passes through the plateau. With K ≠ M the start is symmetric, so the curve ends there. */
function throughPlateau({ experiment, escapeRate, Q, v }: PlateauResult): Figure {
  const { K, M, eta = 1, spherical, T } = experiment as { K: number; M: number; eta?: number } & typeof experiment;
  const { diagonal, offDiagonal } = T as { diagonal: number; offDiagonal: number };
  const norm = spherical ? Q : diagonal / 2;
  const escapes = K === M && escapeRate > 0;
  const R = escapes ? 1e-5 * Math.sqrt(norm * Math.min(diagonal - offDiagonal, diagonal + (M - 1) * offDiagonal)) : 0;
  const init: SymmetricInit = { R, S: 0, Q: norm, C: 0, v };
  const time = Math.min(1e15, escapes ? 18 / escapeRate : (50 * K) / (eta * v * v));
  return dynamicsFigure(dynamics({ ...experiment, eta, init, time, points: 400 }, { looseness: 100 }));
}

function scanFigure({ experiment, points }: PlateauScan): Figure {
  const found = points.filter(({ reason }) => !reason);
  const count = (key: keyof typeof SYMBOLS): number => [experiment[key]].flat().length;
  const [along, ...others] = (["K", "M", "eta"] as const).toSorted((a, b) => count(b) - count(a));
  const labelOf = (point: (typeof found)[number]): string =>
    others.flatMap((key) => (count(key) > 1 ? [`${SYMBOLS[key]} = ${point[key]}`] : [])).join(", ");
  const labels = [...new Set(found.map(labelOf))];
  const axis = (field: string, title: string, values: number[]): Spec =>
    values.every((value) => value > 0) && values.some((value) => value > 100 * values[0] || value < values[0] / 100)
      ? logAxis(field, title, values)
      : linearAxis(field, title);
  const x = axis(
    "x",
    AXES[along],
    found.map((point) => point[along] as number),
  );
  const colour = labels.length > 1 && labels.length <= PALETTE.length && { color: colourBy("label", labels) };
  const quantity = (key: "R" | "Q" | "epsilon" | "escapeRate", title: string): Spec => {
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

/** For a scan, the plateau values against the scanned key. For one plateau, a learning curve that shows it. */
export function plateauFigure(result: PlateauResult | PlateauScan): Figure {
  return "points" in result ? scanFigure(result) : throughPlateau(result);
}
