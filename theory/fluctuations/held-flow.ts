// Outside erf, the η² term costs many times as much as the rest of the flow. But it is (J_ik + r_ik √(J_ii J_kk)) ⟨e²⟩, with a
// ratio r that changes slowly, also where J_ik passes through 0. So a path finds r now and then, and extrapolates in between.
// The gradient for that is the true one where the paths begin, and each path keeps it up to date by Broyden's secant rule.
import { clamp, dot, maxAbs, tabulate } from "../../lib/arrays.js";
import type { Flow, OdeSystem } from "../../lib/ode/system.js";
import { addScaled, rowOf } from "../../lib/square.js";
import { roughModel } from "../online/rough-model.js";
import type { Leg } from "./course.js";
import { flowCosts, isHeld, isWideAndRough, type PathSetting, pathAverages } from "./flow-costs.js";
import type { Moments } from "./gaussian.js";
import { probe } from "./probe.js";
import { leastError } from "./resolution.js";

/** A step's start and length, and the share by which its η² term may be off. */
export interface HeldStep {
  time: number;
  h: number;
  tolerance: number;
}

export interface HeldFlow extends Pick<Leg, "error"> {
  system: OdeSystem;
  /** Begins a new path. */
  restart(): void;
  /** Finds the exact ratio at `y`, unless the last step has. */
  renew(y: Float64Array, time: number): void;
  /** The flow for a short step from `y`. How far the extrapolation has missed says for how many it can be trusted. */
  flowFor(y: Float64Array, step: HeldStep): Flow;
  /**
   * Has `advance` move `y` by a long step, unless that returns false. If the ratio at its end was missed, the step is taken
   * again with a flow that leads there, unless only the timing counts.
   */
  across(y: Float64Array, step: HeldStep, advance: (flow: Flow) => boolean): boolean;
  /** An estimate of the microseconds spent so far on the η² term in full. */
  work(): number;
}

export interface HeldOptions extends PathSetting {
  /** The law of the paths where they begin, if that is in this leg. */
  law?: Moments;
}

/** The extrapolated ratio differs from the last exact one by at most this. */
const MOST_CHANGE = 0.2;
/** A miss may be small by chance, so the one before it still counts by this share. */
const MEMORY = 0.6;
/** Before the spread is known, the term is found to this over √N. */
const FIRST_ERROR = 0.1;
/** However wide the spread, an error adds up in the exponent of a falling ε_g. So the term is found to this. */
const LOOSEST = 3e-3;
/** A long step is taken again if it missed by this share of the term's error. */
const MENDED = 0.25;

const exactFlowOf = ({ system, error }: Leg): HeldFlow => ({
  ...{ system, error, restart() {}, renew() {}, work: () => 0 },
  flowFor: () => system.flow,
  across: (_y, _step, advance) => advance(system.flow),
});

