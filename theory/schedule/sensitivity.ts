// How ln ε_g(T) responds to η at each time. With the adjoint λ = ∂ ln ε_g(T)/∂y(t) and the Hamiltonian H = λ·f,
//
//   δ ln ε_g(T) = ∫ δH dt,    dλ/dt = −(∂f/∂y)ᵀ λ
//
// The flow f is quadratic in η, and so is H.
import { cumsum } from "d3-array";
import { dot, lastOf, maxAbs, sum, tabulate } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { adjointStep, RADAU } from "../../lib/ode/adjoint.js";
import { Linearization } from "../../lib/ode/linearization.js";
import type { Flow } from "../../lib/ode/system.js";
import type { SchedulePoint } from "../experiment/schedule-input.js";
import type { CurvePoint } from "../online/curve-point.js";
import type { Progress } from "./mesh.js";
import { RESOLUTION } from "./trial.js";
import type { Variables } from "./variables.js";

/** A node of the quadrature over an interval of a schedule. Scaling η there by 1 + x changes H by slope·x + curvature·x²/2. */
export interface Response {
  time: number;
  /** In an integral over time. */
  weight: number;
  eta: number;
  slope: number;
  curvature: number;
}

/** The times at which the adjoint needs a run, in rising order. */
export function sampleTimes(schedule: SchedulePoint[]): number[] {
  const inside = schedule.slice(1).flatMap(({ time: to }, k) => {
    const from = schedule[k].time;
    return RADAU.map(({ share }) => from + (1 - share) * (to - from)).reverse();
  });
  return [...inside, lastOf(schedule).time];
}

/** A point has lost the digits of a smaller asymmetry, whose rounding would count as a move. */
const LEAST_SCALE = 1e-13;

/** How far a run moves in each interval: the most of any variable in units of its scale, or of ln ε_g. */
export function movesOf({ system, encode }: Variables, points: CurvePoint[]): { moves: number[]; progress: Progress } {
  const places = points.map((point) => {
    const [y, scale] = [encode(point), new Float64Array(system.size)];
    system.measure(y, scale, y.slice(), point.time);
    return { y, scale: scale.map((size) => Math.max(size, LEAST_SCALE)), cost: Math.log(point.epsilon + RESOLUTION) };
  });
  const steps = places.slice(1).map((to, j) => {
    const from = places[j];
    const shares = to.y.map((value, i) => (value - from.y[i]) / Math.sqrt(from.scale[i]) / Math.sqrt(to.scale[i]));
    return Math.max(maxAbs(shares), Math.abs(to.cost - from.cost));
  });
  return {
    moves: tabulate(steps.length / RADAU.length, (k) => sum(steps.slice(k * RADAU.length, (k + 1) * RADAU.length))),
    progress: { times: points.map(({ time }) => time), moved: [0, ...cumsum(steps)] },
  };
}

/** λ(T), with the scales of the variables there as its `units`. */
function finalAdjoint(
  { system, encode, error }: Variables,
  point: CurvePoint,
): { adjoint: Float64Array; units: Float64Array } {
  const n = system.size;
  const J = new Float64Array(n * n);
  const ofError = new Linearization(system, (y, out) => out.fill(error(y)));
  ofError.moveTo(encode(point), point.time);
  ofError.dense(J);
  return { adjoint: J.slice(0, n).map((entry) => (entry * ofError.scale[0]) / point.epsilon), units: ofError.scale };
}

interface Expansion {
  /** ∂f/∂y at η in the units of `scale`, and f at 0, 2η and η. */
  J: Float64Array;
  scale: Float64Array;
  flows: Float64Array[];
}

function jacobianOf(
  { system, control, encode }: Variables,
  flow: Flow,
  point: CurvePoint,
  eta: number,
): Omit<Expansion, "flows"> {
  const J = new Float64Array(system.size ** 2);
  const linearization = new Linearization(system, flow);
  control.eta = eta;
  linearization.moveTo(encode(point), point.time);
  linearization.dense(J);
  return { J, scale: linearization.scale };
}

