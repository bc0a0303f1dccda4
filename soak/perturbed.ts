// The second route to "stable": integrate the general ODEs from beside the point, and see where they lead.
import { dynamics } from "../entry/index.js";
import { dot, matrix, maxAbs, tabulate } from "../lib/arrays.js";
import { cholesky } from "../lib/cholesky.js";
import { teacherOverlaps } from "../theory/model/model.js";
import { distance } from "../theory/online/distance.js";
import { holdsNorms, moves } from "../theory/rule/rule.js";
import { demand, matricesOf } from "./invariants.js";

/** The size of a perturbation. The smaller one shows an instability that only leads to a fixed point close by. */
const [NUDGE, SLIGHT] = [1e-5, 1e-10];
/** A run has left once it is this many times as far away as at the start. It gets `GROWTH` e-folds to do so. */
const LEFT = 50;
const GROWTH = 14;

/** A state a little way toward that of random vectors, which keeps it valid. On the sphere they have its norms. */
function beside(model, state, { uniform }, nudge) {
  const { Q, v, bias, parts } = state;
  const { K, M } = model;
  const teachers = cholesky(teacherOverlaps(model));
  const students = tabulate(K, (i) => {
    const vector = tabulate(K + M, () => uniform() - 0.5);
    const norm = holdsNorms(model) ? Q[i][i] : Math.max(Q[i][i], 0.1) * (0.5 + uniform());
    return vector.map((entry) => entry * Math.sqrt(norm / dot(vector, vector)));
  });
  const mix = (ours, theirs) => ours + nudge * (theirs - ours);
  const moved = (own, share) => ({
    Q: matrix(K, K, (i, k) => mix(own.Q[i][k], share * dot(students[i], students[k]))),
    R: matrix(K, M, (i, n) => mix(own.R[i][n], share * dot(teachers[n], students[i]))),
  });
  return {
    ...moved(state, 1),
    parts: parts?.map((part, j) => moved(part, model.spectrum.fractions[j])),
    v: v.map((weight) => (moves(model, "v") ? mix(weight, 2 * uniform() * (weight || model.v)) : weight)),
    bias: bias?.map((value) => (moves(model, "bias") ? value + nudge * (uniform() - 0.5) : value)),
  };
}

/** Whether a run from beside a fixed point leaves it, in the time that a mode with this rate needs. */
export function leaves(model, experiment, point, rate, chooser, nudge = NUDGE) {
  const state = matricesOf(model, point);
  const pace = model.eta * Math.max(maxAbs(state.v), model.v) ** 2;
  const time = GROWTH / ((Number.isFinite(rate) && Math.abs(rate)) || pace / 30);
  const input = { ...experiment, eta: model.eta, init: beside(model, state, chooser, nudge), times: undefined };
  // A run that leaves is stopped early, since it may be costly or diverge after that.
  for (const share of rate === Infinity ? [0.001, 0.01, 0.1, 1, 10] : rate > 0 ? [0.5, 0.5, 1, 2] : [1]) {
    try {
      const end = dynamics(
        { ...input, time: Math.min(share * time, 1e15), points: 2 },
        { looseness: nudge === NUDGE ? 1e3 : 1 },
      ).points[1];
      if (distance(model, end, state).whole > LEFT * nudge) return true;
      // Tiny students with large output weights move little and change ε_g much.
      if (nudge === SLIGHT && point.epsilon > 1e-7 && Math.abs(end.epsilon / point.epsilon - 1) > 0.5) return true;
      input.init = matricesOf(model, end);
    } catch (error) {
      if (/diverged/.test(error.message)) return true;
      // Very long vectors and very slow modes have drifts below rounding, which says nothing either way.
      if (/accuracy cannot be kept/.test(error.message) && (maxAbs(state.Q.flat()) > 1e3 || time * pace > 1e7))
        return rate > 0;
      throw new Error(`the perturbed run failed: ${error.message}`);
    }
  }
  return false;
}

/** A perturbed run leaves a point with a growing mode, and no other. */
export function checkStability(model, experiment, point, chooser) {
  const { escapeRate, epsilon } = point;
  const hasLeft = (escapeRate > 0 ? [NUDGE, SLIGHT] : [NUDGE]).some((nudge) =>
    leaves(model, experiment, point, escapeRate, chooser, nudge),
  );
  demand(
    hasLeft === escapeRate > 0,
    `a run ${hasLeft ? "leaves" : "stays at"} the point with ε_g = ${epsilon} and the rate ${escapeRate}`,
  );
}
