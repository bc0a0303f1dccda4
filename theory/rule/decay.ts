// Weight decay, dw_i/dt = −γ w_i:
//
//   dR/dt += −γ R,    dQ/dt += −2γ Q
import type { Model } from "../model/model.js";
import type { GeneralForm, SymmetricForm, Term } from "./term.js";

function general({ K, M, weightDecay: gamma }: Model): GeneralForm {
  return {
    addRate({ Q, R }, rate) {
      for (let i = 0; i < K; i++) {
        const dQ = rate.Q[i];
        const dR = rate.R[i];
        for (let k = i; k < K; k++) dQ[k] -= 2 * gamma * Q[i][k];
        for (let n = 0; n < M; n++) dR[n] -= gamma * R[i][n];
      }
    },
  };
}

function symmetric({ weightDecay: gamma, averages }: Model): SymmetricForm {
  return {
    addRate({ S, C, E }, rate) {
      rate.S -= gamma * S;
      rate.C -= 2 * gamma * C;
      rate.growth -= gamma;
      rate.E -= 2 * gamma * E;
    },
    addRounding({ S, C, Delta, E }, rounding) {
      const unit = averages.rounding * gamma;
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
  general,
  symmetric,
};
