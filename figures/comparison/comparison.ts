import type { Figure } from "../../lib/figure.js";
import type { ComparisonResult } from "../../verification/comparison/compare.js";
import { curveFigure } from "./curves.js";
import { gibbsFigure } from "./gibbs.js";

/** The theory as lines, with the simulations on top. */
export function comparisonFigure(result: ComparisonResult): Figure {
  return result.mode === "gibbs" ? gibbsFigure(result) : curveFigure(result);
}
