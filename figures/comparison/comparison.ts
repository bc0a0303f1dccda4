import type { Figure } from "../../lib/figure.js";
import type { ComparisonResult } from "../../verification/comparison/compare.js";
import type { DataComparison } from "../../verification/comparison/own/own-runs.js";
import { curveFigure } from "./curves.js";
import { dataFigure } from "./data.js";
import { gibbsFigure } from "./gibbs.js";

/** The theory as lines, with the simulations on top. */
export function comparisonFigure(result: ComparisonResult | DataComparison): Figure {
  if (result.mode === "data") return dataFigure(result);
  return result.mode === "gibbs" ? gibbsFigure(result) : curveFigure(result);
}
