// Outside erf, the η² term costs many times as much as the rest of the flow. But its ratio to J_ik ⟨e²⟩ changes
// slowly, so a path finds that ratio now and then, and extrapolates in between. The gradient for that is the true one
// where the paths begin, and each path keeps it up to date by Broyden's secant rule. How far the extrapolation has
// missed says for how many steps it can be trusted next.
import { clamp, dot, maxAbs, tabulate } from "../../lib/arrays.js";
import type { Flow, OdeSystem } from "../../lib/ode/system.js";
import { addScaled, rowOf } from "../../lib/square.js";
import type { Model } from "../model/model.js";
import { roughModel } from "../online/rough-model.js";
import type { Leg } from "./course.js";
import type { Moments } from "./gaussian.js";
import { probe } from "./probe.js";
import { leastError } from "./resolution.js";

export interface HeldFlow {
  system: OdeSystem;
  /** Begins a new path. */
  restart(): void;
  /** Finds the exact ratio at `y`. */
  renew(y: Float64Array, time: number): void;
  /** Counts a step from `y`, and gives its flow, whose ratio misses by about `tolerance` at most. */
  flowFor(y: Float64Array, time: number, tolerance: number): Flow;
  /** An estimate of the microseconds spent so far on the η² term in full. */
  work(): number;
}

/** A term as cheap as erf's, in microseconds for four fields, is held only for the paths' timing, and from this many fields on. */
const CHEAP = 0.01;
const MANY_FIELDS = 14;

/** Measured microseconds for each pair of fields in the flow, and for each set of four in its η² term. */
function unitCosts({ student, teacher, averages, hasBiases }: Model): [pair: number, quadruple: number] {
  if (averages.isCostly) return [3, 12];
  const hasKink = student.kinks.length + teacher.kinks.length > 0;
  if (hasBiases) return hasKink ? [3, 1.3] : [0.25, 0.1];
  return hasKink ? [0.08, 0.04] : [0.012, 0.0014];
}

/** About how many microseconds an evaluation takes, with the ratio held and with the η² term in full. */
export function flowCosts(model: Model, isRough = false): { held: number; full: number } {
  const { K, M, spectrum, order } = model;
  const n = K + M;
  const [pairs, quadruples] = [K * n, order === "full" ? (K * (K + 1) * n * (n + 1)) / 4 : 0];
  const [perPair, perQuadruple] = unitCosts(model);
  const held = 0.2 + (spectrum ? spectrum.values.length * (0.07 + 0.0004 * pairs * n) : 0) + perPair * pairs;
  const full = held + perQuadruple * quadruples;
  const isCheap = perQuadruple < CHEAP && !(isRough && n >= MANY_FIELDS);
  return { held: isCheap ? full : held, full };
}

/** The extrapolated ratio differs from the last exact one by at most this. */
const MOST_CHANGE = 0.2;
/** A miss may be small by chance, so the one before it still counts by this share. */
const MEMORY = 0.6;

/** Whether the η² term is worth holding. */
export function isHeld(model: Model, isRough = false): boolean {
  const { held, full } = flowCosts(model, isRough);
  return held < full;
}

/** `law` is that of the paths where they begin, if that is in this leg. */
export function heldFlow(leg: Leg, law?: Moments, isRough = false): HeldFlow {
  const { model } = leg;
  if (!isHeld(model, isRough))
    return { system: leg.system, restart() {}, renew() {}, flowFor: () => leg.system.flow, work: () => 0 };
  const { held, full } = flowCosts(model, isRough);
  const rough = roughModel(model).averages;
  const { size } = leg.system;
  const pairs = (model.K * (model.K + 1)) / 2;
  const [ratios, exact, anchored, guessed] = tabulate(4, () => new Float64Array(pairs));
  const [anchor, move, rate] = tabulate(3, () => new Float64Array(size));
  const least = leastError(model);
  let isExact = false;
  let work = 0;
  const plain = leg.systemWith({
    ...rough,
    fourPoint(fields, out) {
      rough.fourPoint(fields, out);
      if (isExact) model.averages.fourPoint(fields, exact);
      for (let pair = 0; pair < pairs; pair++) {
        if (isExact) ratios[pair] = Math.abs(out[pair]) > least ? exact[pair] / out[pair] : anchored[pair];
        out[pair] *= ratios[pair];
      }
    },
  });
  const exactFlow: Flow = (y, out, time) => {
    isExact = true;
    plain.flow(y, out, time);
    isExact = false;
    work += full - held;
  };
  const exactRatios = (y: Float64Array, time: number): Float64Array => {
    exactFlow(y, rate, time);
    return ratios;
  };

  anchored.fill(1);
  // The gradients are K⁴ numbers. Where there are many units, the timing of a path does without them.
  const sloped = isRough && model.K + model.M >= MANY_FIELDS ? 0 : pairs;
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
  const renew = (y: Float64Array, time: number): void => {
    extrapolate(y, guessed);
    exactRatios(y, time);
    const squared = dot(move, move);
    if (hasAnchor && squared > 0) {
      missPerStep = Math.max(maxAbs(addScaled(guessed, -1, ratios)) / steps, MEMORY * (missPerStep ?? 0));
      if (isFirst) [firstMiss, isFirst] = [missPerStep, false];
      for (const [pair, gradient] of gradients.entries())
        addScaled(gradient, (ratios[pair] - anchored[pair] - dot(gradient, move)) / squared, move);
    }
    anchor.set(y);
    anchored.set(ratios);
    [hasAnchor, steps] = [true, 0];
  };
  work = 0;
  return {
    system: { ...plain, flow },
    renew,
    work: () => work,
    restart() {
      all.set(first);
      [hasAnchor, missPerStep, isFirst] = [false, firstMiss, true];
    },
    flowFor(y, time, tolerance) {
      const isTrusted = (): boolean => (steps + 1) * (missPerStep ?? MOST_CHANGE) <= tolerance;
      if (steps && !isTrusted()) renew(y, time);
      const chosen = isTrusted() ? flow : exactFlow;
      steps++;
      return chosen;
    },
  };
}
