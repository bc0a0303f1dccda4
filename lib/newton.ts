import { maxAbs, tabulate } from "./arrays.js";
import { resolventsOf } from "./coupled/matrix.js";
import type { Parts } from "./coupled/parts.js";
import { createGmres } from "./gmres.js";
import { factorLu, solveLu } from "./lu.js";
import { isCoupled, Linearization } from "./ode/linearization.js";
import type { Flow, OdeSystem } from "./ode/system.js";
import { type Vector, Workspace } from "./ode/workspace.js";
import { pulse } from "./pulse.js";

/** A step this short, in units of the scales, is rounding. */
const ROUNDING = 1e-15;

export interface NewtonOptions {
  /** Give up at once if the first step is longer than this, in units of the scales. */
  reach?: number;
  /** The longest step that is taken, in the same units. */
  longest?: number;
  /** Subtracted from the Jacobian's diagonal, so that a zero that is not isolated can be found. */
  shift?: number;
  /** Stop once a step is shorter than this, and not only at rounding. */
  tolerance?: number;
  /** The relative residual to which GMRES solves for a step, if a guess needs less than the usual. */
  linearResidual?: number;
  /** Give up once the flow has been evaluated this often. */
  mostEvaluations?: number;
  /** Steps are shortened to stay where this holds. */
  isAllowed?(y: Float64Array): boolean;
  /** Give up once a step has led to where this holds. */
  isLost?(y: Float64Array): boolean;
}

export interface Zero {
  y: Float64Array;
  /** The last Newton step in units of the scales: about the error that is left. */
  uncertainty: number;
}

/** Overwrites b with (J − shift)⁻¹ b, and says whether it could. */
type Solve = (b: Float64Array) => boolean;

const MOST_ITERATIONS = 60;
/** In units of the scales: the longest step that is usually taken, and one so long that the search has failed. */
const LONGEST = 2;
const HOPELESS = 1e9;
/** A step this short that no longer shrinks has reached the rounding noise. */
const NEAR = 1e-4;
/** Beyond this many unknowns, GMRES needs fewer evaluations than a dense Jacobian. Its relative residual, and its limit. */
const MOST_DENSE = 50;
const RESIDUAL = 1e-5;
const MOST_PRODUCTS = 150;

/** Returns the function that prepares a solve at the Jacobian's present state. */
function denseSolver(jacobian: Linearization, n: number, shift: number): () => Solve {
  const [factors, pivots] = [new Float64Array(n * n), new Int32Array(n)];
  return () => {
    jacobian.dense(factors);
    for (let i = 0; i < n; i++) factors[i * n + i] -= shift;
    const isRegular = factorLu(factors, n, pivots);
    return (b) => {
      if (isRegular) solveLu(factors, n, pivots, b);
      return isRegular;
    };
  };
}

function krylovSolver(jacobian: Linearization, n: number, shift: number, residual = RESIDUAL): () => Solve {
  const limit = Math.min(n, MOST_PRODUCTS);
  return () => (b) => {
    const space = new Workspace(n, limit + 2);
    const product = (x: Vector, out: Vector): void => {
      jacobian.times(x.values, out.values);
      space.combine(1, out, -shift, x, out);
    };
    const x = space.vector();
    x.values.set(b);
    const products = createGmres(space, limit)(product, x, residual * Math.sqrt(space.inner(x, x)), x);
    b.set(x.values);
    space.release();
    return Number.isFinite(products);
  };
}

function coupledSolver(jacobian: Linearization, parts: Parts, shift: number): () => Solve {
  let factor: ReturnType<typeof resolventsOf> | undefined;
  return () => {
    const J = jacobian.coupled(parts);
    factor ??= resolventsOf(J);
    const resolve = factor(J, shift);
    return (b) => {
      for (let i = 0; i < b.length; i++) b[i] = -b[i];
      resolve?.(b);
      return resolve !== undefined;
    };
  };
}

/** Newton's method for a system's flow, damped until the next step is shorter. It keeps its memory for many starts. */
export function zeroFinder(system: OdeSystem, options: NewtonOptions = {}): (start: Float64Array) => Zero | undefined {
  const { reach = HOPELESS, longest = LONGEST, shift = 0, tolerance = ROUNDING, isAllowed, isLost } = options;
  let evaluationsLeft = 0;
  const flow: Flow = (y, out) => {
    evaluationsLeft--;
    system.flow(y, out);
  };
  const n = system.size;
  const jacobian = new Linearization(system, flow);
  const prepare = isCoupled(system)
    ? coupledSolver(jacobian, system.parts, shift)
    : n > MOST_DENSE
      ? krylovSolver(jacobian, n, shift, options.linearResidual)
      : denseSolver(jacobian, n, shift);
  const [y, trial, step, next] = tabulate(4, () => new Float64Array(n));
  return (start) => {
    y.set(start);
    evaluationsLeft = options.mostEvaluations ?? Number.POSITIVE_INFINITY;
    for (let iteration = 0; iteration < MOST_ITERATIONS && evaluationsLeft > 0; iteration++) {
      pulse();
      jacobian.moveTo(y);
      if (system.centre) flow(y, step);
      else step.set(jacobian.slope);
      if (maxAbs(step) === 0) return { y: y.slice(), uncertainty: 0 };
      const solve = prepare();
      /** Turns a rate into the Newton step, and returns its length. */
      const toStep = (rate: Float64Array): number => {
        for (let i = 0; i < n; i++) rate[i] /= -jacobian.scale[i];
        return solve(rate) ? maxAbs(rate) : Number.NaN;
      };
      const length = toStep(step);
      if (!(length <= (iteration ? HOPELESS : reach))) return undefined;
      let nextLength = length;
      for (let damping = Math.min(1, longest / length); ; damping /= 3) {
        for (let i = 0; i < n; i++) trial[i] = y[i] + damping * step[i] * jacobian.scale[i];
        if (isAllowed?.(trial) ?? true) {
          flow(trial, next);
          nextLength = toStep(next);
          if (nextLength < (1 - damping / 4) * length) break;
        }
        if (length < NEAR) return { y: y.slice(), uncertainty: length };
        if (!(damping * length > NEAR && evaluationsLeft > 0)) return undefined;
      }
      y.set(trial);
      if (isLost?.(y)) return undefined;
      if (nextLength < tolerance) return { y: y.slice(), uncertainty: nextLength };
    }
    return undefined;
  };
}

/** A zero of the system's flow near `start`. */
export const findZero = (system: OdeSystem, start: Float64Array, options?: NewtonOptions): Zero | undefined =>
  zeroFinder(system, options)(start);
