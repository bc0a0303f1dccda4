import { InputError } from "../../lib/errors.js";
import { equilibriumKernel } from "../equilibrium/setting.js";
import { single } from "../experiment/access.js";
import { checkPlainModel } from "../experiment/coverage.js";
import { type ExperimentInput, parseExperiment } from "../experiment/schema.js";
import type { ReplicaPoint } from "./saddle.js";
import { freeEnergyOf, temperatureOf } from "./terms.js";

/**
 * The replica-symmetric f = 2βF/(NK) at K → ∞ in all five variables, at the experiment's α and β:
 * f = α [β (v − 2w + k(1))/B + ln B] − (δ − Δ²)/(1 − δ) − ln(1 − δ) − (δ + p̂ − (Δ + Ŝ)²)/C̃,
 * with v = k(δ) + k'(0) p̂, w = k(Δ) + k'(0) Ŝ and B = 1 + β (h(1) − h(δ)).
 *
 * @example replicaFreeEnergy({ alpha: 80, beta: 1 }, { Delta: 0, delta: 0, SHat: 1, pHat: 1, CTilde: 0.04 })
 */
export function replicaFreeEnergy(input: ExperimentInput, point: ReplicaPoint): number {
  const experiment = parseExperiment(input);
  checkPlainModel(experiment, "replica");
  const [alpha, beta] = [single(experiment, "alpha"), single(experiment, "beta")];
  if (beta === 0 || !Number.isFinite(beta)) throw new InputError("beta: must be positive and finite here.");
  for (const key of ["Delta", "delta", "SHat", "pHat", "CTilde"] as const) {
    if (!Number.isFinite(point?.[key])) throw new InputError(`${key}: must be a finite number.`);
  }
  const { Delta, delta, SHat, pHat, CTilde } = point;
  if (Math.abs(Delta) > 1) throw new InputError(`Delta: must lie between −1 and 1, not ${Delta}.`);
  if (delta < -1 || delta >= 1) throw new InputError(`delta: must be at least −1 and below 1, not ${delta}.`);
  if (CTilde <= 0) throw new InputError(`CTilde: must be positive, not ${CTilde}; f is singular at 0.`);
  const { drop, linear } = equilibriumKernel(experiment);
  const H = drop(1 - delta);
  const A = 2 * drop(1 - Delta) - H + linear * (1 + (delta + pHat) - 2 * (Delta + SHat));
  const terms = { delta, rest: 1 - delta, excess: delta - Delta ** 2, H, A };
  return freeEnergyOf(temperatureOf(beta), alpha, terms) - (delta + pHat - (Delta + SHat) ** 2) / CTilde;
}