/** The flow about a point. The Jacobian is that of the cheap flow, if there is one. */
function expand(variables: Variables, point: CurvePoint, eta: number): Expansion {
  const { system, control, encode } = variables;
  const y = encode(point);
  const flows = [0, 2 * eta, eta].map((rate) => {
    const f = new Float64Array(system.size);
    control.eta = rate;
    system.flow(y, f, point.time);
    return f;
  });
  return { flows, ...jacobianOf(variables, system.cheapFlow ?? system.flow, point, eta) };
}

/**
 * What the cheap Jacobian misses, over η². That is costly, but small and slow to change, so it is found only at the
 * ends of each step. The gradient then errs by a percent or two at worst.
 */
function defectOf(variables: Variables, point: CurvePoint, eta: number, cheap: Float64Array): Float64Array {
  const { J } = jacobianOf(variables, variables.system.flow, point, eta);
  for (let at = 0; at < J.length; at++) J[at] = (J[at] - cheap[at]) / eta ** 2;
  return J;
}

/** Changes a Jacobian's units from its own scales to `units`. */
function inUnits({ J, scale }: Expansion, units: Float64Array): Float64Array {
  const n = units.length;
  const ratios = scale.map((size, i) => size / units[i]);
  for (let i = 0; i < n; i++) for (let j = 0; j < n; j++) J[i * n + j] *= ratios[i] / ratios[j];
  return J;
}

/** The responses in each interval of a schedule, from its run's points at `sampleTimes`. */
export function responsesOf(variables: Variables, schedule: SchedulePoint[], points: CurvePoint[]): Response[] {
  let { adjoint, units } = finalAdjoint(variables, lastOf(points));
  const responses: Response[][] = [];
  const defectAt = (point: CurvePoint, eta: number, { J } = expand(variables, point, eta)): Float64Array =>
    defectOf(variables, point, eta, J);
  let later = variables.system.cheapFlow && defectAt(lastOf(points), lastOf(schedule).value);
  for (let k = schedule.length - 2; k >= 0; k--) {
    const [from, to] = [schedule[k], schedule[k + 1]];
    const h = to.time - from.time;
    const rates = RADAU.map(({ share }) => to.value + share * (from.value - to.value));
    const stages = rates.map((eta, p) => expand(variables, points[(k + 1) * RADAU.length - 1 - p], eta));
    if (later) {
      const earlier = defectAt(points[k * RADAU.length], from.value, lastOf(stages));
      for (const [p, { J }] of stages.entries()) {
        const [share, square] = [RADAU[p].share, rates[p] ** 2];
        for (let at = 0; at < J.length; at++) J[at] += square * (share * earlier[at] + (1 - share) * later[at]);
      }
      later = earlier;
    }
    const jacobians = stages.map((stage) => inUnits(stage, units));
    const adjoints = adjointStep(adjoint, h, jacobians);
    responses[k] = RADAU.map(({ share, weight }, p) => {
      const plain = adjoints[p].map((entry, i) => entry / units[i]);
      const [H0, H2, H1] = stages[p].flows.map((f) => dot(plain, f));
      if (!Number.isFinite(H0 + H1 + H2)) {
        throw new ComputationError(
          `The ODEs have no derivative near t = ${formatNumber(from.time)}, so no gradient leads to the best schedule.`,
        );
      }
      return {
        time: from.time + (1 - share) * h,
        weight: weight * h,
        eta: rates[p],
        slope: (H2 - H0) / 2,
        curvature: H2 - 2 * H1 + H0,
      };
    });
    const { scale } = lastOf(stages);
    adjoint = lastOf(adjoints).map((entry, i) => (entry * scale[i]) / units[i]);
    units = scale;
  }
  return responses.flat();
}
