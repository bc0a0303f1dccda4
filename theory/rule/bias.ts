// The mean of the step (η_b/N) e v_i g'(x_i) of the biases:
//
//   dβ_i/dt = η_b v_i Σ_a c_a L_ia,    L_ia = ⟨g'(x_i) g(z_a)⟩
import type { Model } from "../model/model.js";
import type { GeneralForm, Site, SymmetricForm, Term } from "./term.js";

function general(model: Model): GeneralForm {
  const { K, M, averages } = model;
  const n = K + M;
  const slopes = { J: 0.5, H: 0.5, L: 0.5 };
  return {
    addRate({ fields: { sigma, means }, c, v }, rate) {
      for (let i = 0; i < K; i++) {
        let total = 0;
        for (let a = 0; a < n; a++) {
          const pair = a < K ? averages.students : averages.mixed;
          pair.slopes(sigma[i * n + i], sigma[a * n + a], sigma[i * n + a], slopes, means[i], means[a]);
          total += c[a] * slopes.L;
        }
        rate.bias[i] += model.etaBias * v[i] * total;
      }
    },
    addRounding({ gradients }, rounding) {
      for (let i = 0; i < K; i++) rounding.bias[i] += averages.rounding * model.etaBias * gradients[i];
    },
  };
}

function symmetric(model: Model): SymmetricForm {
  const { K, M, averages } = model;
  /** ⟨g'(x_i) τ⟩ and ⟨g'(x_i) σ⟩. */
  const withTeacher = ({ a, atR, atS }: Site): number => a * (Number(atR.L) + (M - 1) * Number(atS.L));
  const withStudent = ({ v, atQ, atC }: Site): number => v * (Number(atQ.L) + (K - 1) * Number(atC.L));
  return {
    addRate(site, rate) {
      rate.bias += model.etaBias * site.v * (withTeacher(site) - withStudent(site));
    },
    addRounding(site, rounding) {
      // L vanishes for an odd activation without biases, but its rounding does not.
      const size = Math.abs(withTeacher(site)) + Math.abs(withStudent(site)) + Math.abs(site.v) * site.atQ.J;
      rounding.bias += averages.rounding * model.etaBias * Math.abs(site.v) * size;
    },
  };
}

export const bias: Term = {
  isIn: ({ etaBias }) => Boolean(etaBias),
  moves: ["bias"],
  learningRate: "etaBias",
  restsAtTeacher: () => true,
  general,
  symmetric,
};
