// A sample path of the diffusion dy = f dt + √(D/N) dW, which holds where the Gaussian picture does not. Its steps are
// as long as the flow allows, whatever N is.
import { clamp, maxAbs, rising, sum, tabulate } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { scaledSize } from "../../lib/ode/stiffness.js";
import type { Flow } from "../../lib/ode/system.js";
import type { Random } from "../../lib/random.js";
import { addScaled } from "../../lib/square.js";
import { quantile } from "../../lib/statistics.js";
import { isStationary, restsAtTeacher } from "../rule/rule.js";
import type { Leg } from "./course.js";
import { fastestRateOf } from "./fastest-rate.js";
import { flowCosts, isHeld } from "./flow-costs.js";
import { type HeldOptions, type HeldStep, heldFlow } from "./held-flow.js";
import { exampleCost, noiseAdder } from "./noise.js";
import { leastError } from "./resolution.js";
import { createStride, forceGain, MARGIN, type Strides, strideEvaluations, stridePairs } from "./stride.js";

/** A step is at most this many relaxation times of the fastest mode, and moves the variables by at most `LONGEST_MOVE`. */
const LONGEST_STEP = 1.7;
const LONGEST_MOVE = 0.15;
/** Fast modes are far from rest when a stage begins, so steps grow from this share of the longest, with the time since. */
const FIRST_STEPS = { share: 0.25, ofAge: 0.1 };
/** The fastest rate and the held part of the flow are found anew after this move, change of ln ε_g, or count of steps. */
const RENEWAL = { state: 0.04, error: 1, steps: 12 };
/**
 * A step's noise is a constant force, and a kick at each end with this share of the variance. A force alone gives a
 * mode of the rate r too little variance by (rh)²/12, and kicks alone too much by (rh)²/3.
 */
const KICK = 0.12;
/** How many pairs of examples make each. */
const PAIRS = { kick: 1, force: 5 };
const STEP_PAIRS = PAIRS.force + 2 * PAIRS.kick;
/** A stride is halved if it would move the variables or ln ε_g by more than this. */
const LONGEST_STRIDE = { state: 0.2, error: 1.2, halvings: 10 };
/** This many paths measure the fastest rate at each stride. */
const SCOUTS = 16;
/** Unlike a real step, a rare large noise can give a short student a negative norm. It is then drawn again. */
const MOST_DRAWS = 5;
/** A path whose variables have grown by this factor has diverged. */
const RUNAWAY = 1e6;
/** Without noise in the rule, a path rests at this share of the least resolved ε_g, which is rounding. */
const AT_REST = 1e-4;
/** One path may take about this many microseconds, so that all take some minutes at most. */
const MOST_WORK = 3e6;

/** The microseconds that a step takes beside its flows and examples. */
const OVERHEAD = 2;

/** A held η² term may be off by this share of the relative spread of ε_g, which it moves by no more than its own error. */
const MISS = 0.15;
/** The quartiles of a normal variable are this many standard deviations apart. */
const QUARTILE_RANGE = 1.35;

/** Sees ε_g after each step, and returns false to end the path. */
export type PathObserver = (time: number, y: Float64Array, epsilon: number) => boolean;

export interface Walker {
  /** Advances `y` in place from `time` to the leg's end, with a step that ends at each of the `times`. False if it was ended. */
  walk(y: Float64Array, time: number, observe: PathObserver, strideRandom: Random): boolean;
  /** Takes the paths so far as a trial, whose spread says how exact the later ones must be. */
  endTrial(): void;
  /** An estimate of the microseconds spent so far, which is the same on every machine. */
  work(): number;
}

/** About how many microseconds a step with these evaluations and pairs of examples takes, with its ε_g. */
const costOf = (leg: Leg, flow: number, evaluations: number, pairs: number): number =>
  OVERHEAD + (evaluations + 1) * flow + 2 * pairs * exampleCost(leg);

/** About how many microseconds a path takes for a time `length`, if its fastest rate is `fastest`. */
export function pathCost(leg: Leg, N: number, length: number, fastest: number, strides?: Strides): number {
  const { held, full } = flowCosts(leg.model, { N, isRough: true });
  if (!strides) return ((length * fastest) / LONGEST_STEP) * costOf(leg, held, 4, STEP_PAIRS) + RENEWAL.steps * full;
  const ends = strides.times.filter((time) => time <= length);
  const spans = ends.slice(1).map((time, j) => fastest * (time - ends[j]));
  return sum(spans.map((span) => full + costOf(leg, held, strideEvaluations(span), stridePairs(leg.model))));
}

