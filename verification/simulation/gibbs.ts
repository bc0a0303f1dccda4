import { dot, lastOf } from "../../lib/arrays.js";
import type { Learner, Setting, Work } from "./learner.js";
import type { Machine } from "./machine.js";
import { createTrainingSet } from "./training-set.js";

const TARGET_ACCEPTANCE = 0.7;

/** The mean number of leapfrog steps in a move. The stiffest mode is about √K times as fast as the specializing ones. */
export const leapfrogSteps = (K: number): number => Math.ceil(8 * Math.sqrt(K));

/**
 * Samples exp(−βE) on the students' spheres by geodesic Hamiltonian Monte Carlo. A Metropolis test ends each move, so
 * the step size biases nothing. It is tuned in the first half of the run, and then fixed.
 */
export function createGibbs(plan: Setting, P: number, machine: Machine): Learner {
  const { model, start, N } = plan;
  const { functions } = machine;
  const beta = plan.beta as number;
  const set = createTrainingSet(plan, P, machine);
  const { weights, force, width } = set;
  const [position, momentum] = set.spare;
  const keptForce = force.slice();
  const units = start.Q.map((row, i) => {
    const [u, p, f] = [position, momentum, force].map((all) => all.subarray(i * width, i * width + N));
    return { u, p, f, norm: row[i] };
  });
  const warmUp = Math.floor(lastOf(plan.steps) / 2);
  // In this time the smallest student turns by a right angle when no force acts. A longer move gains nothing.
  const longest = (Math.PI / 2) * Math.sqrt(Math.min(...units.map(({ norm }) => norm)) / N);
  let [energy, step, moves, accepted] = [0, 0, 0, 0];

  /** Adds an impulse, and keeps the momentum tangent to the spheres. */
  const kick = (duration: number): void => {
    for (const { u, p, f, norm } of units) {
      let along = 0;
      for (let j = 0; j < N; j++) {
        p[j] += duration * beta * f[j];
        along += p[j] * u[j];
      }
      for (let j = 0; j < N; j++) p[j] -= (along / norm) * u[j];
    }
  };

  /** Free motion along great circles. */
  const drift = (duration: number): void => {
    for (const { u, p, norm } of units) {
      const frequency = Math.sqrt(dot(p, p) / norm);
      const [cos, sin] = [Math.cos(frequency * duration), Math.sin(frequency * duration)];
      for (let j = 0; j < N; j++) {
        const old = u[j];
        u[j] = cos * old + (sin / frequency) * p[j];
        p[j] = cos * p[j] - sin * frequency * old;
      }
      // A strong force would magnify a rounding error in the norm.
      const restore = Math.sqrt(norm / dot(u, u));
      for (let j = 0; j < N; j++) u[j] *= restore;
    }
  };

  function* move(): Work {
    position.set(weights);
    keptForce.set(force);
    for (const { p } of units) for (let j = 0; j < N; j++) p[j] = functions.normal();
    kick(0);
    const before = beta * energy + dot(momentum, momentum) / 2;
    // Random lengths keep a move from matching the period of a mode.
    const duration = step * (0.8 + 0.4 * functions.uniform());
    const count = Math.ceil((0.5 + functions.uniform()) * Math.min(leapfrogSteps(model.K), longest / step));
    let proposed = energy;
    for (let n = 0; n < count; n++) {
      kick(n ? duration : duration / 2);
      drift(duration);
      proposed = yield* set.energy(position, true);
    }
    kick(duration / 2);
    const chance = Math.min(1, Math.exp(before - beta * proposed - dot(momentum, momentum) / 2));
    moves++;
    if (functions.uniform() < chance) {
      weights.set(position);
      energy = proposed;
      if (moves > warmUp) accepted++;
    } else force.set(keptForce);
    if (moves <= warmUp) step = Math.min(longest, step * Math.exp((chance - TARGET_ACCEPTANCE) / (1 + moves / 20)));
  }

  return {
    *begin(seed, first) {
      yield* set.begin(seed, first);
      momentum.fill(0);
      energy = yield* set.energy(weights, true);
      [step, moves, accepted] = [Math.min(longest / 2, 0.5 / Math.sqrt(beta * P * dot(start.v, start.v))), 0, 0];
    },
    *advance(steps) {
      for (let n = 0; n < steps; n++) yield* move();
    },
    *state() {
      yield plan.costs.point;
      return { ...machine.overlaps(weights), trainingError: energy / P };
    },
    acceptance: () => accepted / Math.max(1, moves - warmUp),
  };
}
