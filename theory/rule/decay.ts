// Weight decay, dw_i/dt = −γ w_i:
//
//   dR/dt += −γ R,    dQ/dt += −2γ Q
import type { Model } from "../model/model.js";
import type { GeneralForm, SymmetricForm, Term } from "./term.js";

function general(model: Model): GeneralForm {
  return {
    addToPart({ Q, R }, rate) {
      const { K, M, weightDecay: gamma } = model;
      for (let i = 0; i < K; i++) {
        const dQ = rate.Q[i];
        const dR = rate.R[i];
        for (let k = i; k < K; k++) dQ[k] -= 2 * gamma * Q[i][k];
        for (let n = 0; n < M; n++) dR[n] -= gamma * R[i][n];
      }
    },
  };
}

function symmetric(model: Model): SymmetricForm {
  return {
    addToPart({ S, C, E }, rate) {
      const gamma = model.weightDecay;
      rate.S -= gamma * S;
      rate.C -= 2 * gamma * C;
      rate.growth -= gamma;
      rate.E -= 2 * gamma * E;
    },
    addRounding({ S, C, Delta, E }, rounding) {
      const unit = model.averages.rounding * model.weightDecay;
      rounding.S += unit * Math.abs(S);
      rounding.C += 2 * unit * (Math.abs(C) + Math.abs(E));
      rounding.growth += unit;
      rounding.Delta += unit * Math.abs(Delta);
      rounding.E += 2 * unit * Math.abs(E);
    },
  };
}

export const decay: Term = {
  isIn: ({ weightDecay }) => Boolean(weightDecay),
  moves: ["Q", "R"],
  // The sphere undoes it.
  restsAtTeacher: ({ spherical }) => Boolean(spherical),
  isIsotropic: true,
  general,
  symmetric,
};
