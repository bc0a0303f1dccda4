// SGD is a diffusion only up to terms of order 1/N. Against simulation, the spread of ε_g is too small by about a share
// 2p/(2 − p)/N, where p = η λ̄ Σ v_i² ⟨g'²⟩/batch is how much of its error one example corrects.
import { highest, lowest, sum } from "../../lib/arrays.js";
import { InputError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import type { Model } from "../model/model.js";
import type { Overlaps } from "../model/overlaps.js";
import { meanEigenvalue } from "../model/parts.js";
import { rateOf } from "../model/stages.js";
import type { Course } from "./course.js";

/** Each part of the spectrum needs this many dimensions for each unit. */
const PER_FIELD = 25;
const ALLOWED_ERROR = 0.015;
/** Beyond this p only the saturation of the units holds a run, and the estimate grows no further. */
const MOST_PULL = 1.9;
/** A starting norm must be that of this many random steps. */
const STEPS_IN_NORM = 25;

function pullOf(model: Model, { Q, v, bias }: Overlaps): number {
  if (model.order !== "full") return 0;
  const unit = meanEigenvalue(model);
  const slopes = { J: 0.5, H: 0.5 };
  const pulls = v.map((weight, i) => {
    const [variance, mean] = [unit * Q[i][i], bias?.[i] ?? 0];
    model.averages.students.slopes(variance, variance, variance, slopes, mean, mean);
    return weight * weight * slopes.J;
  });
  return Math.min((model.eta * unit * sum(pulls)) / model.batch, MOST_PULL);
}

/** The N from which on Gaussian spreads hold to about 2%, for runs that come to `state`. Without that, it is a lower bound. */
export function leastDimension({ legs }: { legs: readonly { model: Model }[] }, state?: Overlaps): number {
  const { K, M, spectrum } = legs[0].model;
  const pull = state ? highest(legs.map(({ model }) => pullOf(model, state))) : 0;
  const forUnits = (PER_FIELD * (K + M)) / lowest(spectrum?.fractions ?? [1]);
  return Math.ceil(Math.max(forUnits, (2 * pull) / (2 - pull) / ALLOWED_ERROR));
}

/** Refuses a start so short that its first few steps decide its direction, where a kink makes that matter. */
export function checkStartingNorms({ legs, start, decode }: Course, N: number): void {
  const [{ model, error }] = legs;
  if (!model.student.kinks.includes(0)) return;
  const { Q, v } = decode(start);
  // N times the squared length of one step, with ⟨g'²⟩ = 1/2.
  const step =
    (rateOf(model, "eta")(0) ** 2 * meanEigenvalue(model) * (error(start) + model.noise ** 2 / 2)) / model.batch;
  const least = v.map((weight) => (STEPS_IN_NORM * step * weight * weight) / N);
  const short = least.find((norm, i) => Q[i][i] < norm);
  if (short === undefined) return;
  throw new InputError(
    `init: at N = ${N}, single steps turn so short a student, so its runs are no diffusion. Start with Q ≥ ${formatNumber(short, 2)}, raise N, or use simulate.`,
  );
}

export function smallDimensionNote(N: number, leastN: number): string[] {
  if (N >= leastN) return [];
  return [
    `N = ${N} is too small for the theory, which takes SGD as a diffusion and needs N ≥ ${leastN} here. Its numbers are only a rough guide: use simulate.`,
  ];
}
