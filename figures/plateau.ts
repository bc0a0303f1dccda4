import { ComputationError } from "../lib/errors.js";
import type { Figure } from "../lib/figure.js";
import type { PlateauResult } from "../theory/online/plateau.js";
import { dynamicsFigure } from "./dynamics.js";
import { type PlateauScan, scanFigure } from "./plateau-scan.js";

/** For a scan, the plateau values against the scanned key. For one plateau, a learning curve that shows it. */
export function plateauFigure(result: PlateauResult | PlateauScan): Figure {
  if ("points" in result) return scanFigure(result);
  if (result.curve) return dynamicsFigure(result.curve);
  throw new ComputationError(
    "There is no curve to draw: the ODEs diverge or stall near this plateau. committee dynamics says where.",
  );
}
