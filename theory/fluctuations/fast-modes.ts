// What strides leave out. Near one state the flow is linear, so the covariance that the noise of the last few strides
// should have given is known, and so is the one that it has given. Their difference lies in the fast modes.
import { dot } from "../../lib/arrays.js";
import { linearStep } from "../../lib/ode/linear-step.js";
import type { Flow } from "../../lib/ode/system.js";
import { addApplied, addScaled, congruent, identity, product, type Square } from "../../lib/square.js";
import type { Leg } from "./course.js";
import { diffusionOf } from "./diffusion.js";
import { probe } from "./probe.js";
import { createStride, forceGain, type Strides } from "./stride.js";

export interface FastModes {
  /** N times the covariance that is missing. */
  V: Square;
  /** ∂ε_g/∂y. */
  gradient: Float64Array;
  /** N times the amount by which that covariance raises the mean of ε_g. */
  shift: number;
}

/** After this many strides, the fast modes have forgotten their noise. */
const MEMORY = 4;
/** D is found as for a node that stands for this many relaxation times, but more exactly, since no others share its error. */
const SPAN = 2;
const LOOSENESS = 0.7;

/** The covariance after `count` steps, each of which multiplies a deviation by Phi and adds the covariance W. */
function accumulated(Phi: Square, W: Square, count: number): Square {
  let V = W;
  for (let k = 1; k < count; k++) V = addScaled(congruent(Phi, V), 1, W);
  return V;
}

/** The function that gives what is missing about the state `y`, at the end of the stride with this `index` from 1. */
export function fastModesOf(leg: Leg, strides: Strides): (y: Float64Array, index: number) => FastModes {
  const { system } = leg;
  const { size, flow, cheapFlow = flow } = system;
  const diffusion = diffusionOf(leg.noise, size, LOOSENESS);
  const stride = createStride(size * size);
  return (y, index) => {
    const { times, fastest } = strides;
    const [time, h, count] = [times[index], times[index] - times[index - 1], Math.min(index, MEMORY)];
    const point = { y, scale: new Float64Array(size) };
    system.measure(y, point.scale, new Float64Array(size), time);
    const D = diffusion(y, time, SPAN);
    const ways = D.map((entry) => entry / fastest);
    const A = probe((at, out) => flow(at, out, time), size, point, ways).gradients();

    const linear: Flow = (X, out) => out.set(product(A, X));
    const [Phi, Psi] = [identity(size), new Float64Array(size * size)];
    stride(linear, Phi, { time, h, fastest }, () => Psi);
    stride(linear, Psi, { time, h, fastest }, () => identity(size));
    const exact = linearStep(A, D, h);
    const given = congruent(Psi, D).map((entry) => (entry * forceGain(strides, h)) / h);

    const [due, had] = [accumulated(exact.Phi, exact.W, count), accumulated(Phi, given, count)].map((V) => ({
      V,
      error: probe((at, out) => out.fill(leg.error(at)), 1, point, V),
      source: probe((at, out) => cheapFlow(at, out, time), size, point, V).curvature,
    }));
    const gradient = due.error.gradients();
    const moved = addApplied(exact.Psi, addScaled(due.source, -1, had.source));
    return {
      V: addScaled(due.V, -1, had.V),
      gradient,
      shift: due.error.curvature[0] - had.error.curvature[0] + dot(gradient, moved),
    };
  };
}
