// The mean of the step (η_v/N) e g(x_i) of the output weights:
//
//   dv_i/dt = η_v Σ_a c_a I_ia,    I_ia = cov(g(x_i), g(z_a)) + ⟨g(x_i)⟩ ⟨g(z_a)⟩
import { errorMean } from "../model/error.js";
import type { Model } from "../model/model.js";
import type { GeneralForm, Site, SymmetricForm, Term } from "./term.js";

function general(model: Model): GeneralForm {
  const { K, M, averages } = model;
  const n = K + M;
  return {
    addRate({ fields, c }, rate) {
      const { sigma, means } = fields;
      const meanError = errorMean(averages, fields, c);
      for (let i = 0; i < K; i++) {
        const variance = sigma[i * n + i];
        let total = averages.studentMean(variance, means[i]) * meanError;
        for (let a = 0; a < n; a++) {
          const pair = a < K ? averages.students : averages.mixed;
          total += c[a] * pair.covariance(variance, sigma[a * n + a], sigma[i * n + a], means[i], means[a]);
        }
        rate.v[i] += model.etaOutput * total;
      }
    },
    addRounding({ lengths, error }, rounding) {
      for (let i = 0; i < K; i++) rounding.v[i] += averages.rounding * model.etaOutput * error * lengths[i];
    },
  };
}

function symmetric(model: Model): SymmetricForm {
  const { K, M, averages } = model;
  const { students, mixed } = averages;
  /** ⟨g(x_i) τ⟩ = a (I_R + (M − 1) I_S). */
  const withTeacher = ({ R, S, Q, T, a, bias, teacherBias }: Site): number => {
    const means = averages.studentMean(Q, bias) * averages.teacherMean(T, teacherBias);
    const covariance = (c: number): number => mixed.covariance(Q, T, c, bias, teacherBias);
    return a * (covariance(R) + (M - 1) * covariance(S) + M * means);
  };
  /** ⟨g(x_i) σ⟩ = v (I_Q + (K − 1) I_C). */
  const withStudent = ({ Q, C, v, bias }: Site): number => {
    const means = averages.studentMean(Q, bias) ** 2;
    const covariance = (c: number): number => students.covariance(Q, Q, c, bias, bias);
    return v * (covariance(Q) + (K - 1) * covariance(C) + K * means);
  };
  return {
    addRate(site, rate) {
      rate.v += model.etaOutput * (withTeacher(site) - withStudent(site));
    },
    addRounding(site, rounding) {
      rounding.v += averages.rounding * model.etaOutput * (Math.abs(withTeacher(site)) + Math.abs(withStudent(site)));
    },
  };
}

export const secondLayer: Term = {
  isIn: ({ etaOutput }) => Boolean(etaOutput),
  moves: ["v"],
  learningRate: "etaOutput",
  restsAtTeacher: () => true,
  general,
  symmetric,
};
