// Second routes to the verdicts of the on-line theory.
import { dynamics, plateau } from "../entry/index.js";
import { linspace, maxAbs } from "../lib/arrays.js";
import { parseExperiment } from "../theory/experiment/schema.js";
import { buildModel } from "../theory/model/model.js";
import { distance } from "../theory/online/distance.js";
import { creepingModel, restingModel } from "../theory/online/drift.js";
import { exactSolution } from "../theory/online/final-modes.js";
import { plateauIfAny } from "../theory/online/plateau-state.js";
import { isCostly } from "./experiments.js";
import { checkCovariance, checkStationary, demand, determinedPoints, modelOf } from "./invariants.js";
import { checkStability, leaves } from "./perturbed.js";

const curveAt = ({ experiment }, times, looseness = 1) =>
  dynamics({ ...experiment, time: undefined, points: undefined, times }, { looseness }).points;

function checkAccuracy(result) {
  const tight = dynamics(result.experiment, { looseness: 0.03 }).points;
  demand(result.points.length === result.experiment.points, "the curve is shortened");
  for (const [j, point] of determinedPoints(result).entries()) {
    const [ours, exact] = [point, tight[j]].map(({ Q, R, v, bias = 0 }) => [Q, R, v, bias].flat(2));
    // The accuracy is stated for norms of order 1, and scales with the largest so far.
    const size = Math.max(1, maxAbs(exact), maxAbs([result.points[0].Q].flat(2)));
    const { epsilon } = tight[j];
    demand(Math.abs(point.epsilon - epsilon) <= (1e-6 * epsilon + 1e-11) * size, `ε_g is off at t = ${point.time}`);
    demand(maxAbs(ours.map((value, i) => value - exact[i])) <= 1e-6 * size, `an overlap is off at t = ${point.time}`);
  }
}

/** Sampled anew, the curve is flat over each stay, at about the height of a true fixed point. */
function checkFlat(model, result) {
  const { plateaus, experiment } = result;
  const count = 7;
  const times = plateaus.flatMap(({ entry, exit }) => linspace(entry, exit ?? experiment.time, count + 2).slice(1, -1));
  demand(
    times.every((time, j) => j === 0 || time > times[j - 1]),
    "two stays overlap",
  );
  const errors = curveAt(result, times).map(({ epsilon }) => epsilon);
  for (const [j, point] of plateaus.entries()) {
    checkStationary(restingModel(point.creeping ? creepingModel(model) : model, point), point);
    const own = errors.slice(j * count, (j + 1) * count);
    const [low, high] = [Math.min(...own), Math.max(...own)];
    demand(high / low < 1.225, `the plateau from t = ${point.entry} is not flat`);
    demand(low < 1.25 * point.epsilon && high > 0.8 * point.epsilon, `the curve is not at ε_pl = ${point.epsilon}`);
  }
}

/** A curve that sits at the model's plateau for two of its output times, and for its escape time, reports it. */
function checkNoneMissed(model, { experiment, points, plateaus }) {
  const point = plateauIfAny(parseExperiment(experiment), model);
  if (!point) return;
  const there = points.filter(
    (each) => distance(model, each, point).whole < 0.01 && Math.abs(each.epsilon / point.epsilon - 1) < 0.01,
  );
  if (there.length < 2 || (there.at(-1).time - there[0].time) * Math.abs(point.escapeRate) < 1) return;
  const covers = ({ entry, exit }) => there.some(({ time }) => entry <= time && time <= (exit ?? time));
  demand(plateaus.some(covers), `the plateau at ε_g = ${point.epsilon} is missed`);
}

/** A curve that is said to be stuck is still there much later. */
function checkStuck(result) {
  const last = result.plateaus.at(-1);
  // Fifty e-folds are enough to leave, and a longer run can end in drifts below rounding.
  const time = result.experiment.time + 50 / Math.max(last.escapeRate, 1 / result.experiment.time);
  const [later] = curveAt(result, [time], 100);
  demand(Math.abs(later.epsilon / last.epsilon - 1) < 0.11, "the curve is said to be stuck, and leaves");
}

export function judgeDynamics(result, chooser) {
  const model = modelOf(result);
  for (const point of result.points) checkCovariance(model, point);
  if (chooser.chance(0.3)) checkAccuracy(result);
  checkNoneMissed(model, result);
  if (!result.plateau) return;
  checkFlat(model, result);
  const point = chooser.pick(result.plateaus);
  const { etaOutput, etaBias } = restingModel(point.creeping ? creepingModel(model) : model, point);
  const held = { etaOutput, etaBias };
  // A marginal point is left too slowly for a perturbed run, and this curve has been seen to leave it.
  if (point.escapeRate !== 0) checkStability({ ...model, ...held }, { ...result.experiment, ...held }, point, chooser);
  if (result.notes.some((note) => /^The curve ends (at a saddle|on a plateau)/.test(note))) checkStuck(result);
}

export function judgePlateau(result, chooser) {
  checkStationary(modelOf(result), result);
  checkStability(modelOf(result), result.experiment, result, chooser);
}

export function judgeFixedPoints(result, chooser) {
  const model = modelOf(result);
  const points = [...result.points, ...(result.nearest ? [result.nearest] : [])];
  for (const point of points) {
    checkStationary(model, point);
    demand(point.stable === point.escapeRate <= 0, "stable and escapeRate disagree");
    // An unstable point is left in a few steps, so only one of those is tried.
    if (point.stable) checkStability(model, result.experiment, point, chooser);
  }
  const unstable = points.filter(({ stable }) => !stable);
  if (unstable.length) checkStability(model, result.experiment, chooser.pick(unstable), chooser);
}

export function judgeRates(result, chooser) {
  const { experiment, criticalEta, optimalEta, optimalDecayRate, trappingEta, points } = result;
  demand(optimalEta > 0 && optimalEta < criticalEta, "the rates are out of order");
  demand(points[0].decayRate <= optimalDecayRate * (1 + 1e-6), "the best rate is not the best");
  // Above the critical η the norms grow past what the η² term of a formula covers.
  if (isCostly(experiment) && experiment.K > 1) return;
  const isAbove = chooser.chance(0.5);
  const clean = { ...experiment, noise: 0, weightDecay: 0, drift: 0, eta: (isAbove ? 1.1 : 0.9) * criticalEta };
  const model = buildModel(parseExperiment(clean));
  const hasLeft = leaves(model, clean, exactSolution(model), (isAbove ? 1 : -1) * optimalDecayRate, chooser);
  demand(hasLeft === isAbove, `the solution is ${hasLeft ? "left below" : "kept above"} the critical η`);
  if (!trappingEta) return;
  const point = plateau({ ...experiment, eta: (isAbove ? 1.01 : 0.99) * trappingEta });
  demand(point.escapeRate > 0 !== isAbove, "the plateau does not turn stable at the trapping η");
  checkStability(modelOf(point), point.experiment, point, chooser);
}

/** Whether a run is still moving after a very long time, so that it leads to no fixed point. */
export function neverRests(input) {
  const end = 1e7 / input.eta;
  const result = dynamics({ ...input, time: undefined, points: undefined, times: [end / 10, end] }, { looseness: 1e3 });
  return distance(modelOf(result), ...result.points).whole > 1e-5;
}
