import { dynamics } from "../entry/index.js";
import { linspace, tabulate } from "../lib/arrays.js";
import { SCHEDULED_KEYS } from "../theory/experiment/rule-keys.js";
import { isSchedule } from "../theory/experiment/schedule-input.js";
import { parseExperiment } from "../theory/experiment/schema.js";
import { buildStages, modelAt, stageAt } from "../theory/model/stages.js";
import { creepingModel, restingModel } from "../theory/online/drift.js";
import { createChooser } from "./experiments.js";
import { checkCovariance, checkStationary, demand, determinedPoints } from "./invariants.js";

/** A schedule that never exceeds `rate`. */
function randomSchedule({ pick, between }, rate, end) {
  const [time, width] = [between(end / 100, end), between(end / 1e5, end / 10)];
  const table = [0, time, time + width].map((at) => ({ time: at, value: rate * pick([0, 0.3, 1]) }));
  return pick([
    `${rate}/(1 + t/${time})`,
    `${rate} min(1, t/${width})`,
    `${rate} (1 - ${pick([0.5, 0.9, 1])} step(t - ${time}))`,
    `${rate} (0.1 + 0.9 exp(-((t - ${time})/${width})^2))`,
    `${rate} cos(${between(1, 20)} t/${end})^2`,
    table,
  ]);
}

function randomStages({ pick, between }, { eta, K, M, time }) {
  const change = () =>
    pick([
      { eta: eta * pick([0, 0.3, 1]) },
      { noise: 0.1, batch: 2 },
      { etaOutput: pick([0, eta / 2]) },
      { a: 0.5 },
      { head: "new" },
      { weightDecay: eta / 200, drift: eta / 500 },
      ...(K + 2 * M < 8 ? [{ task: 2 }, { task: 2, head: "new" }] : []),
    ]);
  const first = between(time / 100, time / 2);
  return [first, between(1.2 * first, 1.1 * time)].slice(0, pick([1, 2])).map((from) => ({ from, ...change() }));
}

/**
 * Sometimes gives an experiment a batch or drift and, if its command follows a run in time, a random start with options,
 * schedules or stages. They have a stream of their own, and change no other choice.
 */
export function withRandomProtocol(experiment, seed, { name, keys }) {
  const chooser = createChooser(seed + 3e6);
  const { chance, pick, between } = chooser;
  const { eta = 0.1, K, time, init } = experiment;
  if (!keys.includes("drift") || experiment.alpha !== undefined) return experiment;
  const changes = {};
  if (chance(0.1)) changes.batch = pick([2, 5]);
  if (chance(0.1)) changes.drift = eta * between(1e-4, 0.01);
  if (!["dynamics", "simulate", "compare"].includes(name)) return { ...experiment, ...changes };
  if (chance(0.3) && init?.R === undefined) {
    changes.init = { ...init, ...pick([{ Q: between(1e-3, 1) }, { v: tabulate(K, () => between(0.3, 1)) }]) };
  }
  for (const key of ["eta", "etaOutput", "etaBias", "weightDecay"]) {
    if (chance(0.15) && experiment[key]) changes[key] = randomSchedule(chooser, experiment[key], time);
  }
  if (chance(0.15)) changes.stages = randomStages(chooser, experiment);
  if (changes.stages?.some(({ task }) => task)) changes.taskOverlap = pick([0, 0.5, 1]);
  return { ...experiment, ...changes };
}

export const changesInTime = (input) => input.stages || SCHEDULED_KEYS.some((key) => isSchedule(input[key]));

/** A curve under changing settings is accurate, and flat at a true fixed point of the settings during each stay. */
export function judgeProtocol(result) {
  const { experiment, plateaus } = result;
  const stages = buildStages(parseExperiment(experiment), experiment.time);
  const tight = dynamics(experiment, { looseness: 0.03 }).points;
  let size = 1;
  for (const [j, point] of determinedPoints(result).entries()) {
    const stage = stageAt(stages, point.time);
    checkCovariance(stage.model, point);
    size = Math.max(size, ...[point.Q, point.v].flat(2));
    const { epsilon } = tight[j];
    demand(Math.abs(point.epsilon - epsilon) <= (1e-6 * epsilon + 1e-11) * size, `ε_g is off at t = ${point.time}`);
    const own = point.stageErrors?.[stages.indexOf(stage)] ?? point.epsilon;
    demand(Math.abs(own - point.epsilon) <= 1e-12 * size, "the error on the present teacher is not ε_g");
  }
  for (const point of plateaus) {
    const times = linspace(point.entry, point.exit ?? experiment.time, 7).slice(1, -1);
    const model = restingModel(modelAt(stageAt(stages, times[2]).model, times[2]), point);
    checkStationary(point.creeping ? creepingModel(model) : model, point);
    const stay = dynamics({ ...experiment, time: undefined, points: undefined, times }).points;
    const errors = stay.map(({ epsilon }) => epsilon);
    demand(Math.max(...errors) < 1.225 * Math.min(...errors), `the plateau from t = ${point.entry} is not flat`);
  }
}
