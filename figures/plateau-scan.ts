import { type Figure, figure } from "../lib/figure.js";
import type { Row } from "../lib/table.js";
import type { Result } from "../theory/experiment/access.js";
import { describeModel } from "../theory/model/model.js";
import type { SymmetricOverlaps } from "../theory/model/overlaps.js";
import type { PlateauState } from "../theory/online/plateau-state.js";
import { gridPanel } from "./grid/panels.js";

/** One setting of a scan, with the values of its listed keys: its plateau, or the reason why it has none. */
export type PlateauPoint = { K: number; M: number; eta: number | null; reason?: string } & Partial<
  PlateauState<SymmetricOverlaps>
> &
  Row;

export interface PlateauScan extends Result {
  /** The listed keys. The last one varies fastest along `points`. */
  swept: string[];
  points: PlateauPoint[];
}

/** The plateau against the listed key with most values, with the other keys in colour. */
export function scanFigure({ experiment, swept, points }: PlateauScan): Figure {
  const unit = experiment.eta === undefined ? " per unit η" : "";
  const titles = {
    R: "R_pl",
    Q: "Q_pl",
    epsilon: "ε_pl",
    escapeRate: `escape rate${unit}`,
    predictedLength: `median stay${unit && ", times η"}`,
    lengthPerDecade: `stay per decade of N${unit}`,
  };
  const panels = Object.entries(titles).flatMap(([y, title]) =>
    gridPanel({ rows: points, swept, columns: {} }, y, { title }),
  );
  return figure(`Plateau: ${describeModel(experiment, swept)}`, panels);
}
