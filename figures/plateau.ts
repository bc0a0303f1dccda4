import type { Figure } from "../lib/figure.js";
import type { SymmetricInit } from "../theory/experiment/schema.js";
import { dynamics } from "../theory/online/dynamics.js";
import type { PlateauResult } from "../theory/online/plateau.js";
import { dynamicsFigure } from "./dynamics.js";
import { type PlateauScan, scanFigure } from "./plateau-scan.js";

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

/** For a scan, the plateau values against the scanned key. For one plateau, a learning curve that shows it. */
export function plateauFigure(result: PlateauResult | PlateauScan): Figure {
  return "points" in result ? scanFigure(result) : throughPlateau(result);
}
