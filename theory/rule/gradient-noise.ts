// The η² term. A step has a length of order 1 outside the span of the vectors, so its square adds to Q. A mean
// over a batch of b examples has 1/b of that square:
//
//   dQ_ik/dt += (η²/b) v_i v_k ⟨g'(x_i) g'(x_k) e²⟩ = (η²/b) v_i v_k (Σ_ab c_a c_b I4_ikab + noise² J_ik)
import { InputError } from "../../lib/errors.js";
import type { Fields } from "../activations/activation.js";
import type { Model } from "../model/model.js";
import type { GeneralForm, Site, SymmetricForm, Term } from "./term.js";

const strength = ({ eta, batch }: Model): number => (eta * eta) / batch;

/** The steps in a four-point sum that comes from quadrature. They count as rounding, or the solvers would try to resolve them. */
function roughness(model: Model, v: number, state: { epsilon(): number }): number {
  const { averages } = model;
  return averages.roughness ? averages.roughness * strength(model) * v * v * state.epsilon() : 0;
}

function general(model: Model): GeneralForm {
  const { K, M, noise, averages } = model;
  const n = K + M;
  if (n > averages.maxFields) {
    throw new InputError(
      `K: K + M = ${n} is above the limit of ${averages.maxFields} for the η² term of ${model.student.name} with matrices. Use a site-symmetric init: {R, S, Q, C}, or order: small-eta.`,
    );
  }
  const fourPoint = new Float64Array((K * (K + 1)) / 2);
  const slopes = { J: 0.5, H: 0.5 };
  const addLabelNoise = ({ sigma, means }: Fields): void => {
    for (let i = 0, pair = 0; i < K; i++) {
      for (let k = i; k < K; k++, pair++) {
        averages.students.slopes(sigma[i * n + i], sigma[k * n + k], sigma[i * n + k], slopes, means[i], means[k]);
        fourPoint[pair] += noise * noise * slopes.J;
      }
    }
  };
  return {
    addRate({ fields, v }, rate) {
      averages.fourPoint(fields, fourPoint);
      if (noise) addLabelNoise(fields);
      const common = strength(model);
      for (let i = 0, pair = 0; i < K; i++) {
        const dQ = rate.Q[i];
        const factor = common * v[i];
        for (let k = i; k < K; k++, pair++) dQ[k] += factor * v[k] * fourPoint[pair];
      }
    },
    addRounding(sizes, rounding) {
      const { gradients } = sizes;
      const steps = roughness(model, sizes.outputWeight, sizes);
      for (let i = 0; i < K; i++) {
        const ofQ = rounding.Q[i];
        const factor = averages.rounding * strength(model) * gradients[i];
        for (let k = i; k < K; k++) ofQ[k] += factor * gradients[k] + steps;
      }
    },
  };
}

function symmetric(model: Model): SymmetricForm {
  const { K, M, noise, averages } = model;
  let fourPoint: Float64Array | undefined;
  /** ⟨g'(x_i) g'(x_k) e²⟩ without the label noise: first for i = k, and last for two students. */
  const sumsAt = (site: Site): ArrayLike<number> => {
    if (averages.isFactorized) {
      const squaredError = 2 * site.epsilon();
      return [site.atQ.J * squaredError, site.atC.J * squaredError];
    }
    const fields = site.fields();
    fourPoint ??= new Float64Array(fields.pairs.length);
    averages.fourPoint(fields, fourPoint);
    return fourPoint;
  };
  return {
    addRate(site, rate) {
      const { v, atQ, atC } = site;
      const sums = sumsAt(site);
      const same = sums[0];
      const different = sums[sums.length - 1];

      rate.C += strength(model) * v * v * (different + noise * noise * atC.J);
      rate.E += strength(model) * v * v * (same - different + noise * noise * (atQ.J - atC.J));
    },
    addRounding(site, rounding) {
      const { Q, C, E, v, T, U, a, atQ } = site;
      // With a kink the term goes as the angle √(E/Q) between two students, whose rounding is that of C/Q over the angle.
      const angle = model.student.kinks.length && E ? Math.sqrt(Math.abs(E / Q) + Number.EPSILON) : 1;
      const student = (K * v * averages.studentMean(Q, site.bias)) ** 2 + K * v * v * atQ.J * (Q + K * Math.abs(C));
      const teacher = M * a * a * (T + M * Math.abs(U));
      const error =
        (averages.rounding / angle) * strength(model) * v * v * atQ.J * (student + teacher) + roughness(model, v, site);
      rounding.C += error;
      rounding.E += error;
    },
  };
}

export const gradientNoise: Term = {
  isIn: ({ order }) => order !== "small-eta",
  moves: ["Q"],
  restsAtTeacher: ({ noise }) => !noise,
  general,
  symmetric,
};
