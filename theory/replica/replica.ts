// The replica theory at a finite K or, without one, at K → ∞.

import { InputError } from "../../lib/errors.js";
import { single, valuesOf } from "../experiment/access.js";
import { type Experiment, type ExperimentInput, parseExperiment } from "../experiment/schema.js";
import {
  type FiniteReplicaPhases,
  type FiniteReplicaResult,
  type FiniteReplicaStates,
  finiteReplica,
  finiteReplicaPhases,
  finiteReplicaStates,
  type ReplicaOptions,
} from "./finite/replica.js";
import {
  infiniteReplica,
  infiniteReplicaPhases,
  infiniteReplicaStates,
  type ReplicaPhases,
  type ReplicaResult,
  type ReplicaStates,
} from "./infinite.js";

/** A function whose result is `Finite` where K is a number, and `Infinite` where it is left out. */
export interface BySize<Infinite, Finite> {
  (input: ExperimentInput & { K?: "inf" }, options?: ReplicaOptions): Infinite;
  (input: ExperimentInput & { K: number }, options?: ReplicaOptions): Finite;
  (input: ExperimentInput, options?: ReplicaOptions): Infinite | Finite;
}

export const hasFiniteK = (experiment: Experiment): boolean =>
  Number.isFinite(single(experiment, "K", Number.POSITIVE_INFINITY));

function bySize<Infinite, Finite>(
  infinite: (experiment: Experiment) => Infinite,
  finite: (experiment: Experiment, options: ReplicaOptions) => Finite,
  takesBetas = false,
): BySize<Infinite, Finite> {
  return ((input: ExperimentInput, options: ReplicaOptions = {}) => {
    const experiment = parseExperiment(input);
    if (!takesBetas && valuesOf(experiment, "beta").length > 1) {
      throw new InputError("beta: takes one value here. A list of β gives the phase diagram, from replicaPhases.");
    }
    return hasFiniteK(experiment) ? finite(experiment, options) : infinite(experiment);
  }) as BySize<Infinite, Finite>;
}

/**
 * Replica-symmetric equilibrium at one β: the saddles at each α = P/(KN), and the transition. Without K it is the limit
 * K → ∞, where `beta: "0+"` is the limit β → 0, in which α stands for αβ.
 *
 * @example replica({ activation: "erf", beta: 1, alpha: 80 }).transition // α_c = 70.1844…
 * @example replica({ activation: "erf", K: 2, beta: 8, alpha: 8 }).states // ε_g = 0.00939…
 */
export const replica: BySize<ReplicaResult, FiniteReplicaResult> = bySize(infiniteReplica, finiteReplica);

/** `replica` without the curves of its figure, which at a single α are most of the work at K → ∞. */
export const replicaStates: BySize<ReplicaStates, FiniteReplicaStates> = bySize(
  infiniteReplicaStates,
  finiteReplicaStates,
);

/**
 * The phase diagram in (α, 1/β): the transitions at each β of a list, and the states too if α is given.
 *
 * @example replicaPhases({ activation: "erf", beta: "0.01:1e4:x10" }).transitions
 */
export const replicaPhases: BySize<ReplicaPhases, FiniteReplicaPhases> = bySize(
  infiniteReplicaPhases,
  finiteReplicaPhases,
  true,
);