export function heldFlow(leg: Leg, options: HeldOptions): HeldFlow {
  const { model } = leg;
  const { N, law, isRough } = options;
  if (!isHeld(model, options)) return exactFlowOf(leg);
  const { held, full } = flowCosts(model, options);
  const rough = roughModel({ ...model, averages: pathAverages(model, N) }).averages;
  const { size } = leg.system;
  const pairs = (model.K * (model.K + 1)) / 2;
  const [ratios, exact, anchored, missed, reached] = tabulate(5, () => new Float64Array(pairs));
  const [anchor, move, rate, start, end] = tabulate(5, () => new Float64Array(size));
  const roots = new Float64Array(model.K);
  const least = leastError(model);
  let isExact = false;
  let allowed = 0;
  let work = 0;
  const { system: plain, error } = leg.withAverages({
    ...rough,
    fourPoint(fields, out) {
      rough.fourPoint(fields, out);
      if (isExact && maxAbs(out) > least) {
        fields.tolerance = allowed;
        model.averages.fourPoint(fields, exact);
        work += full - held;
      }
      const units = fields.pairs;
      for (let pair = 0; pair < pairs; pair++)
        if (units[pair][0] === units[pair][1]) roots[units[pair][0]] = Math.sqrt(Math.max(0, out[pair]));
      for (let pair = 0; pair < pairs; pair++) {
        const scale = roots[units[pair][0]] * roots[units[pair][1]];
        if (isExact) ratios[pair] = scale > least ? (exact[pair] - out[pair]) / scale : anchored[pair];
        out[pair] += ratios[pair] * scale;
      }
    },
  });
  const exactFlow: Flow = (y, out, time) => {
    isExact = true;
    plain.flow(y, out, time);
    isExact = false;
  };
  const exactRatios = (y: Float64Array, time: number): Float64Array => {
    exactFlow(y, rate, time);
    return ratios;
  };
  const allow = (tolerance: number): void => {
    allowed = Math.min(Number.isFinite(tolerance) ? tolerance : FIRST_ERROR / Math.sqrt(N), LOOSEST);
  };

  const sloped = isWideAndRough(model, isRough) ? 0 : pairs;
  const first =
    sloped && law?.V.some(Boolean)
      ? probe(
          (y, out) => out.set(exactRatios(y, law.time)),
          pairs,
          { y: law.mean, scale: law.scale },
          law.V,
        ).gradients()
      : new Float64Array(sloped * size);
  const all = first.slice();
  const gradients = tabulate(sloped, (pair) => rowOf(all, pair, size));
  let hasAnchor = false;
  let steps = 0;
  let missPerStep: number | undefined;
  // Paths begin alike, so each expects the first miss of the one before.
  let firstMiss: number | undefined;
  let isFirst = true;

  const extrapolate = (y: Float64Array, out: Float64Array): void => {
    for (let i = 0; i < size; i++) move[i] = y[i] - anchor[i];
    out.set(anchored);
    for (let pair = 0; pair < sloped; pair++) out[pair] += clamp(dot(gradients[pair], move), -MOST_CHANGE, MOST_CHANGE);
  };
  const flow: Flow = (y, out, time) => {
    extrapolate(y, ratios);
    plain.flow(y, out, time);
  };
  /** Writes the exact ratios at `y` to `reached`, and their excess over the extrapolated ones to `missed`. */
  const check = (y: Float64Array, time: number): number => {
    extrapolate(y, missed);
    reached.set(exactRatios(y, time));
    for (let pair = 0; pair < pairs; pair++) missed[pair] = reached[pair] - missed[pair];
    return maxAbs(missed);
  };
  /** Moves the anchor to the state that was checked last. */
  const anchorAt = (y: Float64Array): void => {
    for (let i = 0; i < size; i++) move[i] = y[i] - anchor[i];
    const squared = dot(move, move);
    for (let pair = 0; hasAnchor && squared > 0 && pair < sloped; pair++)
      addScaled(gradients[pair], (reached[pair] - anchored[pair] - dot(gradients[pair], move)) / squared, move);
    anchor.set(y);
    anchored.set(reached);
    [hasAnchor, steps] = [true, 0];
  };
  const renew = (y: Float64Array, time: number): void => {
    // A secant to a state beside the anchor would undo the one along the path.
    if (hasAnchor && !steps) return;
    const miss = check(y, time);
    if (hasAnchor) {
      missPerStep = Math.max(miss / steps, MEMORY * (missPerStep ?? 0));
      if (isFirst) [firstMiss, isFirst] = [missPerStep, false];
    }
    anchorAt(y);
  };
  /** Where the ratio bends away from the last secant, the miss at the share s of a step is s(s + 1)/2 of that at its end. */
  const mendedFlow =
    ({ time: from, h }: HeldStep): Flow =>
    (y, out, time = from) => {
      const share = (time - from) / h;
      extrapolate(y, ratios);
      addScaled(ratios, (share * (1 + share)) / 2, missed);
      plain.flow(y, out, time);
    };
  work = 0;
  return {
    system: { ...plain, flow },
    error,
    renew,
    work: () => work,
    restart() {
      all.set(first);
      [hasAnchor, missPerStep, isFirst] = [false, firstMiss, true];
    },
    flowFor(y, { time, tolerance }) {
      allow(tolerance);
      const isTrusted = (): boolean => (steps + 1) * (missPerStep ?? MOST_CHANGE) <= tolerance;
      if (!isTrusted()) renew(y, time);
      const chosen = isTrusted() ? flow : exactFlow;
      steps++;
      return chosen;
    },
    across(y, step, advance) {
      allow(step.tolerance);
      renew(y, step.time);
      start.set(y);
      if (!advance(flow)) return false;
      end.set(y);
      if (check(end, step.time + step.h) > MENDED * allowed && !isRough) {
        y.set(start);
        advance(mendedFlow(step));
      }
      anchorAt(end);
      return true;
    },
  };
}
