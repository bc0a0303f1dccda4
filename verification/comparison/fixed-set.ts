// The fixed-set theory for a comparison: one curve for each α.
import { InputError } from "../../lib/errors.js";
import type { ExperimentInput } from "../../theory/experiment/schema.js";
import type { Work } from "../../theory/fixed-set/batch.js";
import {
  type FixedSetPoint,
  type FixedSetResult,
  fixedSetCost,
  fixedSetWork,
} from "../../theory/fixed-set/fixed-set.js";
import type { RunOptions } from "../run-options.js";

export interface FixedSetCurve {
  alpha: number;
  points: FixedSetPoint[];
}

/** Why the theory does not cover the runs, or does not fit, if so. */
function refusalOf(inputs: ExperimentInput[]): string | undefined {
  try {
    for (const input of inputs) fixedSetCost(input);
    return undefined;
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

/** The curves, or none and a note that says why. */
export function* fixedSetCurves(
  input: ExperimentInput,
  alphas: number[],
  { onProgress }: RunOptions,
): Work<{ curves: FixedSetCurve[]; notes: string[] }> {
  const inputs = alphas.map((alpha) => ({ ...input, alpha }));
  const refusal = refusalOf(inputs);
  if (refusal) {
    const note = `The theory is that of on-line learning, the limit α → ∞ of a fixed set. At finite α the runs leave it as examples repeat, in a time of order αK, however large N is. The fixed-set theory refuses these runs: "${refusal}"`;
    return { curves: [], notes: [note] };
  }
  const results: FixedSetResult[] = [];
  for (const [index, each] of inputs.entries())
    results.push(
      yield* fixedSetWork(each, { onProgress: (fraction) => onProgress?.((index + fraction) / inputs.length) }),
    );
  return {
    curves: results.map(({ points }, index) => ({ alpha: alphas[index], points })),
    notes: results.flatMap(({ notes }, index) => notes.map((note) => `The theory at α = ${alphas[index]}: ${note}`)),
  };
}
