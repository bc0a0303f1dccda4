// The replica theory at the samples' own K and β.

import { highest } from "../../lib/arrays.js";
import { ComputationError, InputError } from "../../lib/errors.js";
import { formatNumber } from "../../lib/format.js";
import { type ExperimentInput, parseExperiment } from "../../theory/experiment/schema.js";
import { type FiniteDiagram, finiteDiagram } from "../../theory/replica/finite/diagram.js";
import { finiteSetting } from "../../theory/replica/finite/model.js";
import { MARGIN } from "./gibbs-curves.js";

/** Runs at one setting, with the least R − S among them. */
export type Sampled = Record<"K" | "beta" | "alpha" | "leastDelta", number>;

export interface FiniteTheory {
  K: number;
  beta: number;
  diagram: FiniteDiagram;
}

/** The diagram at each K and β that was sampled. Past the theory's limits a note takes its place, and the samples stand. */
export function finiteTheories({ activation, noise }: ExperimentInput, sampled: readonly Sampled[]) {
  const theories: FiniteTheory[] = [];
  const notes: string[] = [];
  for (const [index, { K, beta }] of sampled.entries()) {
    const isSame = (other: Sampled): boolean => other.K === K && other.beta === beta;
    if (sampled.findIndex(isSame) < index) continue;
    const own = sampled.filter(isSame);
    const alpha = own.map((each) => each.alpha);
    try {
      const setting = finiteSetting(parseExperiment({ activation, noise, K, alpha }), beta);
      const skipsNegative = own.every(({ leastDelta }) => leastDelta >= 0);
      theories.push({
        K,
        beta,
        diagram: finiteDiagram(setting, { upTo: MARGIN * highest(sampled.map((each) => each.alpha)), skipsNegative }),
      });
    } catch (error) {
      if (!(error instanceof InputError || error instanceof ComputationError)) throw error;
      const [reason] = error.message.split(". ");
      notes.push(
        `K = ${K}, β = ${formatNumber(beta)}: the replica theory at this K is left out (${reason.replace(/\.$/, "")}).`,
      );
    }
  }
  return { theories, notes };
}
