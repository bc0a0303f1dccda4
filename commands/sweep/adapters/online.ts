import { lastOf } from "../../../lib/arrays.js";
import { outputTimes, valuesOf } from "../../../theory/experiment/access.js";
import { type ExperimentInput, parseExperiment } from "../../../theory/experiment/schema.js";
import { buildModel } from "../../../theory/model/model.js";
import { initialOverlaps, symmetricStart } from "../../../theory/model/start.js";
import { dynamics as integrate } from "../../../theory/online/dynamics.js";
import { fixedPoints as findFixedPoints } from "../../../theory/online/fixed-points.js";
import { plateau as findPlateau, type PlateauResult } from "../../../theory/online/plateau.js";
import { checkRealizable, learningRates } from "../../../theory/online/rates.js";
import { dynamicsRows, fixedPointsRows, learningRatesRows, plateauRows } from "../../../theory/online/rows.js";
import { stationaryModel } from "../../../theory/online/stationary-model.js";
import type { Needs, Sweepable } from "../sweepable.js";

function checkStationary(input: ExperimentInput): Needs {
  stationaryModel(parseExperiment(input));
  return {};
}

export const plateau: Sweepable = {
  check: checkStationary,
  async run(input) {
    const result = findPlateau(input) as PlateauResult;
    const [row] = plateauRows(result);
    return { result, rows: ["N" in input ? { ...row, predictedLength: result.predictedLength ?? null } : row] };
  },
};

export const fixedPoints: Sweepable = {
  check: (input) => ({ ...checkStationary(input), rows: 4, seconds: 0.02 }),
  async run(input) {
    const result = findFixedPoints(input);
    return { result, rows: fixedPointsRows(result) };
  },
};

/** A row for each η if η is given, and otherwise one row of the special rates. */
export const rates: Sweepable = {
  check(input) {
    const experiment = parseExperiment(input);
    checkRealizable(buildModel({ ...experiment, eta: undefined }, 1));
    return { rows: valuesOf(experiment, "eta").length || 1 };
  },
  async run(input) {
    const result = learningRates(input);
    const { criticalEta, optimalEta, optimalDecayRate } = result;
    return {
      result,
      rows: "eta" in input ? learningRatesRows(result) : [{ criticalEta, optimalEta, optimalDecayRate }],
    };
  },
};

export const dynamics: Sweepable = {
  check(input) {
    const experiment = parseExperiment(input);
    const model = buildModel(experiment);
    const rows = outputTimes(experiment).length;
    if (symmetricStart(experiment, model)) return { rows, seconds: 0.002 };
    initialOverlaps(experiment, model);
    const columns = Math.ceil(model.K * (model.M + (model.K + 3) / 2)) + 2;
    return { rows, columns, seconds: 5e-4 * columns };
  },
  async run(input) {
    const result = integrate(input);
    const rows = dynamicsRows(result);
    const { time, epsilon, R, S, Q, C } = lastOf(rows);
    const { epsilon: plateauEpsilon = null, entry = null, exit = null, length = null } = result.plateau ?? {};
    const stay = { plateauEpsilon, plateauEntry: entry, plateauExit: exit, plateauLength: length };
    return { result, rows, summary: [{ time, epsilon, R, S, Q, C, ...stay }] };
  },
};
