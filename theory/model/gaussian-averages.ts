import type { Matrix } from "../../lib/arrays.js";
import { ComputationError } from "../../lib/errors.js";
import type { Slopes } from "../activations/activation.js";
import { type ActivationInput, averagesOf, resolveActivation } from "../activations/index.js";
import { parseExperiment } from "../experiment/schema.js";
import { emptyFields } from "./fields.js";
import { checkCovariance } from "./given-state.js";

/** Means over centred normal z_1, z_2, … with the covariance Σ, for a student's activation f and a teacher's g. */
export interface GaussianAverages {
  /** ⟨f(z_1) g(z_2)⟩. */
  I2(sigma: Matrix): number;
  /** ⟨f'(z_1) g'(z_2)⟩. */
  J2(sigma: Matrix): number;
  /** ⟨f'(z_1) z_2 g(z_3)⟩. */
  I3(sigma: Matrix): number;
  /** ⟨f'(z_1) f'(z_2) g(z_3) g(z_4)⟩. */
  I4(sigma: Matrix): number;
}

/**
 * The averages of which the on-line ODEs are made.
 *
 * @example gaussianAverages("relu").I2([[1, 1], [1, 1]]) // 1/2
 */
export function gaussianAverages(f: ActivationInput, g: ActivationInput = f): GaussianAverages {
  const { activation, teacherActivation = activation } = parseExperiment({ activation: f, teacherActivation: g });
  const averages = averagesOf(resolveActivation(activation), resolveActivation(teacherActivation, "teacherActivation"));
  const checked =
    (name: string, size: number, average: (sigma: Matrix) => number) =>
    (sigma: Matrix): number => {
      checkCovariance(name, sigma, size);
      const value = average(sigma);
      if (!Number.isFinite(value)) throw new ComputationError(`${name} has no finite value at this covariance.`);
      return value;
    };
  const slopesOf = (sigma: Matrix, b: number): Slopes => {
    const slopes = { J: 0.5, H: 0.5 };
    averages.mixed.slopes(sigma[0][0], sigma[b][b], sigma[0][b], slopes);
    return slopes;
  };
  return {
    I2: checked("I2", 2, ([[p, c], [, q]]) => {
      return averages.mixed.covariance(p, q, c) + averages.studentMean(p) * averages.teacherMean(q);
    }),
    J2: checked("J2", 2, (sigma) => slopesOf(sigma, 1).J),
    // By Stein's lemma.
    I3: checked("I3", 3, (sigma) => {
      const { J, H } = slopesOf(sigma, 2);
      return H * sigma[0][1] + J * sigma[1][2];
    }),
    I4: checked("I4", 4, (sigma) => {
      const fields = { ...emptyFields(2, 4), pairs: [[0, 1] as const] };
      fields.sigma.set(sigma.flat());
      fields.weights[2 * 4 + 3] = fields.weights[3 * 4 + 2] = 1 / 2;
      const out = new Float64Array(1);
      averages.fourPoint(fields, out);
      return out[0];
    }),
  };
}
