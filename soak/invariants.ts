// What holds of every result, whatever it claims.
import { maxAbs } from "../lib/arrays.js";
import { cholesky } from "../lib/cholesky.js";
import { parseExperiment } from "../theory/experiment/schema.js";
import { expandOverlaps, teacherFirstCovariance } from "../theory/model/overlaps.js";
import { partStates } from "../theory/model/parts.js";
import { generalChart } from "../theory/online/general-chart.js";
import { stabilityModel } from "../theory/online/search-model.js";
import { stationaryModel } from "../theory/online/stationary-model.js";
import { moves } from "../theory/rule/rule.js";

export function demand(holds, what) {
  if (!holds) throw new Error(what);
}

/** No NaN and no negative error anywhere in a result. What is computed only on demand is left alone. */
export function checkNumbers(value, key = "") {
  demand(!Number.isNaN(value), `${key} is NaN`);
  demand(!(["epsilon", "trainingError"].includes(key) && value < 0), `${key} is negative`);
  if (!(value instanceof Object)) return;
  for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(value)))
    checkNumbers(member.value, name);
}

/** The points of a curve for which it claims the stated accuracy. */
export const determinedPoints = ({ points, uncertain }) => points.filter(({ time }) => !(time > uncertain?.from));

export const modelOf = (result) => stationaryModel(parseExperiment(result.experiment));

export function matricesOf(model, state) {
  const { Q, R, v, bias, weighted, parts } = "S" in state ? expandOverlaps(model, state) : state;
  return { Q, R, v, bias, weighted, parts };
}

export function checkCovariance(model, state) {
  for (const part of partStates(model, matricesOf(model, state))) {
    const sigma = teacherFirstCovariance(model, part);
    const slack = 1e-6 * Math.max(1, maxAbs(sigma.flat()));
    demand(cholesky(sigma.map((row, a) => row.with(a, row[a] + slack))), "the covariance is not valid");
  }
}

/** The general flow vanishes, relative to its size at the same norms with no overlaps, or at unit norms if that is more. */
export function checkStationary(model, state) {
  checkCovariance(model, state);
  const full = matricesOf(model, state);
  const chart = generalChart(stabilityModel(model), full);
  const speed = (at) => {
    const out = chart.encode(at);
    chart.system.flow(chart.encode(at), out);
    // An output weight's rate counts relative to that weight, and is then compared with those of the overlaps.
    const { Q, R, v, bias, parts = [] } = chart.decode(out);
    const inParts = maxAbs(parts.flatMap((part) => [part.Q, part.R].flat(2)));
    const inV = moves(model, "v") ? (maxAbs(v) * maxAbs(full.Q.flat())) / Math.max(maxAbs(full.v), model.v) : 0;
    return Math.max(maxAbs([Q, R, moves(model, "bias") ? bias : 0].flat(2)), inV, inParts);
  };
  const size = Math.max(
    speed(chart.centre(full)),
    model.eta * maxAbs([...full.v, model.v]) ** 2 * maxAbs(full.Q.flat()),
  );
  demand(speed(full) <= 1e-6 * size + 1e-9 * model.eta * model.v ** 2, `the residual is ${speed(full)}`);
}

/** Whether an error is one of ours, in words that a user can follow. */
export const isClear = ({ name, message }) =>
  ["InputError", "ComputationError"].includes(name) && !/NaN|undefined|No sign change/.test(message);
