// The theory's figures as the library gives them: each carries the experiment of its result.
import * as activations from "../figures/activations.js";
import * as dynamics from "../figures/dynamics.js";
import * as equilibrium from "../figures/equilibrium.js";
import * as fixedPoints from "../figures/fixed-points.js";
import * as fluctuations from "../figures/fluctuations.js";
import * as plateau from "../figures/plateau.js";
import * as rates from "../figures/rates.js";
import * as replica from "../figures/replica.js";
import * as schedule from "../figures/schedule.js";
import { recorded } from "../lib/figure-record.js";

export const activationFigure = recorded(activations.activationFigure);
export const dynamicsFigure = recorded(dynamics.dynamicsFigure);
export const equilibriumFigure = recorded(equilibrium.equilibriumFigure);
export const equilibriumPhasesFigure = recorded(equilibrium.equilibriumPhasesFigure);
export const landscapeFigure = recorded(equilibrium.landscapeFigure);
export const fixedPointsFigure = recorded(fixedPoints.fixedPointsFigure);
export const fluctuationsFigure = recorded(fluctuations.fluctuationsFigure);
export const plateauFigure = recorded(plateau.plateauFigure);
export const learningRatesFigure = recorded(rates.learningRatesFigure);
export const replicaFigure = recorded(replica.replicaFigure);
export const replicaPhasesFigure = recorded(replica.replicaPhasesFigure);
export const scheduleFigure = recorded(schedule.scheduleFigure);
