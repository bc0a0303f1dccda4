// Outside erf, the η² term costs fifty times as much as the rest of the flow. But its ratio to J_ik ⟨e²⟩ changes
// slowly, so a path finds that ratio now and then, and extrapolates in between. The gradient for that is the true one
// where the paths begin, and each path keeps it up to date by Broyden's secant rule.
import { clamp, dot, tabulate } from "../../lib/arrays.js";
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
}

/** About how many microseconds an evaluation takes, with the ratio held and with the η² term in full. */
export function flowCosts({ K, M, student, teacher, averages, hasBiases, spectrum }: Model): {
  held: number;
  full: number;
} {
  const n = K + M;
  const [pairs, quadruples] = [K * n, (K * (K + 1) * n * (n + 1)) / 4];
  const parts = (spectrum?.values.length ?? 1) * (0.1 + 0.002 * pairs * n);
  const isClosedForm = student === teacher && ["erf", "shifted-erf", "linear"].includes(student.name);
  if (isClosedForm && !hasBiases) {
    const full = parts + 0.01 * pairs + 0.002 * quadruples;
    return { held: full, full };
  }
  const isElementary = isClosedForm || (student === teacher && student.name === "relu" && !hasBiases);
  const held = parts + pairs * (isClosedForm ? 0.4 : isElementary ? 0.05 : 3);
  return { held, full: held + quadruples * (averages.isCostly ? 25 : isClosedForm ? 0.3 : isElementary ? 0.5 : 2.5) };
}

/** The extrapolated ratio differs from the last exact one by at most this. */
const MOST_CHANGE = 0.2;

/** `law` is that of the paths where they begin, if that is in this leg. */
export function heldFlow(leg: Leg, law?: Moments): HeldFlow {
  const { model } = leg;
  const { held, full } = flowCosts(model);
  if (held === full) return { system: leg.system, restart() {}, renew() {} };
  const rough = roughModel(model).averages;
  const { size } = leg.system;
  const pairs = (model.K * (model.K + 1)) / 2;
  const [ratios, exact, anchored] = tabulate(3, () => new Float64Array(pairs));
  const [anchor, move, rate] = tabulate(3, () => new Float64Array(size));
  const least = leastError(model);
  let isExact = false;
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
  const exactRatios = (y: Float64Array, time: number): Float64Array => {
    isExact = true;
    plain.flow(y, rate, time);
    isExact = false;
    return ratios;
  };

  anchored.fill(1);
  const first = law?.V.some(Boolean)
    ? probe((y, out) => out.set(exactRatios(y, law.time)), pairs, { y: law.mean, scale: law.scale }, law.V).gradients()
    : new Float64Array(pairs * size);
  const all = first.slice();
  const gradients = tabulate(pairs, (pair) => rowOf(all, pair, size));
  let hasAnchor = false;
  const moveTo = (y: Float64Array): void => {
    for (let i = 0; i < size; i++) move[i] = y[i] - anchor[i];
  };
  const flow: Flow = (y, out, time) => {
    moveTo(y);
    for (let pair = 0; pair < pairs; pair++)
      ratios[pair] = anchored[pair] + clamp(dot(gradients[pair], move), -MOST_CHANGE, MOST_CHANGE);
    plain.flow(y, out, time);
  };
  return {
    system: { ...plain, flow },
    restart() {
      all.set(first);
      hasAnchor = false;
    },
    renew(y, time) {
      exactRatios(y, time);
      moveTo(y);
      const squared = dot(move, move);
      if (hasAnchor && squared > 0) {
        for (const [pair, gradient] of gradients.entries())
          addScaled(gradient, (ratios[pair] - anchored[pair] - dot(gradient, move)) / squared, move);
      }
      anchor.set(y);
      anchored.set(ratios);
      hasAnchor = true;
    },
  };
}
