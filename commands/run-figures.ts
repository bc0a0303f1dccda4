// The simulations' figures as the library gives them: each carries the experiment of its result.
import * as comparison from "../figures/comparison/comparison.js";
import * as heatMap from "../figures/comparison/heat-map.js";
import * as simulation from "../figures/simulation.js";
import { recorded } from "../lib/figure-record.js";

export const comparisonFigure = recorded(comparison.comparisonFigure);
export const overlapHeatMap = recorded(heatMap.overlapHeatMap);
export const simulationFigure = recorded(simulation.simulationFigure);
