import type { Figure } from "../../lib/figure.js";
import type { ComparisonResult } from "./compare.js";
import { curveFigure } from "./curve-figure.js";
import { gibbsFigure } from "./gibbs-figure.js";

/** The theory as lines, with the simulations on top. */
export function comparisonFigure(result: ComparisonResult): Figure {
  return result.mode === "gibbs" ? gibbsFigure(result) : curveFigure(result);
}