export interface WalkerOptions extends HeldOptions {
  times: readonly number[];
  random: Random;
  isLast: boolean;
  strides?: Strides;
}

export function walkerOf(leg: Leg, options: WalkerOptions): Walker {
  const { N, times, random, isLast, isRough, strides, law } = options;
  const { model } = leg;
  const held = heldFlow(leg, options);
  const { system, error } = held;
  const gauge = fastestRateOf(system);
  const stops = rising([...leg.stops, ...times.filter((time) => time > leg.from && time < leg.to)]);
  const [k1, k2, k3, k4, trial, force, anchor, scale, saved] = tabulate(9, () => new Float64Array(system.size));
  const draw = noiseAdder(leg);
  const least = leastError(model);
  const mayRest = isLast && restsAtTeacher(model);
  const mostSteps = isStationary(model) ? RENEWAL.steps : 1;
  const costs = flowCosts(model, options);
  const stride = createStride(system.size);
  const stridesFrom = strides?.times[0] ?? Number.POSITIVE_INFINITY;
  const hasTrial = !isRough && isHeld(model, options);
  const trialErrors = stops.map((): number[] => []);
  let tolerances: number[] | undefined;
  let ownWork = 0;
  const work = (): number => ownWork + held.work();
  let isQuiet = false;
  let walked = 0;
  let strideRandom = random;

  const addNoise = (
    out: Float64Array,
    at: Float64Array,
    time: number,
    variance: number,
    pairs: number,
    source = random,
  ): void => {
    if (!isQuiet) draw(out, { at, time, variance, pairs }, source);
  };
  const moved = (y: Float64Array, by: number, rate: Float64Array): Float64Array => {
    for (let i = 0; i < y.length; i++) trial[i] = y[i] + by * (rate[i] + force[i]);
    return trial;
  };
  /** The classical Runge–Kutta step, between two kicks. */
  const step = (flow: Flow, y: Float64Array, time: number, h: number): void => {
    const middle = time + h / 2;
    addNoise(y, y, time, (KICK * h) / N, PAIRS.kick);
    flow(y, k1, time);
    force.fill(0);
    addNoise(force, moved(y, h / 2, k1), middle, (1 - 2 * KICK) / (N * h), PAIRS.force);
    flow(moved(y, h / 2, k1), k2, middle);
    flow(moved(y, h / 2, k2), k3, middle);
    flow(moved(y, h, k3), k4, time + h);
    for (let i = 0; i < y.length; i++) y[i] += h * (force[i] + (k1[i] + 2 * k2[i] + 2 * k3[i] + k4[i]) / 6);
    addNoise(y, y, time + h, (KICK * h) / N, PAIRS.kick);
    ownWork += costOf(leg, costs.held, 4, isQuiet ? 0 : STEP_PAIRS);
  };
  /** Takes a step, and gives ε_g after it. */
  const validStep = (flow: Flow, y: Float64Array, time: number, h: number): number => {
    saved.set(y);
    for (let draws = 1; ; draws++) {
      step(flow, y, time, h);
      const epsilon = error(y);
      if (epsilon >= 0 || draws === MOST_DRAWS) return epsilon;
      y.set(saved);
    }
  };
  const longestStep = (y: Float64Array, time: number): number => {
    held.renew(y, time);
    system.flow(y, k1, time);
    system.measure(y, scale, k2, time);
    anchor.set(y);
    ownWork += 6 * costs.held;
    return Math.min(LONGEST_STEP / gauge(y, time), LONGEST_MOVE / scaledSize(k1, scale));
  };
  /** Takes a stride from `y`, whose ε_g is `epsilon`, in halves if it is too long. Gives ε_g after it. */
  const takeStride = (plan: Strides, y: Float64Array, step: HeldStep, epsilon: number, halvings = 0): number => {
    const { time, h } = step;
    if (walked <= SCOUTS) {
      held.renew(y, time);
      plan.fastest = Math.max(plan.fastest, MARGIN * gauge(y, time));
    }
    const [{ fastest }, pairs] = [plan, stridePairs(model)];
    let isDrawn = false;
    const forceFor = (end: Float64Array): Float64Array | undefined => {
      if (isDrawn) return force;
      for (let i = 0; i < y.length; i++) trial[i] = end[i] - y[i];
      const isShort =
        scaledSize(trial, scale) <= LONGEST_STRIDE.state &&
        Math.abs(Math.log((error(end) + least) / (epsilon + least))) <= LONGEST_STRIDE.error;
      if (!isShort && halvings < LONGEST_STRIDE.halvings) return undefined;
      for (let i = 0; i < y.length; i++) trial[i] = (y[i] + end[i]) / 2;
      addNoise(force.fill(0), trial, time + h / 2, forceGain(plan, h) / (N * h), pairs, strideRandom);
      isDrawn = true;
      return force;
    };
    const advance = (flow: Flow): boolean => {
      ownWork += costOf(leg, costs.held, 1 + strideEvaluations(fastest * h), isQuiet || isDrawn ? 0 : pairs);
      return stride(flow, y, { time, h, fastest }, forceFor);
    };
    system.measure(y, scale, k2, time);
    if (held.across(y, step, advance)) return error(y);
    const middle = takeStride(plan, y, { ...step, h: h / 2 }, epsilon, halvings + 1);
    return middle >= 0 ? takeStride(plan, y, { ...step, time: time + h / 2, h: h / 2 }, middle, halvings + 1) : middle;
  };

  return {
    work,
    endTrial() {
      // Strides lack the spread of the fast modes, which is about that at the start.
      const ofFastModes = strides && law ? law.epsilonStd / (law.epsilon + least) : 0;
      const spreadOf = (logs: number[]): number => (quantile(logs, 0.75) - quantile(logs, 0.25)) / QUARTILE_RANGE;
      tolerances = trialErrors.map((logs) => MISS * Math.max(spreadOf(logs), ofFastModes));
    },
    walk(y, from, observe, own) {
      strideRandom = own;
      held.restart();
      walked++;
      const [size, before] = [Math.max(1, maxAbs(y)), work()];
      let [time, epsilon] = [from, error(y)];
      let [longest, anchorError, steps] = [0, epsilon, mostSteps];
      for (const [index, stop] of stops.entries()) {
        while (time < stop) {
          isQuiet = mayRest && epsilon <= least;
          const tolerance = tolerances && !isQuiet ? tolerances[index] : Number.POSITIVE_INFINITY;
          let next = stop;
          if (mayRest && epsilon <= AT_REST * least) time = stop;
          else if (strides && time >= stridesFrom)
            epsilon = takeStride(strides, y, { time, h: stop - time, tolerance }, epsilon);
          else {
            trial.set(y);
            const hasMoved =
              scaledSize(addScaled(trial, -1, anchor), scale) > RENEWAL.state ||
              Math.abs(Math.log((epsilon + least) / (anchorError + least))) > RENEWAL.error;
            if (steps++ >= mostSteps || hasMoved) [longest, anchorError, steps] = [longestStep(y, time), epsilon, 1];
            const allowed = clamp(FIRST_STEPS.ofAge * (time - leg.from), FIRST_STEPS.share * longest, longest);
            const count = Math.max(1, Math.ceil((stop - time) / allowed));
            const h = (stop - time) / count;
            epsilon = validStep(held.flowFor(y, { time, h, tolerance }), y, time, h);
            if (count > 1) next = time + h;
          }
          if (!(maxAbs(y) < RUNAWAY * size && epsilon >= 0)) {
            throw new ComputationError(
              `At N = ${N} a sample path diverges or leaves the valid overlaps, at about t = ${formatNumber(time, 3)}. Lower the learning rate, or raise N.`,
            );
          }
          time = next;
          if (work() - before > MOST_WORK) {
            throw new ComputationError(
              `Runs at N = ${N} are not Gaussian, and following sample paths beyond t = ${formatNumber(time, 3)} would take too long. Ask for an earlier end time.`,
            );
          }
          if (!observe(time, y, epsilon)) return false;
        }
        if (hasTrial && !tolerances) trialErrors[index].push(Math.log(epsilon + least));
      }
      return true;
    },
  };
}
