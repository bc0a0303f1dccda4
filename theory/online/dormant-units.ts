// Without the η² term, a unit such as ReLU can shrink to w = 0 in a finite time. There ε_g has the tip of a cone, and the
// unit rests while that rises around it. Its equations are then too stiff to solve, so it is held at 0 and only watched.
import { dot, lowest, matrix, vector } from "../../lib/arrays.js";
import { pivotedCholesky } from "../../lib/cholesky.js";
import { descend, type Probe } from "../../lib/descend.js";
import { ComputationError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { type Model, teacherBiases, teacherWeights } from "../model/model.js";
import { mapParts, type Overlaps, teacherFirstCovariance } from "../model/overlaps.js";
import { effectiveEta, fieldModel, fieldState } from "../model/parts.js";
import { isStationary, moves } from "../rule/rule.js";
import { addedVariance } from "./chart.js";

/** A unit with a smaller Q_ii is at 0. */
const VANISHED = 1e-18;
/** A unit stays there if it could not have grown to this length in all the time so far. */
const NEGLIGIBLE = 1e-8;
/** The descent among the directions takes at most this many steps. */
const MOST_STEPS = 60;

/** A unit that was held at 0 would have left it by `time`. */
export class Awakened extends Error {
  constructor(readonly time: number) {
    super(`A unit leaves w = 0 by t = ${time}.`);
  }
}

/** Whether only the gradient, which is the same all along a ray, can move a unit from 0. A user's term could too. */
export function canLieDormant({ schedules: _schedules, ...model }: Model): boolean {
  const hasCone = addedVariance(model) > 0 && model.student.homogeneous;
  return hasCone && model.order !== "full" && !moves(model, "bias") && isStationary(model);
}

/** The least slope of ε_g along a ray from w_i = 0, near the direction in which the unit is first pulled. */
function leastSlope(model: Model, state: Overlaps, i: number, tolerance: number): number {
  const { M, averages } = model;
  const sigma = teacherFirstCovariance(model, state);
  const n = sigma.length;
  const flat = pivotedCholesky(Float64Array.from(sigma.flat()), n);
  const vectors = matrix(n, n, (a, j) => flat[a * n + j]);
  const c = [...teacherWeights(model), ...state.v.map((v) => -v)];
  const means = [...teacherBiases(model), ...(state.bias ?? [])];
  const slopes = { J: 0.5, H: 0.5 };
  /** −∂ε_g/∂w_i = v_i Σ_a c_a (J_ia w_a + H_ia w_i) at the unit vector u. */
  const pullAt = (u: number[]): number[] => {
    const pull = vector(n, () => 0);
    for (const [a, w] of vectors.entries()) {
      if (sigma[a][a] < VANISHED) continue;
      (a < M ? averages.mixed : averages.students).slopes(1, sigma[a][a], dot(u, w), slopes, 0, means[a]);
      for (let j = 0; j < n; j++) pull[j] += state.v[i] * c[a] * (slopes.J * w[j] + slopes.H * u[j]);
    }
    return pull;
  };
  const probe = (x: number[]): Probe => {
    const length = Math.hypot(...x);
    const u = x.map((entry) => entry / length);
    const pull = pullAt(u);
    const cost = -dot(pull, u);
    const derivatives = () => ({
      gradient: u.map((entry, j) => -(pull[j] + cost * entry) / length),
      curvature: u.map(() => 1),
    });
    return { x: u, cost, derivatives, isNear: () => cost < -tolerance };
  };
  // An even unit feels no mean pull.
  const starts = model.student.parity === "even" ? vectors.slice(0, M) : [pullAt(vector(n, () => 0))];
  return lowest(starts.map((x) => descend(probe, probe(x), tolerance / MOST_STEPS, MOST_STEPS).cost));
}

/** The units that rest at w = 0 in the `state` at a `time`, on a curve from `start`. */
export function dormantUnits(model: Model, start: Overlaps, state: Overlaps, time: number): number[] {
  const tolerance = NEGLIGIBLE / (effectiveEta(model) * time);
  return [...state.v.keys()].filter((i) => {
    if (state.Q[i][i] >= VANISHED || state.bias?.[i]) return false;
    if (leastSlope(fieldModel(model), fieldState(model, state), i, tolerance) >= -tolerance) return true;
    if (model.student.parity !== "even" || start.Q[i][i] < VANISHED) return false;
    throw new ComputationError(
      `By t = ${formatNumber(time, 4)} student ${i + 1} has shrunk to w = 0, and would grow again. With an even activation only the η² term decides in which direction. Use order: full, with a small eta.`,
    );
  });
}

/** A state that is 1 in the overlaps of some units, and 0 elsewhere. */
export const maskOf = (state: Overlaps, units: readonly number[]): Overlaps =>
  mapParts<Overlaps, Overlaps>(state, ({ Q, R, v, bias }) => ({
    Q: Q.map((row, i) => row.map((_, k) => Number(units.includes(i) || units.includes(k)))),
    R: R.map((row, i) => row.map(() => Number(units.includes(i)))),
    v: v.map(() => 0),
    bias: bias?.map(() => 0),
  }));
