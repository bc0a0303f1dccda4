// One solution of the dynamical mean-field equations, forwards in time, with one population of sample examples.
import { lastOf, mapped, tabulate, vector } from "../../lib/arrays.js";
import { cholesky } from "../../lib/cholesky.js";
import { ComputationError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { LIMITS } from "../experiment/limits.js";
import type { Model } from "../model/model.js";
import type { Overlaps } from "../model/overlaps.js";
import { modelAt } from "../model/stages.js";
import { type Cohort, Examples } from "./examples.js";
import { errorUnder, type NewExample, newExampleAverages } from "./new-example.js";
import { Unstable } from "./path.js";
import { checkErrorRatio, checkFields, checkNoise, NeedsDoubles } from "./precision.js";
import { Regression } from "./regression.js";
import { type Floats, groupsOf, type Resolution, visitsToStore } from "./resolution.js";
import {
  assemble,
  diagonalBlock,
  type Symmetry,
  studentBlock,
  teacherBlock,
  unitDiagonal,
  whitened,
} from "./sectors.js";
import { plus, product, scaled, trace } from "./small-matrices.js";
import { fastestRate, nextStep } from "./steps.js";
import { Visits } from "./visits.js";
import { Weights } from "./weights.js";
import type { Workspace } from "./workspace.js";

export interface Problem {
  model: Model;
  start: Overlaps;
  symmetry: Symmetry;
  /** κ = P/N = αK. Each example is visited at the rate 1/κ. */
  kappa: number;
  end: number;
}

export interface Solution {
  /** The state at the start and after each step. Without schedules, it stops at `lostAt`. */
  states: (Overlaps & { time: number; epsilon: number })[];
  /** In each step, the training error over the error on new examples, both with the label noise. */
  errorRatios: number[];
  /** The time from which ε_g is lost in rounding, or ∞. */
  lostAt: number;
  /** Where floats were enough. */
  floats: Floats;
}

/** Below this share of the teacher's and the student's mean square, ε_g and the steps of the weights are mostly rounding. */
const ROUNDING = 1e-11;
/** Between two visits a field gains at least half a step's white noise. Half of that is a floor against sampling errors. */
const LEAST_NOISE = 0.25;
/** A relative change of ε_g counts this much beside the fastest rate, since errors in an exponent add up. */
const ERROR_RATE_WEIGHT = 3;
/** Only a control that follows the force this closely enters D. A looser one gains little, and risks its positivity. */
const CLOSE_CONTROL = 0.7;
/** After these steps, their lengths keep true growth of ε_g below this factor in each. */
const [SETTLING_STEPS, SUDDEN] = [4, 4];
/**
 * What adds up over an example's visits is the slow part of its force, which its memory damps more than the fast part.
 * This power of the slope of single visits gave the least scatter on plateaus.
 */
const SLOW_POWER = 1.5;

/** A unit with a kink at 0 has no gradient at w = 0, so it starts from a vector of this squared norm. */
const LEAST_NORM = 1e-10;

/** The start that is solved for. Units at w = 0 share one short vector, and so stay alike. */
export function liftedStart({ model, start }: Problem): Overlaps {
  const isLifted = start.Q.map((row, i) => row[i] === 0 && model.student.kinks.includes(0));
  return {
    ...start,
    Q: start.Q.map((row, i) => row.map((value, k) => (isLifted[i] && isLifted[k] ? LEAST_NORM : value))),
  };
}

/** What a solution gives up to be stable. Each is tried in turn, and most solutions need none. */
interface Caution {
  /** Without the control, D is a sum of squares. */
  controlsNoise: boolean;
  /** The share of a step's noise that each direction of a field gets at least. Stein's lemma fails in one that has none. */
  ridge: number;
}

const RIDGE = 0.02;
const CAUTIONS: Caution[] = [
  { controlsNoise: true, ridge: 0 },
  { controlsNoise: false, ridge: 0 },
  { controlsNoise: false, ridge: RIDGE },
];

function pivotFloors({ white }: Weights, ridge: number): number[] {
  const factor = cholesky(white);
  return vector(white.length, (i) =>
    Math.max(factor ? LEAST_NOISE * factor[i][i] ** 2 : 0, (ridge * trace(white)) / white.length),
  );
}

class Solver {
  private readonly weights: Weights[];
  private readonly examples: Examples;
  /** Each is followed `until` a time, and has N visits in a unit of time. */
  private readonly groups: {
    visits: Visits<Cohort>;
    create(expectedVisits: number): Cohort;
    N: number;
    until: number;
  }[];
  private readonly averagesAt: (state: Overlaps) => NewExample;
  private readonly forceControls: Regression[];
  private readonly errorControl = new Regression(1);
  /** The students of each class. */
  private readonly members: number[][];
  private v: number[];
  private readonly vChange: Float64Array;
  /** The rate at which each unit shrank in the last step, by decay or on the sphere. */
  shrinking: number[];
  averages: NewExample;

  constructor(
    private readonly space: Workspace,
    private readonly problem: Problem,
    private readonly resolution: Resolution,
    private readonly caution: Caution,
  ) {
    const { model, symmetry, kappa } = problem;
    const start = liftedStart(problem);
    const { N, cohortSize } = resolution;
    const R = whitened(model, symmetry, start.R);
    this.weights = mapped(symmetry.sectors, (sector) => {
      const moments = { Q: studentBlock(symmetry, sector, start.Q), R: teacherBlock(symmetry, sector, R) };
      return new Weights(space, sector, moments, resolution);
    });
    this.examples = new Examples(space, model, symmetry, this.weights, resolution);
    this.groups = groupsOf(resolution, problem.end).map(({ share, until }) => {
      const cohorts = Math.ceil((share * N * kappa) / cohortSize);
      const create = this.examples.newGroup();
      return {
        visits: new Visits(cohorts, resolution.pace, space.uniform),
        create,
        N: (cohorts * cohortSize) / kappa,
        until,
      };
    });
    this.averagesAt = newExampleAverages(model, symmetry);
    this.averages = this.averagesAt(start);
    this.forceControls = mapped(this.weights, () => new Regression(SLOW_POWER));
    const { classOf } = symmetry;
    this.members = tabulate(Math.max(...classOf) + 1, (index) =>
      [...classOf.keys()].filter((i) => classOf[i] === index),
    );
    this.v = vector(model.K, (i) => start.v[i]);
    this.vChange = new Float64Array(model.K);
    this.shrinking = vector(model.K, () => (model.spherical ? 0 : modelAt(model, 0).weightDecay));
  }

  state(): Overlaps {
    const moments = mapped(this.weights, (each) => each.moments());
    const { Q, R } = assemble(this.problem.symmetry, moments);
    return { Q, R, v: this.v };
  }

  /** A step of the length h from `time`, whose middle is reached by `c` times the last step. Returns its error ratio. */
  step(time: number, h: number, c: number): number {
    const { weights, examples } = this;
    const { model, symmetry, kappa } = this.problem;
    const { floats } = this.resolution;
    const { eta, etaOutput, weightDecay } = modelAt(model, time + h / 2);
    const moments = mapped(weights, (each) => each.begin(c));
    const { Q, R } = assemble(symmetry, moments);
    const middle = { Q, R, v: vector(model.K, (i) => this.v[i] + c * this.vChange[i]) };
    this.averages = this.averagesAt(middle);

    if (floats.examples) checkFields(weights);

    const control = vector(weights.length, (index) => this.forceControls[index].slope);
    const groups = this.groups.filter(({ until }) => time < until);
    const N = groups.reduce((total, group) => total + group.N, 0);
    examples.begin({
      N,
      eta,
      v: middle.v,
      control,
      least: mapped(weights, (each) => pivotFloors(each, this.caution.ridge)),
      controlsNoise: this.caution.controlsNoise,
    });
    this.space.useFloats(floats.examples);
    for (const { visits, create, until } of groups)
      visits.step(
        h / kappa,
        () => create(visitsToStore((until - time) / kappa, this.resolution.steps)),
        (cohort, count) => examples.visit(cohort, count),
      );
    this.space.useFloats(false);
    for (const index of weights.keys()) this.respond(index, eta, h);
    if (floats.weights) checkNoise(weights);

    const mu = model.spherical ? this.normHolders() : vector(model.K, () => weightDecay * h);
    this.shrinking = vector(model.K, (i) => mu[i] / h);
    for (const each of weights) {
      each.shrink(diagonalBlock(symmetry, each.sector, mu));
      each.finish();
    }

    return this.takeErrors(etaOutput, h, N);
  }

  /** Moves the second layer by a step's errors, and returns their ratio to those on new examples. */
  private takeErrors(etaOutput: number, h: number, N: number): number {
    const { errorControl, members, v, vChange } = this;
    const error = this.examples.rule.sums;
    const { slope } = errorControl;
    const { errorSquared, outputForce: exact } = this.averages;
    for (const units of members) {
      let force = 0;
      for (const i of units)
        force += (error.outputForce[i] - slope * error.outputControl[i]) / N + slope * h * exact[i];
      for (const i of units) vChange[i] = (etaOutput * force) / units.length;
    }
    this.v = vector(v.length, (i) => v[i] + vChange[i]);
    errorControl.add(error.mixed, error.control);
    return slope ** 2 + (errorSquared && (error.squared - slope ** 2 * error.control) / (N * h * errorSquared));
  }

  /** Completes a sector's Γ, D and drift with the exact means of the controls, and lets its weights respond. */
  private respond(index: number, eta: number, h: number): void {
    const { symmetry } = this.problem;
    const { byStudent, byTeacher, forceSquared } = this.averages;
    const weights = this.weights[index];
    const { sector, step } = weights;
    const sums = this.examples.sums[index];
    const { slope } = this.forceControls[index];

    const A = scaled(studentBlock(symmetry, sector, byStudent), eta * h);
    const fromTeacher = scaled(teacherBlock(symmetry, sector, product(byTeacher, symmetry.loadings)), eta * h);
    weights.kernel.addToBlock(step, A, slope);
    weights.drift = plus(sums.drift, plus(fromTeacher, product(A, weights.overlap)), slope);

    const exact =
      forceSquared && this.caution.controlsNoise && slope > CLOSE_CONTROL
        ? scaled(studentBlock(symmetry, sector, forceSquared), eta * eta * h)
        : sums.control;
    const correction = scaled(plus(exact, sums.control, -1), slope ** 2);
    weights.noise.addToBlock(step, correction);

    const relaxation = plus(scaled(diagonalBlock(symmetry, sector, this.shrinking), h), A, -1);
    weights.respond(relaxation, plus(sums.squared, correction));
    this.forceControls[index].add(sums.mixed, trace(sums.control));
  }

  /** The μ that brings each student back to its first norm: the small root of a quadratic. */
  private normHolders(): number[] {
    const { symmetry, start } = this.problem;
    const norms = mapped(this.weights, (each) => each.norms());
    const [constants, linears, quadratics] = tabulate(3, (power) =>
      unitDiagonal(
        symmetry,
        mapped(norms, (each) => each[power]),
      ),
    );
    const mu = vector(this.members.length, (index) => {
      const [i] = this.members[index];
      const [constant, linear, quadratic] = [constants[i] - start.Q[i][i], linears[i], quadratics[i]];
      return (2 * constant) / (Math.sqrt(linear ** 2 - 4 * quadratic * constant) - linear);
    });
    // Without a root, one step's sampling noise has exceeded the norm.
    if (mu.some(Number.isNaN)) throw new Unstable();
    return vector(symmetry.classOf.length, (i) => mu[symmetry.classOf[i]]);
  }
}

function follow(solver: Solver, problem: Problem, resolution: Resolution, onStep: (share: number) => void): Solution {
  const { model, start, symmetry, kappa, end } = problem;
  const epsilonOf = errorUnder(model, symmetry);
  const states = [{ time: 0, epsilon: epsilonOf(start), ...start }];
  const errorRatios: number[] = [];
  const scale = states[0].epsilon + epsilonOf({ ...start, v: start.v.map(() => 0) });

  let [time, last, errorRate, lostAt] = [0, 0, 0, Number.POSITIVE_INFINITY];
  while (time < end) {
    const rate = fastestRate(modelAt(model, time), kappa, solver.averages, solver.shrinking);
    const h = nextStep(
      model,
      resolution.pace,
      Math.max(rate, rate / 2 + ERROR_RATE_WEIGHT * errorRate),
      time,
      last,
      end,
    );
    errorRatios.push(solver.step(time, h, last && h / (2 * last)));
    if (resolution.floats.examples) checkErrorRatio(lastOf(errorRatios));
    [time, last] = [h < end - time ? time + h : end, h];
    const state = solver.state();
    const [before, epsilon] = [lastOf(states).epsilon, epsilonOf(state)];
    states.push({ time, epsilon, Q: state.Q, R: state.R, v: state.v });

    const fail = (what: string, advice: string): ComputationError =>
      new ComputationError(
        `Learning on the fixed set ${what} by t = ${formatNumber(time)}, where ε_g = ${formatNumber(before)}. ${advice}`,
      );
    // Beside a negative norm ε_g means nothing, and could pass for an error that is lost in rounding.
    if (state.Q.some((row, i) => row[i] < -ROUNDING * scale)) throw new Unstable();
    if (states.length > SETTLING_STEPS && !(epsilon < SUDDEN * before + scale + model.noise ** 2)) throw new Unstable();
    if (!(epsilon <= LIMITS.magnitude * (scale + model.noise ** 2)))
      throw fail("diverges", "Lower the learning rate, or end before then.");
    if (states.length > resolution.mostSteps) throw fail("has become too fast to follow", "End before then.");
    if (epsilon < ROUNDING * scale && epsilon <= before) lostAt = Math.min(lostAt, time);
    if (time >= lostAt && !model.schedules) break;
    errorRate =
      Math.abs(epsilon - before) / (h * (Math.max(epsilon, before) + model.noise ** 2 / 2 + ROUNDING * scale)) || 0;
    onStep(time / end);
  }
  return { states, errorRatios, lostAt, floats: resolution.floats };
}

/** No caution has helped, but a larger sample may. */
export class UnstableSample extends ComputationError {}

/** `onStep` is told the share of the time that is done. */
export function solve(
  space: Workspace,
  problem: Problem,
  resolution: Resolution,
  onStep: (share: number) => void,
): Solution {
  // The forces on linear units all point along v, so the other directions have no noise of their own.
  const leastRidge = problem.model.student.linear ? RIDGE : 0;
  for (const { controlsNoise, ridge } of CAUTIONS) {
    const caution = { controlsNoise, ridge: Math.max(ridge, leastRidge) };
    try {
      space.reset();
      return follow(new Solver(space, problem, resolution, caution), problem, resolution, onStep);
    } catch (error) {
      if (error instanceof NeedsDoubles) return solve(space, problem, { ...resolution, floats: error.floats }, onStep);
      if (!(error instanceof Unstable)) throw error;
    }
  }
  throw new UnstableSample(
    "The fixed-set theory's sample is unstable for this experiment. Learning itself may diverge, which simulate would show. Otherwise, try a smaller accuracy.",
  );
}
